package store

import (
	"context"

	"afterword/internal/model"
)

// Estimates returns what was last estimated of a site's skills, which is blank until a pass has done so.
func (q Queries) Estimates(ctx context.Context, site string) (model.Estimates, error) {
	return one(ctx, q, decoded[estimatesRecord], `SELECT COALESCE((SELECT body FROM estimates WHERE site = $1), '{}')`, site)
}

// SaveEstimates replaces a site's estimates.
func (q Queries) SaveEstimates(ctx context.Context, site string, e model.Estimates) error {
	_, err := q.exec(ctx, `
		INSERT INTO estimates (site, body) VALUES ($1, $2)
		ON CONFLICT (site) DO UPDATE SET body = $2`, site, asJSON{newEstimatesRecord(e)})
	return err
}

type estimatesRecord struct {
	header
	Basis  string                `json:"basis"`
	Since  model.Day             `json:"since"`
	Skills []skillEstimateRecord `json:"skills,omitempty"`
}

type skillEstimateRecord struct {
	Skill    string       `json:"skill"`
	Metric   metricRecord `json:"rate,omitzero"`
	Series   string       `json:"series"`
	Edits    int          `json:"edits"`
	Visits   int          `json:"visits"`
	Effect   float64      `json:"effect"`
	Variance float64      `json:"variance"`
	Scale    float64      `json:"scale,omitempty"`
	Last     string       `json:"last,omitempty"`
	Look     int          `json:"look,omitempty"`
	Basis    string       `json:"basis,omitempty"`
}

func newEstimatesRecord(e model.Estimates) estimatesRecord {
	return estimatesRecord{current, e.Basis, e.Since, convert(e.Skills, func(s model.SkillEstimate) skillEstimateRecord {
		return skillEstimateRecord{s.Skill, metricRecord(s.Metric), s.Series, s.Edits, s.Visits, s.Effect, s.Variance, s.Scale, s.Last, s.Look, s.Basis}
	})}
}

func (r estimatesRecord) value() model.Estimates {
	return model.Estimates{Basis: r.Basis, Since: r.Since, Skills: convert(r.Skills, func(s skillEstimateRecord) model.SkillEstimate {
		return model.SkillEstimate{
			Skill: s.Skill, Metric: model.Metric(s.Metric), Series: s.Series, Edits: s.Edits, Visits: s.Visits,
			Effect: s.Effect, Variance: s.Variance, Scale: s.Scale, Last: s.Last, Look: s.Look, Basis: s.Basis,
		}
	})}
}
