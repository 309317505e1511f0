package terminal

import (
	"fmt"
	"math"

	"github.com/rivo/uniseg"

	"afterword/internal/message"
	"afterword/internal/model"
)

type args = message.Args

// In returns the screen with its results in a language. What is about running afterword stays in English.
func (s Screen) In(language string) Screen {
	s.language = language
	return s
}

// Language returns the language that results are in. "" is English.
func (s Screen) Language() string { return s.language }

func (s Screen) text(p message.Phrase) string { return p.In(s.language) }

// say returns a phrase of internal/message/locales/terminal.*.toml.
func (s Screen) say(id string, a args) string { return s.text(message.Say(id, a)) }

// tell writes such a phrase as a paragraph.
func (s Screen) tell(id string, a args) { s.paragraph("", message.Say(id, a)) }

// paragraph writes a phrase with an indent, or nothing if it is nil.
func (s Screen) paragraph(indent string, p message.Phrase) {
	if p != nil {
		s.wrap(indent, indent, s.text(p))
	}
}

func (s Screen) title(column string) string { return s.say("column."+column, nil) }

// labelled writes a paragraph under the label of that name, or nothing if it has no text.
func (s Screen) labelled(label, text string) { s.field(s.say("label."+label, nil), text) }

func (s Screen) number(n int) string { return s.text(message.Number(n)) }

var outcomeStyles = map[model.Outcome]style{model.Improved: green, model.Worsened: red, model.CannotTell: faint, model.Waiting: yellow}

// verdictCell colours a verdict, unless it is only possible.
func (s Screen) verdictCell(r message.Result) cell {
	if r.Possible {
		return cell{s.text(r.Headline()), plain}
	}
	return cell{s.text(r.Headline()), outcomeStyles[r.Outcome]}
}

// headline writes a verdict on one line, with its figures or else its reason.
func (s Screen) headline(title string, verdict cell, r message.Result) {
	title = model.OneLine(title)
	start := s.paint(bold, title) + ": " + s.paint(verdict.style, verdict.text) + ", "
	s.wrapAfter(start, uniseg.StringWidth(title+": "+verdict.text+", "), "  ", s.text(r.Detail()))
}

// share writes a part of a whole in percent, or nothing if there is no whole.
func (s Screen) share(t model.Tally) string {
	if t.Visits == 0 {
		return ""
	}
	return s.percent(t.Percent())
}

func (s Screen) percent(n float64) string { return s.text(message.Decimal(n, 1)) + "%" }

func tenths(x float64) float64 { return math.Round(10*x) / 10 }

func skillTitle(name, displayName string) string {
	if displayName == "" || displayName == name {
		return name
	}
	return fmt.Sprintf("%s (%s)", displayName, name)
}
