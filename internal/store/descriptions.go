package store

import (
	"context"
	"time"

	"afterword/internal/model"
)

// A Description is what is kept of the description of a commit's pull request.
type Description struct {
	Hash  string
	Skill string // empty if it names none, or there is no pull request
}

// Lookups says how far a site's commits have been looked up at its forge.
type Lookups struct {
	Forge string    // a fingerprint of the repository there; empty if the site has none
	Since model.Day // when that was first asked
	Next  time.Time // when to ask about the commits that are left; zero if none is
}

// Due reports whether there are commits to ask about now.
func (l Lookups) Due(now time.Time) bool { return !l.Next.IsZero() && !l.Next.After(now) }

type lookupsRecord struct {
	Forge string    `json:"forge"`
	Since model.Day `json:"since"`
	Next  time.Time `json:"next,omitzero"`
}

// Descriptions returns all that a forge has answered about a site's commits.
func (q Queries) Descriptions(ctx context.Context, site, forge string) ([]Description, error) {
	return list(ctx, q, func(d *Description) []any { return []any{&d.Hash, &d.Skill} },
		`SELECT hash, skill FROM descriptions WHERE site = $1 AND forge = $2`, site, forge)
}

// SaveDescriptions adds a forge's answers.
func (q Queries) SaveDescriptions(ctx context.Context, site, forge string, answers []Description) error {
	return execEach(ctx, q, `INSERT INTO descriptions (site, forge, hash, skill) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING`, answers,
		func(_ int, d Description) []any { return []any{site, forge, d.Hash, d.Skill} })
}
