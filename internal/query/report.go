package query

import (
	"context"

	"afterword/internal/report"
)

// Report gathers what the HTML report shows of the named sites or, given nil, of all.
func (s Service) Report(ctx context.Context, names []string) ([]report.Site, error) {
	sites, err := s.Scored(ctx, names)
	if err != nil {
		return nil, err
	}
	parts := make([]report.Site, len(sites))
	for i, site := range sites {
		parts[i] = report.Site{Name: site.Name, Language: site.Language, Scores: Scores(site)}
		for _, e := range site.Edits {
			evidence, err := s.Evidence(ctx, e.Edit)
			if err != nil {
				return nil, err
			}
			parts[i].Edits = append(parts[i].Edits, report.Entry{Edit: e.Edit, Evidence: evidence, SkillName: site.Catalog.Find(e.Skill).DisplayName})
		}
	}
	return parts, nil
}
