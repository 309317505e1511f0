// Package message puts a verdict into words, in each language.
//
// A message is built once, as spans of styled text, and chat, the terminal, the report
// and the API each show it in their own way. Users' text travels in spans of its own,
// so that it is never read as markup or a mention.
package message

import "afterword/internal/model"

// Compose returns the message for some news. It is empty unless the news is of a
// successful measurement, or corrects one.
func Compose(n model.News) Message {
	w := wordsIn(n.Language)
	switch f, measured := findingOf(n); {
	case n.Corrects != nil:
		return w.correction(n)
	case !measured:
		return nil
	case n.Edit != nil:
		return w.edit(n, f)
	default:
		return w.score(*n.Score, f)
	}
}

// Text returns the message as plain text that is safe for a terminal.
func Text(n model.News) string { return Compose(n).String() }

// Finding returns the heart of the message, such as "7 points better (95% range 4 to 10, from 1,840 visits)".
// It is empty if the news holds no successful measurement.
func Finding(n model.News) string {
	f, ok := findingOf(n)
	if !ok {
		return ""
	}
	return wordsIn(n.Language).verdict(f).String()
}

// Test returns a message that says that a destination works.
func Test(site, language string) Message {
	return wordsIn(language).say("test", args{"site": named(site, Bold)})
}
