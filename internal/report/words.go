package report

import (
	"cmp"
	"html/template"
	"math"
	"unicode"
	"unicode/utf8"

	"afterword/internal/message"
	"afterword/internal/model"
)

type args = message.Args

// words says phrases in one language, and has the templates that use them.
type words struct {
	language  string
	templates *template.Template
	labels    map[string]string // the phrases without placeholders that have been looked up
	wholes    map[int]string
}

// languages holds the words of each language that has been asked for.
type languages map[string]*words

func (l languages) get(language string) *words {
	if language = cmp.Or(language, "en"); l[language] == nil {
		w := &words{language: language, labels: map[string]string{}, wholes: map[int]string{}}
		w.templates = template.Must(template.New("").Funcs(template.FuncMap{
			"t":      w.label,
			"count":  w.count,
			"number": w.whole,
			"line":   model.OneLine,
			"bold":   func(s message.Span) bool { return s.Style == message.Bold },
			"code":   func(s message.Span) bool { return s.Style == message.Code },
		}).Parse(markup()))
		l[language] = w
	}
	return l[language]
}

func (w *words) text(p message.Phrase) string { return p.In(w.language) }

// say returns a phrase of internal/message/locales/report.*.toml.
func (w *words) say(id string, a args) string { return w.text(message.Say(id, a)) }

func (w *words) count(id string, n int) string { return w.text(message.Count(id, n)) }

// label is say for a phrase with no placeholders. Every row repeats those, so it remembers them.
func (w *words) label(id string) string {
	if w.labels[id] == "" {
		w.labels[id] = w.say(id, nil)
	}
	return w.labels[id]
}

// whole remembers numbers too, since the tables hold thousands and few differ.
func (w *words) whole(n int) string {
	if w.wholes[n] == "" {
		w.wholes[n] = w.text(message.Number(n))
	}
	return w.wholes[n]
}

func tenths(x float64) float64 { return math.Round(10*x) / 10 }

// metric names a metric, to start a line.
func (w *words) metric(m model.Metric) string {
	name := w.text(message.Metric(m))
	initial, size := utf8.DecodeRuneInString(name)
	return string(unicode.ToUpper(initial)) + name[size:]
}
