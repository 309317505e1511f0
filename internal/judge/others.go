package judge

import (
	"slices"

	"afterword/internal/model"
	"afterword/stats"
)

// Guards returns those of a site's metrics that have something to add to a verdict: to a
// measurement, or to a refusal because the readers changed, which may be what the edit did.
//
// A site with one rate did not ask about its visits, so they are judged only if the
// verdict's own rough count says that many were lost. That spares most edits a second fit.
func Guards(v model.Verdict, metrics []model.Metric) []model.Metric {
	guards := slices.DeleteFunc(slices.Clone(metrics), func(m model.Metric) bool { return m == v.Metric })
	switch {
	case v.WindowDays > 0 && v.Reason == model.AudienceChanged:
		return guards
	case !v.Outcome.Measured():
		return nil
	case slices.Equal(guards, []model.Metric{model.Visits}) && v.VisitsChange > -negligiblePercent:
		return nil
	}
	return guards
}

// AddOthers judges an edit by the metrics besides its goal, each over the goal's window, so that none has a look
// of its own. They are guards: they decide nothing, but a win that made one of them worse recommends nothing.
func AddOthers(goal *model.Verdict, metrics []model.Metric, over func(m model.Metric, days int) (model.Judgement, error)) error {
	goal.Others = nil
	guards := Guards(*goal, metrics)
	for _, m := range guards {
		j, err := over(m, goal.WindowDays)
		if err != nil {
			return err
		}
		other := j.Verdict
		other.Pages, other.LeftOut, other.NextPages, other.MeasuredCommits, other.ChangeKind = nil, nil, nil, nil, ""
		// Bonferroni's rule: with several guards, one would otherwise often stand out by chance.
		other.StandsOut = other.Measurement != nil && other.P < stats.Alpha/float64(len(guards))
		goal.Others = append(goal.Others, other)
	}
	if goal.Harmed() {
		goal.NextPages = nil
	}
	return nil
}
