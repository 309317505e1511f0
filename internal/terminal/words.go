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
func (s Screen) tell(id string, a args) { s.wrap("", "", s.say(id, a)) }

func (s Screen) title(column string) string { return s.say("column."+column, nil) }

// labelled writes a paragraph under the label of that name, or nothing if it has no text.
func (s Screen) labelled(label, text string) { s.field(s.say("label."+label, nil), text) }

func (s Screen) number(n int) string { return s.text(message.Number(n)) }

// verdictCell colours a verdict, unless it is only possible.
func (s Screen) verdictCell(r message.Result, o model.Outcome, possible bool) cell {
	styles := map[model.Outcome]style{model.Improved: green, model.Worsened: red, model.CannotTell: faint, model.Waiting: yellow}
	if possible {
		styles[o] = plain
	}
	return cell{s.text(r.Headline()), styles[o]}
}

// headline writes a verdict on one line, with its figures or else its reason.
func (s Screen) headline(title string, verdict cell, r message.Result) {
	detail := r.Figures()
	if !r.Measured() {
		detail = r.Brief()
	}
	title = model.OneLine(title)
	start := s.paint(bold, title) + ": " + s.paint(verdict.style, verdict.text) + ", "
	s.wrapAfter(start, uniseg.StringWidth(title+": "+verdict.text+", "), "  ", s.text(detail))
}

// share writes a part of a whole in percent, or nothing if there is no whole.
func (s Screen) share(t model.Tally) string {
	if t.Visits == 0 {
		return ""
	}
	return s.text(message.Decimal(t.Percent(), 1)) + "%"
}

func tenths(x float64) float64 { return math.Round(10*x) / 10 }

func skillTitle(name, displayName string) string {
	if displayName == "" || displayName == name {
		return name
	}
	return fmt.Sprintf("%s (%s)", displayName, name)
}
