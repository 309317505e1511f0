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
func (r Result) Figures() Phrase {
	switch level := Number(round(r.level, 2)); {
	case r.gain == nil:
		return nil
	case r.outcome == model.NoChange:
		return Say("figures.unchanged", Args{"range": r.Range(), "level": level})
	default:
		least, most := r.sizes()
		return Say("figures.changed", Args{"effect": r.Effect(), "least": least, "most": most, "level": level})
	}
}

// Brief is Figures for a table, "7 points better (4 to 10)" or "4 points worse to 2 better", or else the reason in a few words.
func (r Result) Brief() Phrase {
	switch {
	case r.gain == nil:
		return Reason(r.reason)
	case r.outcome == model.NoChange:
		return Say("brief.unchanged", Args{"worst": Amount(r.metric, r.gain.low), "best": r.size(r.gain.high)})
	}
	least, most := r.sizes()
	return Say("brief.changed", Args{"effect": r.Effect(), "least": least, "most": most})
}

// sizes returns the ends of a range that lies on one side of zero, the nearer first.
func (r Result) sizes() (least, most Phrase) {
	if r.outcome == model.Worsened {
		return r.size(r.gain.high), r.size(r.gain.low)
	}
	return r.size(r.gain.low), r.size(r.gain.high)
}

func (r Result) size(gain float64) Phrase {
	return func(w words) Message { return w.figure(math.Abs(gain), r.metric) }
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
