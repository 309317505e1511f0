package message

import (
	"math"
	"slices"

	"afterword/internal/model"
)

// metric names a metric at the start of a sentence.
func (w words) metric(m model.Metric) Message {
	switch {
	case slices.Contains(model.KnownMetrics(), m):
		return w.say("metric."+m.String(), nil)
	case m.Count:
		return w.say("metric.own_count", args{"name": named(m.Name, Plain)})
	}
	return w.say("metric.own_rate", args{"name": named(m.Name, Plain)})
}

// amount gives a size with its unit: "7 points" or "12%".
func (w words) amount(n float64, m model.Metric) Message {
	if m.Count {
		return w.figure(math.Abs(n), m)
	}
	return w.count("points", math.Abs(n))
}

// figure is amount for where the unit has just been said, which a percentage still needs.
func (w words) figure(n float64, m model.Metric) Message {
	if m.Count {
		return w.say("percent", args{"n": w.number(n)})
	}
	return w.number(n)
}

// sample says how much was counted for a metric's verdict.
func (w words) sample(n int, m model.Metric) Message {
	switch {
	case m.Of != "":
		return w.say("sample.own", args{"n": w.number(float64(n)), "name": named(m.Of, Plain)})
	case m == model.Clicks:
		return w.count("sample.clicks", float64(n))
	case m == model.ClickRate:
		return w.count("sample.impressions", float64(n))
	}
	return w.count("sample.visits", float64(n))
}

// guards tells of the other metrics that stand out.
func (w words) guards(e model.Edit) (lines Message) {
	lostVisits := e.Metric.OfVisits() && e.LostVisits()
	for _, guard := range e.Others {
		f, measured := findingOf(model.News{Edit: &model.Edit{Verdict: guard}})
		if !measured || !guard.StandsOut {
			continue
		}
		lostVisits = lostVisits && guard.Metric != model.Visits // it has been said, with a range
		lines = join("\n", lines, w.say("warning.guard", args{"metric": w.metric(guard.Metric), "verdict": w.verdict(f)}))
	}
	if lostVisits {
		lines = join("\n", lines, w.say("warning.lost_visits", args{"n": w.number(math.Round(-e.VisitsChange))}))
	}
	return lines
}
