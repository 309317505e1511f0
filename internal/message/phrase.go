package message

import (
	"golang.org/x/text/number"

	"afterword/internal/model"
)

// A Phrase is something to say, with its figures, that is not yet in any language. The nil Phrase says nothing.
type Phrase func(words) Message

// Args fills a phrase's {placeholders}.
type Args map[string]Phrase

// In returns the phrase as one line of plain text, in a language or else in English.
func (p Phrase) In(language string) string {
	if p == nil {
		return ""
	}
	return model.OneLine(p(wordsIn(language)).String())
}

// Say returns the phrase that the locale files have under an id.
func Say(id string, a Args) Phrase {
	return func(w words) Message {
		filled := make(args, len(a))
		for name, p := range a {
			if p != nil {
				filled[name] = p(w)
			}
		}
		return w.say(id, filled)
	}
}

// Count returns the form of a phrase that agrees with n, which fills its {n}.
func Count[N int | float64](id string, n N) Phrase {
	return func(w words) Message { return w.count(id, float64(n)) }
}

// Number returns a number as the language writes it. The caller rounds it.
func Number[N int | float64](n N) Phrase {
	return func(w words) Message { return w.number(float64(n)) }
}

// Decimal returns a number with just so many decimals, so that a column of them lines up.
func Decimal(n float64, decimals int) Phrase {
	return func(w words) Message { return text(w.numbers.Sprint(number.Decimal(n, number.Scale(decimals)))) }
}

// Verbatim returns text that is the same in every language, such as a page's address.
func Verbatim(s string) Phrase { return func(words) Message { return literal(s) } }

// Date returns a day as every language has it, and as flags and JSON do: 2026-03-02.
func Date(d model.Day) Phrase { return Verbatim(d.String()) }
