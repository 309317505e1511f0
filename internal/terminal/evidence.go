package terminal

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/rivo/uniseg"

	"afterword/internal/message"
	"afterword/internal/model"
)

// counts writes each page's raw counts, and the untouched pages' together.
func (s Screen) counts(v model.Verdict, e model.Evidence) {
	var rows [][]cell
	for _, p := range e.Pages {
		var from, through, weight string
		if p.From != 0 {
			from, through = p.From.String(), p.Through.String()
		}
		if p.Weight > 0 {
			weight = fmt.Sprintf("%.0f%%", 100*p.Weight)
		}
		rows = append(rows, slices.Concat(cells(p.Page, from, through), s.comparison(v, p.Comparison), cells(weight)))
	}
	if e.Controls > 0 {
		rows = append(rows, slices.Concat(cells(s.text(message.Count("show.untouched", e.Controls)), "", ""), s.comparison(v, e.Untouched), cells("")))
	}
	rate := column{title: s.title("rate"), right: true, optional: true}
	s.table([]column{{title: s.title("page"), shrinks: true, path: true}, {title: s.title("from")}, {title: s.title("to")},
		{title: s.title("before"), right: true}, rate, {title: s.title("after"), right: true}, rate,
		{title: s.title("weight"), right: true, optional: true}}, rows)
	if v.Metric.Count {
		s.tell("show.count_legend", args{"metric": message.Metric(v.Metric)})
	} else {
		s.tell("show.rate_legend", args{"metric": message.Metric(v.Metric)})
	}
}

// comparison returns the count and the rate before a landing, and those after it.
// A rate after it is shown only with a measurement, lest it pass for one.
func (s Screen) comparison(v model.Verdict, c model.Comparison) []cell {
	side := func(t model.Tally) (count, rate string) {
		if v.Metric.Count {
			return s.number(t.Visits), ""
		}
		return s.number(t.Bounces) + "/" + s.number(t.Visits), s.share(t)
	}
	before, rateBefore := side(c.Before)
	after, rateAfter := side(c.After)
	if v.Outcome == model.Waiting {
		after = ""
	}
	if v.Measurement == nil {
		rateAfter = ""
	}
	return cells(before, rateBefore, after, rateAfter)
}

// A step is a change in the metric's unit, and what it is.
type step struct {
	change float64
	what   string
}

// steps writes how the effect follows from the raw counts. A rate's steps add up, and a count's are a ratio.
func (s Screen) steps(v model.Verdict, e model.Evidence) {
	steps := []step{{v.EditedChange, s.say("show.step.edited_count", nil)}, {v.SiteChange, s.say("show.step.site_count", nil)}}
	if !v.Metric.Count {
		steps = s.rateSteps(v, e)
	}
	steps = append(steps, step{v.Effect, s.say("show.step.effect", args{"range": message.OfVerdict(v).Range()})})
	gains, width := make([]string, len(steps)), 0
	for i, step := range steps {
		gains[i] = s.text(gain(v.Metric, step.change))
		width = max(width, uniseg.StringWidth(gains[i]))
	}
	for i, step := range steps {
		s.wrap(fmt.Sprintf("%-*s", width+gutter, gains[i]), strings.Repeat(" ", width+gutter), step.what)
	}
	if v.Metric.OfVisits() && !slices.ContainsFunc(v.Others, func(o model.Verdict) bool { return o.Metric == model.Visits }) {
		s.visitsChange(math.Round(v.VisitsChange))
	}
}

func (s Screen) rateSteps(v model.Verdict, e model.Evidence) []step {
	var raw model.Comparison
	for _, p := range e.Pages {
		if p.Weight > 0 {
			raw.Before, raw.After = raw.Before.Add(p.Before), raw.After.Add(p.After)
		}
	}
	rawChange := raw.After.Percent() - raw.Before.Percent()
	site := s.say("show.step.site", args{"gain": gain(v.Metric, v.SiteChange)})
	if tenths(v.SiteChange) == 0 {
		site = s.say("show.step.site_held", nil)
	}
	return []step{
		{rawChange, s.say("show.step.raw", args{"before": message.Verbatim(s.share(raw.Before)), "after": message.Verbatim(s.share(raw.After))})},
		{v.EditedChange - rawChange, s.say("show.step.weights", nil)},
		{v.EditedChange, s.say("show.step.edited", nil)},
		{-v.SiteChange, site},
	}
}

func (s Screen) visitsChange(percent float64) {
	switch n := message.Number(math.Abs(percent)); {
	case percent > 0:
		s.tell("show.visits_rose", args{"n": n})
	case percent < 0:
		s.tell("show.visits_fell", args{"n": n})
	default:
		s.tell("show.visits_held", nil)
	}
}

// gain says a change as better or worse, to a tenth.
func gain(m model.Metric, change float64) message.Phrase {
	better, _, _ := m.Gain(change, 0, 0)
	return message.Gain(m, tenths(better))
}
