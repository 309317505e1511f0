package message

import (
	"embed"
	"io/fs"
	"strconv"
	"strings"
	"sync"

	"github.com/nicksnyder/go-i18n/v2/i18n"
	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/language"
	format "golang.org/x/text/message"
	"golang.org/x/text/number"
)

//go:embed locales/*.toml
var locales embed.FS

// bundle holds every language's phrases. They are part of the program, so a fault in them is a bug.
var bundle = sync.OnceValue(func() *i18n.Bundle {
	b := i18n.NewBundle(language.English)
	b.RegisterUnmarshalFunc("toml", toml.Unmarshal)
	files, _ := fs.Glob(locales, "locales/*.toml") // fails only on a bad pattern
	for _, file := range files {
		if _, err := b.LoadMessageFileFS(locales, file); err != nil {
			panic(err)
		}
	}
	return b
})

// Languages returns the codes of the languages that messages can be written in.
func Languages() []string {
	var codes []string
	for _, tag := range bundle().LanguageTags() {
		codes = append(codes, tag.String())
	}
	return codes
}

// words writes phrases and numbers in one language.
type words struct {
	phrases *i18n.Localizer
	numbers *format.Printer
}

// translations holds the words of each language, by its code.
var translations = sync.OnceValue(func() map[string]words {
	all := map[string]words{}
	for _, tag := range bundle().LanguageTags() {
		all[tag.String()] = words{i18n.NewLocalizer(bundle(), tag.String()), format.NewPrinter(tag)}
	}
	return all
})

// wordsIn returns the words of a language, or of English if there is no such translation.
func wordsIn(code string) words {
	base, _ := language.Make(code).Base()
	if w, ok := translations()[base.String()]; ok {
		return w
	}
	return translations()["en"]
}

// args fills a phrase's {placeholders}.
type args map[string]Message

func (w words) say(id string, a args) Message {
	return fill(w.phrases.MustLocalize(&i18n.LocalizeConfig{MessageID: id}), a)
}

func (w words) has(id string) bool {
	_, err := w.phrases.Localize(&i18n.LocalizeConfig{MessageID: id})
	return err == nil
}

// count says the form of a phrase that agrees with n, which fills its {n}.
func (w words) count(id string, n float64) Message {
	phrase := w.phrases.MustLocalize(&i18n.LocalizeConfig{MessageID: id, PluralCount: strconv.FormatFloat(n, 'f', -1, 64)})
	return fill(phrase, args{"n": w.number(n)})
}

func (w words) number(n float64) Message {
	return text(w.numbers.Sprint(number.Decimal(n, number.MaxFractionDigits(maxDecimals))))
}

// fill reads only the phrase for placeholders, so braces in users' text stay as they are.
func fill(phrase string, a args) Message {
	var m Message
	for phrase != "" {
		var before, key string
		before, phrase, _ = strings.Cut(phrase, "{")
		key, phrase, _ = strings.Cut(phrase, "}")
		m = append(append(m, Span{Text: before}), a[key]...)
	}
	return m
}
