package store

import (
	"context"

	"afterword/internal/model"
)

// Skills returns every skill that a site's catalog has ever held.
func (q Queries) Skills(ctx context.Context, site string) (model.Catalog, error) {
	return list(ctx, q, decoded[skillRecord], `SELECT body FROM skills WHERE site = $1 ORDER BY name`, site)
}

// SaveSkills adds skills to a site's catalog, or updates them. It removes none,
// because old edits go on naming skills that are gone.
func (q Queries) SaveSkills(ctx context.Context, site string, skills model.Catalog) error {
	return execEach(ctx, q, `
		INSERT INTO skills (site, name, body) VALUES ($1, $2, $3)
		ON CONFLICT (site, name) DO UPDATE SET body = $3`, skills,
		func(_ int, s model.Skill) []any {
			return []any{site, model.Storable(s.Name), asJSON{skillRecord{current, skillFields(s)}}}
		})
}

type skillRecord struct {
	header
	skillFields
}

type skillFields struct {
	Name          string `json:"name"`
	DisplayName   string `json:"display_name,omitempty"`
	Description   string `json:"description,omitempty"`
	DescriptionRU string `json:"description_ru,omitempty"`
	Mode          string `json:"mode,omitempty"`
}

func (r skillRecord) value() model.Skill { return model.Skill(r.skillFields) }
