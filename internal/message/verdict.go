package message

import (
	"math"

	"afterword/internal/model"
)

// A finding is what an edit's verdict and a skill's have in common.
type finding struct {
	outcome     model.Outcome
	gain        gain
	informative bool
	level       float64 // the range's confidence, in percent
	visits      int
}

// findingOf reports false unless the news is of a successful measurement.
func findingOf(n model.News) (finding, bool) {
	if e := n.Edit; e != nil {
		if !e.Outcome.Measured() || e.Measurement == nil {
			return finding{}, false
		}
		return finding{e.Outcome, roundGain(e.Effect, e.Low, e.High, e.Rate), e.Informative(), 95, e.Visits}, true
	}
	s := n.Score
	if s == nil || !s.Outcome.Measured() || s.PooledEffect == nil {
		return finding{}, false
	}
	return finding{s.Outcome, roundGain(s.Effect, s.Low, s.High, s.Rate), s.Informative(), s.Level, s.Visits}, true
}

// score tells of a skill's edits taken together.
func (w words) score(s model.Score, f finding) Message {
	story := w.say("score.result", args{
		"who":     w.who(s.Skill),
		"edits":   w.count("score.edits", float64(s.Pooled)),
		"rate":    w.rate(s.Rate),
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
	a := args{"level": w.number(round(f.level, 2)), "visits": w.count("verdict.visits", float64(f.visits))}
	if f.outcome == model.NoChange {
		a["best"], a["worst"] = w.gain(g.high), w.gain(g.low)
		if f.informative {
			a["headline"] = strong(w.say("headline.no_change", nil))
			return w.say("verdict.no_change", a)
		}
		a["headline"] = strong(w.say("headline.too_small", nil))
		return w.say("verdict.too_small", a)
	}
	least, most := g.low, g.high
	if f.outcome == model.Worsened {
		least, most = -g.high, -g.low
	}
	a["headline"], a["least"], a["most"] = strong(w.gain(g.effect)), w.number(least), w.number(most)
	return w.say("verdict.changed", a)
}

// gain says "7 points better" or "1 point worse".
func (w words) gain(points float64) Message {
	return w.say("gain."+direction(points), args{"points": w.points(points)})
}

func (w words) points(n float64) Message { return w.count("points", math.Abs(n)) }

func (w words) rate(r model.Rate) Message {
	if r.Name == "" {
		return w.say("rate.bounce", nil)
	}
	return w.say("rate.custom", args{"name": named(r.Name, Plain)})
}

func (w words) warn(id string, applies bool) Message {
	if !applies {
		return nil
	}
	return w.say("warning."+id, nil)
}
