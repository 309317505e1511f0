package judge

import (
	"slices"
	"testing"

	"afterword/internal/model"
	"afterword/stats"
)

func TestFourMetricsRaiseNoMoreFalseAlarmsThanOne(t *testing.T) {
	var goals, guards rate
	for p := range simulated("medium", 150, 1500).placebos(edits(60), allPicks...) {
		search := p.Search(p.rng.Uint64())
		over := func(m model.Metric, days int) (model.Judgement, error) {
			source, urls := p.Site, make([]string, len(p.edited))
			if m.FromSearch() {
				source = search
			}
			for i, page := range p.edited {
				urls[i] = p.Pages[page]
			}
			return Measure(t.Context(), source.Traffic().Of(m), judging(m, defaults), p.End()+1, p.landing, urls, days)
		}
		v := must(over(model.BounceRate, 0)).Verdict
		if err := AddOthers(&v, model.KnownMetrics(), over); err != nil {
			t.Fatal(err)
		}
		if v.Outcome.Measured() {
			goals.add(claims(v.Outcome))
			guards.add(slices.ContainsFunc(v.Others, func(guard model.Verdict) bool { return guard.StandsOut }))
		}
	}
	t.Logf("false goals %v, and guards %v", goals, guards)
	goals.atMost(t, "false goals", stats.Alpha)
	guards.atMost(t, "edits with a false guard", stats.Alpha)
}

func TestAGuardMustStandOutAmongItsNumber(t *testing.T) {
	for p, want := range map[float64]bool{0.016: true, 0.017: false} {
		goal := model.Verdict{Outcome: model.Improved, Measurement: &model.Measurement{}, NextPages: []string{"/next"}}
		err := AddOthers(&goal, model.KnownMetrics(), func(model.Metric, int) (model.Judgement, error) {
			return model.Judgement{Verdict: model.Verdict{Outcome: model.Worsened, Measurement: &model.Measurement{P: p}}}, nil
		})
		if err != nil || goal.Others[0].StandsOut != want || (goal.NextPages == nil) != want {
			t.Errorf("one of three guards, with p = %g: got %+v, %v", p, goal, err)
		}
	}
}
