package judge

import (
	"afterword/internal/model"
	"afterword/stats"
)

// HasGuards reports whether the other metrics have anything to add to a verdict: to a
// measurement, or to a refusal because the readers changed, which may be what the edit did.
func HasGuards(v model.Verdict) bool {
	return v.WindowDays > 0 && (v.Outcome.Measured() || v.Reason == model.AudienceChanged)
}

// AddOthers judges an edit by the metrics besides its goal, each over the goal's window, so that none has a look
// of its own. They are guards: they decide nothing, but a win that made one of them worse recommends nothing.
func AddOthers(goal *model.Verdict, metrics []model.Metric, over func(m model.Metric, days int) (model.Judgement, error)) error {
	goal.Others = nil
	for _, m := range metrics {
		if m == goal.Metric || !HasGuards(*goal) {
			continue
		}
		j, err := over(m, goal.WindowDays)
		if err != nil {
			return err
		}
		other := j.Verdict
		other.Pages, other.LeftOut, other.NextPages, other.MeasuredCommits, other.ChangeKind = nil, nil, nil, nil, ""
		// Bonferroni's rule: with several guards, one would otherwise often stand out by chance.
		other.StandsOut = other.Measurement != nil && other.P < stats.Alpha/float64(len(metrics)-1)
		goal.Others = append(goal.Others, other)
	}
	if goal.Harmed() {
		goal.NextPages = nil
	}
	return nil
}
