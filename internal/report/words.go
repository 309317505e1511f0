package report

import (
	"cmp"
	"embed"
	"html/template"
	"math"
	"unicode"
	"unicode/utf8"

	"afterword/internal/message"
	"afterword/internal/model"
)

//go:embed locales/*.toml
var locales embed.FS

var phrasebook = message.NewPhrasebook(locales)

// words are the report's own phrases in one language, and the templates that use them.
type words struct {
	message.Phrases
	language  string
	templates *template.Template
	labels    map[string]string // the phrases without placeholders that have been looked up
	wholes    map[int]string
}

// languages holds the words of each language that has been asked for.
type languages map[string]*words

func (l languages) get(language string) *words {
	if language = cmp.Or(language, "en"); l[language] == nil {
		w := &words{Phrases: phrasebook.In(language), language: language, labels: map[string]string{}, wholes: map[int]string{}}
		w.templates = template.Must(template.New("").Funcs(template.FuncMap{
			"t":      w.label,
			"say":    w.Say,
			"count":  w.Count,
			"number": w.whole,
			"date":   w.date,
			"line":   model.OneLine,
			"bold":   func(s message.Span) bool { return s.Style == message.Bold },
			"code":   func(s message.Span) bool { return s.Style == message.Code },
		}).Parse(markup()))
		l[language] = w
	}
	return l[language]
}

// label is Say for a phrase with no placeholders. Every row repeats those, so it remembers them.
func (w *words) label(id string) string {
	if w.labels[id] == "" {
		w.labels[id] = w.Say(id)
	}
	return w.labels[id]
}

// whole remembers numbers too, since the tables hold thousands and few differ.
func (w *words) whole(n int) string {
	if w.wholes[n] == "" {
		w.wholes[n] = w.Number(float64(n))
	}
	return w.wholes[n]
}

// level writes a value of a metric: a rate in percent, or a count.
func (w *words) level(m model.Metric, value float64) string {
	if m.Count {
		return w.Number(math.Round(value))
	}
	return w.Number(tenths(value)) + "%"
}

func tenths(x float64) float64 { return math.Round(10*x) / 10 }

// tell says one of message's phrases, which chat and the terminal share.
func (w *words) tell(p message.Phrase) string { return p.In(w.language) }

func (w *words) date(d model.Day) string { return w.tell(message.Date(d)) }

// metric names a metric, to start a line.
func (w *words) metric(m model.Metric) string {
	name := w.tell(message.Metric(m))
	initial, size := utf8.DecodeRuneInString(name)
	return string(unicode.ToUpper(initial)) + name[size:]
}

// finding says an effect with its range, or else in a few words why there is none.
func (w *words) finding(r message.Result) string {
	if r.Measured() {
		return w.tell(r.Figures())
	}
	return w.tell(r.Brief())
}
