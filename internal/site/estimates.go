package site

import (
	"cmp"
	"context"

	"afterword/internal/judge"
	"afterword/internal/model"
	"afterword/internal/scorecard"
)

// Estimate fits the site's skills afresh. What was estimated from another
// source's traffic, or of another rate, cannot be fitted again, and so is kept.
func (s *Site) Estimate(ctx context.Context, arranged *judge.Site, stored model.Estimates) (model.Estimates, error) {
	series := s.Progress.Traffic.Series
	fresh := model.Estimates{Basis: scorecard.Basis(s.Edits), Since: cmp.Or(stored.Since, s.Today())}
	for _, e := range stored.Skills {
		if e.Series != series || e.Metric != s.Progress.Rules.Metric {
			fresh.Skills = append(fresh.Skills, e)
		}
	}
	var edits []model.Edit
	for _, e := range s.Edits {
		if e.Series == series || e.Series == "" { // format 1 did not record it
			edits = append(edits, e.Edit)
		}
	}
	fitted, err := arranged.Skills(ctx, edits, stored.Skills)
	for _, e := range fitted {
		e.Series = series
		fresh.Skills = append(fresh.Skills, e)
	}
	return fresh, err
}
