package site

import (
	"cmp"
	"context"
	"slices"

	"afterword/internal/model"
	"afterword/internal/scorecard"
	"afterword/internal/store"
)

// Estimate fits the site's skills afresh. What was estimated from another
// source's traffic, or of a metric that the site no longer has, cannot be fitted again, and so is kept.
func (s *Site) Estimate(ctx context.Context, arranged *Judge, stored model.Estimates) (model.Estimates, error) {
	fresh := model.Estimates{Basis: scorecard.Basis(s.Edits), Since: cmp.Or(stored.Since, s.Today())}
	for _, e := range stored.Skills {
		if source := s.Progress.SourceOf(e.Metric); !source.Gives(e.Metric) || e.Series != source.State.Series {
			fresh.Skills = append(fresh.Skills, e)
		}
	}
	for _, m := range s.Progress.Metrics() {
		series, edits := s.Progress.SourceOf(m).State.Series, []model.Edit(nil)
		for _, e := range s.Edits {
			if e.Metric == m && (e.Series == series || e.Series == "") { // format 1 did not record it
				edits = append(edits, e.Edit)
			}
		}
		if len(edits) == 0 {
			continue
		}
		fitted, err := arranged.By(m).Skills(ctx, edits, stored.Skills)
		if err != nil {
			return fresh, err
		}
		for _, e := range fitted {
			e.Series = series
			fresh.Skills = append(fresh.Skills, e)
		}
	}
	return fresh, nil
}

// GoalOutage reports whether some edit's goal has an outage, which leaves its skill with no counts to be estimated from.
func (s *Site) GoalOutage() bool {
	return slices.ContainsFunc(s.Edits, func(e store.Edit) bool { return s.Outage(e.Metric) != nil })
}
