package message

import (
	"io/fs"
	"sync"

	"github.com/nicksnyder/go-i18n/v2/i18n"
)

// A Phrasebook holds another package's own phrases, in each of the Languages.
type Phrasebook struct {
	bundle func() *i18n.Bundle
}

// NewPhrasebook takes phrases from locales/*.toml, written as this package's are. They are read at first use.
func NewPhrasebook(locales fs.FS) Phrasebook {
	return Phrasebook{sync.OnceValue(func() *i18n.Bundle { return load(locales) })}
}

// In returns the phrases of a language, or of English if there is no such translation.
func (b Phrasebook) In(language string) Phrases {
	w := wordsIn(language)
	w.phrases = i18n.NewLocalizer(b.bundle(), language)
	return Phrases{w}
}

// Phrases are a Phrasebook's, in one language. An unknown id is a bug, and panics.
type Phrases struct{ w words }

// Say returns a phrase as plain text. Its {placeholders} are given as pairs of a name and a value.
func (p Phrases) Say(id string, pairs ...string) string {
	a := args{}
	for i := 0; i < len(pairs); i += 2 {
		a[pairs[i]] = text(pairs[i+1])
	}
	return p.w.say(id, a).String()
}

// Count returns the form of a phrase that agrees with n, which fills its {n}.
func (p Phrases) Count(id string, n int) string { return p.w.count(id, float64(n)).String() }

// Number writes a number with the language's separators.
func (p Phrases) Number(n float64) string { return p.w.number(n).String() }
