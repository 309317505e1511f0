package query

import (
	"context"

	"afterword/internal/model"
	"afterword/internal/report"
	"afterword/internal/site"
)

// Report gathers what the HTML report shows of the named sites or, given nil, of all.
func (s Service) Report(ctx context.Context, names []string) ([]report.Site, error) {
	sites, err := s.Scored(ctx, names)
	if err != nil {
		return nil, err
	}
	parts := make([]report.Site, len(sites))
	for i, scored := range sites {
		if parts[i], err = s.reportOn(ctx, scored); err != nil {
			return nil, err
		}
	}
	return parts, nil
}

func (s Service) reportOn(ctx context.Context, scored Site) (report.Site, error) {
	stored, err := s.Stored(ctx, scored.Name, site.AllDays)
	if err != nil {
		return report.Site{}, err
	}
	part := report.Site{
		Name: scored.Name, Language: scored.Language, Today: stored.Today(), CommitURL: stored.CommitURL, Links: stored.Links,
		Layout: stored.Progress.Layout.Layout, Scores: Scores(scored), Series: map[model.Metric]report.Series{}, Subjects: map[string]string{},
	}
	for _, c := range stored.Commits {
		part.Subjects[c.Hash] = c.Subject()
	}
	judge := stored.Judge()
	for _, e := range scored.Edits {
		evidence, err := s.Evidence(ctx, e.Edit)
		if err != nil {
			return part, err
		}
		if evidence.Landing == 0 { // it has yet to be judged
			evidence.Landing = stored.Day(e.Landed)
		}
		part.Edits = append(part.Edits, report.Entry{Edit: e.Edit, Evidence: evidence, SkillName: scored.Catalog.Find(e.Skill).DisplayName})
		if _, ok := part.Series[e.Metric]; !ok {
			by := judge.By(e.Metric)
			part.Series[e.Metric] = report.Series{Days: by.Span(), Pages: by.Histories()}
		}
	}
	return part, nil
}
