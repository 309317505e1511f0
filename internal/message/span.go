package message

import (
	"regexp"
	"strings"

	"afterword/internal/model"
)

// A Message is text in spans, which know nothing of any destination's markup.
type Message []Span

// A Span is a run of text in one style.
type Span struct {
	Text  string
	Style Style
	URL   string // of a link
	// Essential marks a link whose text is no use without it, so plain text gives its URL too.
	Essential bool
}

// A Style says how a span is shown.
type Style int

// The styles. Only Code may hold arbitrary text: the others hold nothing that any markup would act on.
const (
	Plain Style = iota
	Bold
	Code
	Link
)

func text(s string) Message { return Message{{Text: s}} }

// literal holds users' text, to be shown exactly and never acted on.
func literal(s string) Message {
	s = strings.TrimSpace(model.OneLine(s))
	if s == "" {
		return nil
	}
	return Message{{Text: s, Style: Code}}
}

// harmless matches the names that mean nothing in any destination's markup.
var harmless = regexp.MustCompile(`^[\pL\pN]([\pL\pN -]{0,62}[\pL\pN])?$`)

// named holds a name that users chose: in style if that is safe, and otherwise as a literal.
func named(name string, s Style) Message {
	if harmless.MatchString(name) {
		return Message{{Text: name, Style: s}}
	}
	return literal(name)
}

// linkable matches the URLs that cannot end any destination's link early.
var linkable = regexp.MustCompile(`^https?://\w[\w.~:/%+=?#-]*$`)

// Linkable reports whether a URL can be a link in a message.
func Linkable(url string) bool { return linkable.MatchString(url) }

// linked holds a commit's short hash, as a link if the URL can be one.
func linked(label, url string) Message {
	if harmless.MatchString(label) && linkable.MatchString(url) {
		return Message{{Text: label, Style: Link, URL: url}}
	}
	return named(label, Plain)
}

// strong returns our own words in bold.
func strong(m Message) Message { return Message{{Text: m.String(), Style: Bold}} }

// join puts a separator between the parts that are not empty.
func join(separator string, parts ...Message) Message {
	var m Message
	for _, part := range parts {
		if len(m) > 0 && len(part) > 0 {
			m = append(m, Span{Text: separator})
		}
		m = append(m, part...)
	}
	return m
}

// String returns the words with no markup.
func (m Message) String() string {
	var b strings.Builder
	for _, s := range m {
		b.WriteString(s.Text)
		if s.Essential {
			b.WriteString(": " + s.URL)
		}
	}
	return b.String()
}

// FirstSentence returns the words up to the first full stop.
func (m Message) FirstSentence() string {
	sentence, _, _ := strings.Cut(m.String(), ". ")
	return sentence
}
