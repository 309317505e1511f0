package store

import (
	"context"
	"time"

	"afterword/internal/model"
)

type holdOutRecord struct {
	header
	ID    string       `json:"id"`
	Site  string       `json:"site"`
	Skill string       `json:"skill"`
	Seed  uint64       `json:"seed,string"`
	Pairs []pairRecord `json:"pairs"`
}

type pairRecord struct {
	Edit    string `json:"edit"`
	HeldOut string `json:"held_out"`
}

func newHoldOutRecord(h model.HoldOut) holdOutRecord {
	return holdOutRecord{current, h.ID, h.Site, h.Skill, h.Seed, convert(h.Pairs, func(p model.Pair) pairRecord { return pairRecord(p) })}
}

func (r holdOutRecord) value() model.HoldOut {
	return model.HoldOut{ID: r.ID, Site: r.Site, Skill: r.Skill, Seed: r.Seed, Pairs: convert(r.Pairs, func(p pairRecord) model.Pair { return model.Pair(p) })}
}

// AddHoldOut stores a hold-out, unless its site has one of that ID.
func (q Queries) AddHoldOut(ctx context.Context, h model.HoldOut) (added bool, err error) {
	if err := q.insertSite(ctx, newSite(h.Site), Progress{}, `DO NOTHING`); err != nil {
		return false, err
	}
	n, err := q.exec(ctx, `INSERT INTO holdouts (site, id, created, expires, body) VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING`,
		h.Site, h.ID, h.Created.Unix(), h.Expires.Unix(), asJSON{newHoldOutRecord(h)})
	return n > 0, err
}

// HoldOuts returns a site's hold-outs, oldest first.
func (q Queries) HoldOuts(ctx context.Context, site string) ([]model.HoldOut, error) {
	return list(ctx, q, func(h *model.HoldOut) []any {
		return []any{scan[holdOutRecord](h), asSeconds{&h.Created}, asSeconds{&h.Expires}}
	}, `SELECT body, created, expires FROM holdouts WHERE site = $1 ORDER BY created, id`, site)
}

// ExpireHoldOut makes a hold-out expire by a time.
func (q Queries) ExpireHoldOut(ctx context.Context, site, id string, by time.Time) error {
	n, err := q.exec(ctx, `UPDATE holdouts SET expires = CASE WHEN expires < $3 THEN expires ELSE $3 END WHERE site = $1 AND id = $2`, site, id, by.Unix())
	if n == 0 && err == nil {
		return ErrNotFound
	}
	return err
}
