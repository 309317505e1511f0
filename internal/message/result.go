package message

import (
	"math"

	"afterword/internal/model"
)

// A Result is a verdict on an edit, a skill or other people's changes, to be said piece by piece,
// as a table or a report does. Its direction and its rounding are those of chat.
type Result struct {
	outcome                model.Outcome
	metric                 model.Metric
	inconclusive, possible bool
	gain                   *gain   // nil without a measurement
	level                  float64 // the range's confidence, in percent
	reason                 model.Reason
	explanation            string
}

// OfVerdict returns the result of an edit, by its goal or by one of its other metrics.
func OfVerdict(v model.Verdict) Result {
	r := Result{outcome: v.Outcome, metric: v.Metric, level: 95, reason: v.Reason, explanation: v.Explanation}
	if v.Measurement != nil {
		r.gain, r.inconclusive, r.possible = new(roundGain(v.Effect, v.Low, v.High, v.Metric)), v.Inconclusive(), v.Possible()
	}
	return r
}

// OfScore returns the result of a skill's edits taken together.
func OfScore(s model.Score) Result {
	r := Result{outcome: s.Outcome, metric: s.Metric, reason: s.Reason, explanation: s.Explanation}
	if s.PooledEffect != nil {
		r.gain, r.inconclusive, r.level = new(roundGain(s.Effect, s.Low, s.High, s.Metric)), s.Inconclusive(), s.Level
	}
	return r
}

// OfYardstick returns the result of other people's changes, by the metric of the score that they go with.
func OfYardstick(y model.Yardstick, m model.Metric) Result {
	s := model.Score{Outcome: y.Outcome, Metric: m, PooledEffect: y.PooledEffect, Negligible: y.Negligible}
	if y.PooledEffect == nil {
		s.Reason = model.TooNoisy
	}
	return OfScore(s)
}

// Measured reports whether the result has an effect and a range.
func (r Result) Measured() bool { return r.gain != nil }

// Headline says the verdict in a word or three: "improved", "possibly worsened", "cannot tell".
func (r Result) Headline() Phrase {
	switch {
	case r.inconclusive:
		return Say("outcome.inconclusive", nil)
	case r.possible:
		return Say("outcome.possibly_"+string(r.outcome), nil)
	}
	return Outcome(r.outcome)
}

// Effect says "7 points better" or "12% worse". It is nil without a measurement.
func (r Result) Effect() Phrase {
	if r.gain == nil {
		return nil
	}
	return Gain(r.metric, r.gain.effect)
}

// Range says "4 to 10 points better" or "4 points worse to 2 points better". It is nil without a measurement.
func (r Result) Range() Phrase {
	switch g := r.gain; {
	case g == nil:
		return nil
	case g.low > 0:
		return Say("range.better", Args{"least": Number(g.low), "most": Amount(r.metric, g.high)})
	case g.high < 0:
		return Say("range.worse", Args{"least": Number(-g.high), "most": Amount(r.metric, -g.low)})
	default:
		return Say("range.either", Args{"worst": Gain(r.metric, g.low), "best": Gain(r.metric, g.high)})
	}
}

// Figures says the effect with its range, "7 points better (95% range 4 to 10)", or only the range if that holds zero.
// It is nil without a measurement.
func (r Result) Figures() Phrase { return r.figures("figures") }

// Brief is Figures for a table, "7 points better (4 to 10)", or else the reason in a few words.
func (r Result) Brief() Phrase {
	if r.gain == nil {
		return Reason(r.reason)
	}
	return r.figures("brief")
}

func (r Result) figures(form string) Phrase {
	if r.gain == nil {
		return nil
	}
	a := Args{"level": Number(round(r.level, 2)), "effect": r.Effect(), "range": r.Range()}
	if r.outcome == model.NoChange {
		return Say(form+".unchanged", a)
	}
	least, most := math.Abs(r.gain.low), math.Abs(r.gain.high)
	a["least"], a["most"] = Number(min(least, most)), Number(max(least, most))
	return Say(form+".changed", a)
}

// Explanation says, in sentences, why there is no verdict or no clear one, and what would cure that.
// It is nil for a win or a regression that can be relied on.
func (r Result) Explanation() Phrase {
	switch {
	case r.explanation != "": // the judge wrote it, in the site's language
		return Verbatim(r.explanation)
	case r.reason != "":
		return Meaning(r.reason)
	case r.inconclusive:
		return Say("unclear.inconclusive", nil)
	case r.possible:
		return Say("unclear.possible", nil)
	case r.outcome == model.NoChange && r.gain != nil:
		return Say("unclear.negligible", Args{"most": Amount(r.metric, max(-r.gain.low, r.gain.high))})
	}
	return nil
}

// Outcome names an outcome.
func Outcome(o model.Outcome) Phrase { return Say("outcome."+string(o), nil) }

// Reason names a reason in a few words, such as "too few visits". It is nil if there is none.
func Reason(r model.Reason) Phrase { return aboutReason(r, "name") }

// Meaning says what a reason means in general, and its cure. It is nil if there is none.
func Meaning(r model.Reason) Phrase { return aboutReason(r, "meaning") }

func aboutReason(r model.Reason, part string) Phrase {
	if r == "" {
		return nil
	}
	return Say("reason."+string(r)+"."+part, nil)
}

// Metric names a metric in lower case, such as "bounce rate". One that the settings define keeps its name.
func Metric(m model.Metric) Phrase {
	switch m {
	case model.BounceRate, model.Visits, model.Clicks, model.ClickRate:
		return Say("metric_name."+m.String(), nil)
	}
	return Verbatim(m.Name)
}

// MetricAndUnit says what a metric's effects are in: "bounce rate, in percentage points".
func MetricAndUnit(m model.Metric) Phrase {
	return Say("metric_unit."+m.Unit(), Args{"metric": Metric(m)})
}

// Amount says a size in a metric's unit: "7 points" or "12%". The caller rounds it.
func Amount(m model.Metric, size float64) Phrase {
	if m.Count {
		return Say("amount.percent", Args{"n": Number(size)})
	}
	return Count("points", size)
}

// Gain says "7 points better" of a positive gain, and "7 points worse" of a negative one. The caller rounds it.
func Gain(m model.Metric, gain float64) Phrase {
	return Say("gain."+direction(gain), Args{"points": Amount(m, math.Abs(gain))})
}

// Sample counts what a metric is judged from: "1,840 visits", or clicks or impressions.
func Sample(m model.Metric, n int) Phrase {
	switch m {
	case model.Clicks:
		return Count("count.clicks", n)
	case model.ClickRate:
		return Count("count.impressions", n)
	}
	return Count("count.visits", n)
}
