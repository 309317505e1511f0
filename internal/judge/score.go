package judge

import (
	"cmp"
	"slices"

	"afterword/internal/message"
	"afterword/internal/model"
	"afterword/stats"
)

// What a skill's verdict needs.
const (
	minPooledVisits = 100
	maxPooledMargin = 8 // points of bounce rate, like max_margin
)

// Score gives one skill's verdict from its edits and its current estimate on each site, all of one rate.
// It fills in only the verdict, and how many edits and visits it rests on. The mean of one edit is that edit's own effect.
func Score(edits []model.Edit, estimates []model.SkillEstimate, language string) model.Score {
	s := pool(estimates, stats.Alpha, language)
	waiting := slices.IndexFunc(edits, func(e model.Edit) bool { return e.Outcome == model.Waiting })
	only := slices.IndexFunc(edits, func(e model.Edit) bool { return s.Pooled == 1 && e.ID == estimates[0].Last })
	switch {
	case only >= 0 && edits[only].Outcome.Measured():
		e := edits[only]
		s.Outcome, s.Reason, s.Explanation, s.Negligible = e.Outcome, "", "", e.Negligible
		s.PooledEffect = &model.PooledEffect{Effect: e.Effect, Low: e.Low, High: e.High, P: e.P, Level: 100 - points(stats.Alpha)}
	case only >= 0:
		refuseScore(&s, language, refuse(model.TooFewEdits, "why.skill_one_edit", nil))
	case s.Pooled == 0 && waiting >= 0:
		r := refuse(model.WindowOpen, "why.skill_waiting", nil)
		if !slices.ContainsFunc(edits, func(e model.Edit) bool { return e.Reason == model.WindowOpen }) {
			r.reason, r.why = edits[waiting].Reason, message.Meaning(edits[waiting].Reason) // waiting alone would bring nothing
		}
		refuseScore(&s, language, r)
		s.Outcome = model.Waiting
	}
	return s
}

// Yardstick gives the verdict on other people's material changes, from their estimate on each site.
func Yardstick(estimates []model.SkillEstimate) *model.Yardstick {
	if len(estimates) == 0 {
		return nil
	}
	s := pool(estimates, stats.Alpha, "")
	return &model.Yardstick{Outcome: s.Outcome, Edits: s.Pooled, PooledEffect: s.PooledEffect, Negligible: s.Negligible}
}

// Look gives the verdict of a fixed look, by its share of stats.Alpha. Later edits never alter an
// earlier look, so asking again after every edit raises no more false alarms than asking once.
func Look(e model.SkillEstimate) model.Score {
	return pool([]model.SkillEstimate{e}, stats.Alpha/float64(len(looks)), "")
}

func pool(estimates []model.SkillEstimate, alpha float64, language string) (s model.Score) {
	means := make([]stats.Mean, len(estimates))
	for i, e := range estimates {
		s.Skill, s.Metric, s.Pooled, s.Visits = e.Skill, e.Metric, s.Pooled+e.Edits, s.Visits+e.Visits
		means[i] = stats.Mean{Effect: e.Effect / points(1), Variance: e.Variance / points(points(1)), Scale: cmp.Or(e.Scale, 1)}
	}
	if s.Pooled == 0 {
		refuseScore(&s, language, refuse(model.TooFewEdits, "why.skill_no_edits", nil))
		return s
	}
	e, scale := stats.Pool(means)
	edits := message.Count("count.edits", s.Pooled)
	switch margin := points(e.Margin(alpha)); {
	case s.Skill != "" && s.Visits < minPooledVisits:
		refuseScore(&s, language, refuse(model.TooFewVisits, "why.skill_thin", args{
			"edits": edits, "visits": message.Sample(s.Metric, s.Visits), "needed": number(minPooledVisits),
		}))
	case margin > maxPooledMargin*scale:
		refuseScore(&s, language, refuse(model.TooNoisy, "why.skill_noisy", args{
			"edits": edits, "over_limit": overLimit(s.Metric, scale, margin, maxPooledMargin),
		}))
	default:
		s.PooledEffect = &model.PooledEffect{Effect: inUnit(s.Metric, e.Effect), P: e.P(), Level: 100 - points(alpha)}
		s.Negligible = negligible(s.Metric, scale)
		s.Outcome, s.Low, s.High = conclude(e, alpha, s.Metric)
	}
	return s
}

func refuseScore(s *model.Score, language string, r *refusal) {
	s.Outcome, s.Reason, s.Explanation, s.PooledEffect = model.CannotTell, r.reason, r.why.In(language), nil
}
