package message

import (
	"math"

	"afterword/internal/model"
)

// A Result is a verdict on an edit, a skill or other people's changes, rounded and ready to be put into words.
// Chat says it in one sentence, and a table or the report piece by piece, so they cannot disagree.
type Result struct {
	Outcome      model.Outcome
	Inconclusive bool // its range holds both nothing and an effect worth having
	Possible     bool // a win or a regression that may yet be chance

	metric      model.Metric
	reason      model.Reason
	explanation string

	// These are set only for a successful measurement.
	gain   *gain
	level  float64 // the range's confidence level, in percent
	chance float64 // that a win or a regression is real, in whole percent; 0 if that is not known
	sample int     // the visits, or whatever else the metric counts, that it rests on
}

// OfVerdict returns the result of an edit, by its goal or by one of its other metrics.
func OfVerdict(v model.Verdict) Result {
	r := Result{Outcome: v.Outcome, metric: v.Metric, reason: v.Reason, explanation: v.Explanation}
	if v.Outcome.Measured() && v.Measurement != nil {
		r.gain, r.level, r.sample = new(roundGain(v.Effect, v.Low, v.High, v.Metric)), 95, v.Visits
		r.Inconclusive, r.Possible = v.Inconclusive(), v.Possible()
		if v.Confidence > 0 { // nothing is certain, either way
			r.chance = min(max(math.Floor(100*v.Confidence), 1), 99)
		}
	}
	return r
}

// OfScore returns the result of a skill's edits taken together.
func OfScore(s model.Score) Result {
	r := Result{Outcome: s.Outcome, metric: s.Metric, reason: s.Reason, explanation: s.Explanation}
	if s.Outcome.Measured() && s.PooledEffect != nil {
		r.gain, r.level, r.sample = new(roundGain(s.Effect, s.Low, s.High, s.Metric)), round(s.Level, 2), s.Visits
		r.Inconclusive = s.Inconclusive()
	}
	return r
}

// ofNews returns the result of the edit or the skill that some news is about.
func ofNews(n model.News) Result {
	switch {
	case n.Edit != nil:
		return OfVerdict(n.Edit.Verdict)
	case n.Score != nil:
		return OfScore(*n.Score)
	}
	return Result{}
}

// OfYardstick returns the result of other people's changes, by the metric of the score that they go with.
func OfYardstick(y model.Yardstick, m model.Metric) Result {
	s := model.Score{Outcome: y.Outcome, Metric: m, PooledEffect: y.PooledEffect, Negligible: y.Negligible}
	if !y.Outcome.Measured() {
		s.Reason = model.TooNoisy
	}
	return OfScore(s)
}

// Measured reports whether the result has an effect and a range.
func (r Result) Measured() bool { return r.gain != nil }

// Headline says the verdict in a word or three: "improved", "possibly worsened", "cannot tell".
func (r Result) Headline() Phrase {
	switch {
	case r.Inconclusive:
		return Say("outcome.inconclusive", nil)
	case r.Possible:
		return Say("outcome.possibly_"+string(r.Outcome), nil)
	}
	return Outcome(r.Outcome)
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
	switch level := Number(r.level); {
	case r.gain == nil:
		return nil
	case r.Outcome == model.NoChange:
		return Say("figures.unchanged", Args{"range": r.Range(), "level": level})
	default:
		least, most := r.sizes()
		return Say("figures.changed", Args{"effect": Gain(r.metric, r.gain.effect), "least": least, "most": most, "level": level})
	}
}

// Detail is Figures or, without a measurement, the reason in a few words.
func (r Result) Detail() Phrase {
	if r.gain == nil {
		return Reason(r.reason, r.metric)
	}
	return r.Figures()
}

// Confidence says how likely a win or a regression is to be real. It is nil if that is not known.
func (r Result) Confidence() Phrase {
	if r.chance == 0 {
		return nil
	}
	return Say("show.confidence", Args{"chance": Number(r.chance)})
}

// Brief is Figures for a table, "7 points better (4 to 10)" or "4 points worse to 2 better", or else the reason in a few words.
func (r Result) Brief() Phrase {
	switch {
	case r.gain == nil:
		return Reason(r.reason, r.metric)
	case r.Outcome == model.NoChange:
		return Say("brief.unchanged", Args{"worst": Amount(r.metric, r.gain.low), "best": r.size(r.gain.high)})
	}
	least, most := r.sizes()
	return Say("brief.changed", Args{"effect": Gain(r.metric, r.gain.effect), "least": least, "most": most})
}

// sizes returns the ends of a range that lies on one side of zero, the nearer first.
func (r Result) sizes() (least, most Phrase) {
	if r.Outcome == model.Worsened {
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
	case r.Inconclusive:
		return Say("unclear.inconclusive", nil)
	case r.Possible:
		return Say("unclear.possible", nil)
	case r.Outcome == model.NoChange && r.gain != nil:
		return Say("unclear.negligible", Args{"most": Amount(r.metric, max(-r.gain.low, r.gain.high))})
	}
	return nil
}
