package report

import (
	"afterword/internal/message"
	"afterword/internal/model"
)

// The classes of verdict that are not outcomes. A class picks a colour and a sign, and is a choice of the filter.
const (
	possible     = "possible"
	inconclusive = "inconclusive"
	outside      = "outside" // the traffic's dates
)

// classes are in the order that they are listed in.
var classes = []string{
	string(model.Improved), string(model.Worsened), possible, string(model.NoChange), inconclusive,
	string(model.CannotTell), string(model.Waiting), outside,
}

// A badge is a verdict in a word or two.
type badge struct{ Class, Label string }

func (w *words) badge(r message.Result) badge {
	b := badge{string(r.Outcome), w.text(r.Headline())}
	if r.Inconclusive {
		b.Class = inconclusive
	} else if r.Possible {
		b.Class = possible
	}
	return b
}

// badgeOf names a whole class.
func (w *words) badgeOf(class string) badge {
	switch class {
	case possible, outside:
		return badge{class, w.label("report.class." + class)}
	case inconclusive:
		return badge{class, w.text(message.Say("outcome.inconclusive", nil))}
	}
	return badge{class, w.text(message.Outcome(model.Outcome(class)))}
}

// A tally is how many edits are of one class.
type tally struct {
	badge
	N   int
	URL string // that lists them
}

// tallies leaves out the classes that no edit has.
func (s *section) tallies(counts map[string]int) (all []tally) {
	for _, class := range classes {
		if n := counts[class]; n > 0 {
			all = append(all, tally{s.words.badgeOf(class), n, s.Filter("verdict", class)})
		}
	}
	return all
}
