package terminal

import (
	"slices"

	"afterword/internal/message"
	"afterword/internal/model"
	"afterword/internal/query"
)

// maxMessages is how many of a site's follow-ups one pass prints. `show` has the rest.
const maxMessages = 10

// Verdicts writes the edits of a pass, and its news. It gives no row to an unlabelled edit that
// the traffic does not reach: a long history has hundreds.
func (s Screen) Verdicts(edits []query.Listed, news []model.News, counted model.Days) {
	var before, after int
	edits = slices.DeleteFunc(edits, func(e query.Listed) bool {
		switch {
		case e.Skill != "" || counted.Until == 0:
			return false
		case e.Day < counted.Since:
			before++
		case e.Day > counted.Until && e.Reason != model.WindowOpen:
			after++
		default:
			return false
		}
		return true
	})
	if len(edits) > 0 {
		s.Edits(edits)
		s.Gap()
		for _, n := range news[max(0, len(news)-maxMessages):] {
			s.Message(message.Text(n))
			s.Gap()
		}
		s.Tally(edits)
		s.Gap()
	}
	if before+after > 0 {
		s.tell("list.beyond_traffic", args{
			"since": message.Date(counted.Since), "until": message.Date(counted.Until), "before": message.Count("count.edits", before), "after": message.Number(after),
		})
	}
}
