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

// counted returns the key, in the locales' tables, of what a metric's verdict rests on.
func counted(m model.Metric) string {
	switch {
	case m.Of != "":
		return "own"
	case m == model.Clicks:
		return "clicks"
	case m == model.ClickRate:
		return "impressions"
	}
	return "visits"
}

// sample says "1,840 visits". Russian has a table of those for each grammatical case.
func (w words) sample(table string, n int, m model.Metric) Message {
	id := table + "." + counted(m)
	if m.Of != "" { // its name has no plural forms
		return w.say(id, args{"n": w.number(float64(n)), "name": named(m.Of, Plain)})
	}
	return w.count(id, float64(n))
}

// LostSample reports whether the pages lost so much of what a rate is a share of that the rate alone may mislead.
// For a count, such a loss is the effect itself.
func LostSample(v model.Verdict) bool {
	return v.Outcome.Measured() && v.Measurement != nil && !v.Metric.Count && v.LostVisits()
}

// guards tells of the other metrics that stand out.
func (w words) guards(e model.Edit) (lines Message) {
	lost := LostSample(e.Verdict)
	for _, guard := range e.Others {
		r := OfVerdict(guard)
		if !r.Measured() || !guard.StandsOut {
			continue
		}
		if guard.Metric == model.Visits && e.Metric.OfVisits() {
			lost = false // this line says so, with a range
		}
		lines = join("\n", lines, w.say("warning.guard", args{"metric": w.metric(guard.Metric), "verdict": w.verdict(r)}))
	}
	if lost {
		lines = join("\n", lines, w.say("warning.lost_sample", args{"counted": Counted(e.Metric)(w), "n": w.number(math.Round(-e.VisitsChange))}))
	}
	return lines
}
