package terminal

import (
	"fmt"

	"afterword/internal/judge"
	"afterword/internal/message"
)

// Calibration writes how the method fares on a site's own history.
func (s Screen) Calibration(c judge.Calibration) {
	s.tell("calibration.laid", args{
		"edits": message.Count("count.edits", c.Placebos), "from": message.Date(c.From), "to": message.Date(c.Through), "metric": message.MetricAndUnit(c.Metric),
	})
	if c.Judged == 0 {
		s.tell("calibration.none", nil)
	} else {
		s.tell("calibration.judged", args{"judged": message.Number(c.Judged), "wrong": message.Number(c.False), "rate": message.Decimal(c.FalseRate, 1)})
	}
	s.Gap()
	rows := make([][]cell, len(c.Sizes))
	for i, size := range c.Sizes {
		var smallest, found, wait string
		if size.Judged > 0 {
			smallest, found = s.text(message.Amount(c.Metric, tenths(size.SmallestEffect))), fmt.Sprintf("%.0f%%", size.Found)
			wait = s.text(message.Count("count.days", size.WaitDays))
		}
		judged := s.say("calibration.of", args{"some": message.Number(size.Judged), "all": message.Number(size.Placebos)})
		rows[i] = cells(s.text(message.Count("count.pages", size.Pages)), judged, smallest, found, wait, s.text(message.Reason(size.Reason, c.Metric)))
	}
	s.table([]column{{title: s.title("size")}, {title: s.title("judged"), right: true}, {title: s.title("smallest"), right: true},
		{title: s.title("found"), right: true}, {title: s.title("wait"), right: true}, {title: s.title("refusal"), optional: true}}, rows)
	if c.Judged > 0 {
		s.Gap()
		s.tell("calibration.legend", nil)
	}
}
