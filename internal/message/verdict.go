package message

import "afterword/internal/model"

// score tells of a skill's edits taken together.
func (w words) score(s model.Score, r Result) Message {
	story := w.say("score.result", args{
		"who":     w.who(s.Skill),
		"edits":   w.count("score.edits", float64(s.Pooled)),
		"rate":    w.metric(s.Metric),
		"verdict": w.verdict(r),
	})
	var step Message
	if s.Outcome == model.Worsened {
		step = w.say("step.review_skill", nil)
	}
	return join("\n", story, w.warn("audit", s.Audit), step)
}

// verdict never gives an effect without its range and the counts behind it.
func (w words) verdict(r Result) Message {
	g, m := r.gain, r.metric
	a := args{"level": w.number(r.level), "visits": w.sample("sample", r.sample, m)}
	if r.Outcome == model.NoChange {
		kind := "no_change"
		if r.Inconclusive {
			kind = "inconclusive"
		}
		a["headline"], a["best"], a["worst"] = strong(w.say("headline."+kind, nil)), w.gain(g.high, m), w.gain(g.low, m)
		return w.say("verdict."+kind, a)
	}
	least, most := r.sizes()
	a["headline"], a["least"], a["most"] = strong(w.gain(g.effect, m)), least(w), most(w)
	if r.Possible {
		a["headline"], a["gain"], a["chance"] = strong(w.say("headline.possible_"+string(r.Outcome), nil)), w.gain(g.effect, m), w.number(r.chance)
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
