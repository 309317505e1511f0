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
	switch r := ofNews(n); {
	case n.Corrects != nil:
		return w.withReport("\n", w.correction(n), n)
	case !r.Measured() || n.Event != "":
		return nil
	case n.Retracted:
		return w.say("correction.skill", args{"who": w.who(n.Score.Skill), "edits": w.count("score.edits", float64(n.Score.Pooled)), "was": w.verdict(r)})
	case n.Edit != nil:
		return w.withReport("\n", w.edit(n, r), n)
	default:
		return w.withReport("\n", w.score(*n.Score, r), n)
	}
}

// withReport follows a message with a link to its subject in the published report, if there is one.
func (w words) withReport(separator string, m Message, n model.News) Message {
	url := n.Links.Report
	if n.Edit != nil {
		url = n.Links.Edit(n.Edit.ID)
	}
	if len(m) == 0 || !Linkable(url) {
		return m
	}
	return join(separator, m, Message{{Text: w.say("edit.report", nil).String(), Style: Link, URL: url, Essential: true}})
}

// Text returns the message as plain text that is safe for a terminal.
func Text(n model.News) string { return Compose(n).String() }

// Finding returns the heart of the message, such as "7 points better (95% range 4 to 10, from 1,840 visits)".
// It is empty if the news holds no successful measurement.
func Finding(n model.News) string {
	r := ofNews(n)
	if !r.Measured() {
		return ""
	}
	return wordsIn(n.Language).verdict(r).String()
}

// Test returns a message that says that a destination works.
func Test(site, language string) Message {
	return wordsIn(language).say("test", args{"site": named(site, Bold)})
}
