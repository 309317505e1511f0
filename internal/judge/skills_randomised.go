package judge

import (
	"cmp"

	"afterword/internal/model"
	"afterword/stats"
)

// randomisedEstimates returns each measured randomised edit as an estimate of its own. Against the whole
// site, as the other edits are fitted, it would get the credit for a trend that its held-out pages shared.
func randomisedEstimates(edits []scoredEdit) (estimates []model.SkillEstimate) {
	const z = 1.96 // a little under the range's own t, which errs towards a wider score
	for _, e := range edits {
		if !e.Randomised || e.Measurement == nil {
			continue
		}
		kind := kindOfMetric(e.Metric)
		inModel := func(x float64) float64 { return points(kind.EffectOf(x / points(1))) }
		deviation, scale := (inModel(e.High)-inModel(e.Effect))/z, kind.Scale(0)
		if !e.Metric.Count {
			scale = cmp.Or(e.Negligible/model.NegligiblePoints, 1)
		}
		spread := points(stats.EditSpread(scale)) // however well measured, it is only one of the skill's edits
		estimates = append(estimates, model.SkillEstimate{
			Skill: e.Skill, Metric: e.Metric, Edits: 1, Visits: e.Visits, Last: e.ID,
			Effect: inModel(e.Effect), Variance: deviation*deviation + spread*spread, Scale: scale,
		})
	}
	return estimates
}
