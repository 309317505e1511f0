package message

import (
	"math"

	"afterword/internal/model"
)

// A finding is what an edit's verdict and a skill's have in common.
type finding struct {
	outcome      model.Outcome
	gain         gain
	inconclusive bool
	chance       float64 // that a win or a regression is real, in percent; 0 unless it is only possible
	level        float64 // the range's confidence, in percent
	visits       int
	metric       model.Metric
}

// findingOf reports false unless the news is of a successful measurement.
func findingOf(n model.News) (finding, bool) {
	if e := n.Edit; e != nil {
		if !e.Outcome.Measured() || e.Measurement == nil {
			return finding{}, false
		}
		f := finding{e.Outcome, roundGain(e.Effect, e.Low, e.High, e.Metric), e.Inconclusive(), 0, 95, e.Visits, e.Metric}
		if e.Possible() {
			f.chance = max(math.Floor(100*e.Confidence), 1)
		}
		return f, true
	}
	s := n.Score
	if s == nil || !s.Outcome.Measured() || s.PooledEffect == nil {
		return finding{}, false
	}
	return finding{s.Outcome, roundGain(s.Effect, s.Low, s.High, s.Metric), s.Inconclusive(), 0, s.Level, s.Visits, s.Metric}, true
}

// score tells of a skill's edits taken together.
func (w words) score(s model.Score, f finding) Message {
	story := w.say("score.result", args{
		"who":     w.who(s.Skill),
		"edits":   w.count("score.edits", float64(s.Pooled)),
		"rate":    w.metric(s.Metric),
		"verdict": w.verdict(f),
	})
	var step Message
	if s.Outcome == model.Worsened {
		step = w.say("step.review_skill", nil)
	}
	return join("\n", story, w.warn("audit", s.Audit), step)
}

// verdict never gives an effect without its range and the visits behind it.
func (w words) verdict(f finding) Message {
	g := f.gain
	a := args{"level": w.number(round(f.level, 2)), "visits": w.sample(f.visits, f.metric)}
	if f.outcome == model.NoChange {
		a["best"], a["worst"] = w.gain(g.high, f.metric), w.gain(g.low, f.metric)
		if !f.inconclusive {
			a["headline"] = strong(w.say("headline.no_change", nil))
			return w.say("verdict.no_change", a)
		}
		a["headline"] = strong(w.say("headline.inconclusive", nil))
		return w.say("verdict.inconclusive", a)
	}
	least, most := g.low, g.high
	if f.outcome == model.Worsened {
		least, most = -g.high, -g.low
	}
	a["headline"], a["least"], a["most"] = strong(w.gain(g.effect, f.metric)), w.figure(least, f.metric), w.figure(most, f.metric)
	if f.chance > 0 {
		a["headline"], a["gain"], a["chance"] = strong(w.say("headline.possible_"+string(f.outcome), nil)), w.gain(g.effect, f.metric), w.number(f.chance)
		return w.say("verdict.possible", a)
	}
	return w.say("verdict.changed", a)
}

// gain says "7 points better" or "12% worse".
func (w words) gain(n float64, m model.Metric) Message {
	return w.say("gain."+direction(n), args{"points": w.amount(n, m)})
}

func (w words) warn(id string, applies bool) Message {
	if !applies {
		return nil
	}
	return w.say("warning."+id, nil)
}
