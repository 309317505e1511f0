package store

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"afterword/internal/model"
)

// A Site is what the last pass left of a site's own state.
type Site struct {
	Name      string
	LastPass  time.Time      // zero before the first
	Zone      *time.Location // that its days are counted in
	Language  string
	CommitURL string
	Links     model.Links
}

const selectSites = `SELECT name, last_pass, zone, language, commit_url, url, report_url FROM sites`

func (s *Site) fields() []any {
	return []any{&s.Name, asSeconds{&s.LastPass}, fromZone{&s.Zone}, &s.Language, &s.CommitURL, &s.Links.Site, &s.Links.Report}
}

func newSite(name string) Site { return Site{Name: name, Zone: time.UTC, Language: "en"} }

// Site returns a site's state, which is blank if nothing is stored yet.
func (q Queries) Site(ctx context.Context, name string) (Site, error) {
	site, err := one(ctx, q, (*Site).fields, selectSites+` WHERE name = $1`, name)
	if errors.Is(err, ErrNotFound) {
		return newSite(name), nil
	}
	return site, err
}

// HasSite reports whether a pass or a proposal has stored anything about a site.
func (q Queries) HasSite(ctx context.Context, name string) (bool, error) {
	return one(ctx, q, plain[bool], `SELECT EXISTS (SELECT 1 FROM sites WHERE name = $1)`, name)
}

// Sites returns every stored site, by name. ORDER BY would follow a Postgres database's locale.
func (q Queries) Sites(ctx context.Context) ([]Site, error) {
	sites, err := list(ctx, q, (*Site).fields, selectSites)
	slices.SortFunc(sites, func(a, b Site) int { return cmp.Compare(a.Name, b.Name) })
	return sites, err
}

// SaveSite stores a site's state.
func (q Queries) SaveSite(ctx context.Context, s Site, p Progress) error {
	return q.insertSite(ctx, s, p, `DO UPDATE SET last_pass = $2, zone = $3, language = $4, commit_url = $5, progress = $6, url = $7, report_url = $8`)
}

func (q Queries) insertSite(ctx context.Context, s Site, p Progress, onConflict string) error {
	_, err := q.exec(ctx, `
		INSERT INTO sites (name, last_pass, zone, language, commit_url, progress, url, report_url) VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
		ON CONFLICT (name) `+onConflict,
		s.Name, asSeconds{&s.LastPass}, s.Zone.String(), s.Language, s.CommitURL, asJSON{newProgressRecord(p)}, s.Links.Site, s.Links.Report)
	return err
}

// SaveSuccess records that a pass over a stored site ended with no failure.
func (q Queries) SaveSuccess(ctx context.Context, site string, at time.Time) error {
	_, err := q.exec(ctx, `UPDATE sites SET succeeded = $2 WHERE name = $1`, site, at.Unix())
	return err
}

// Successes returns, for each stored site, when a pass last ended with no failure.
func (q Queries) Successes(ctx context.Context) (map[string]time.Time, error) {
	type success struct {
		site string
		at   time.Time
	}
	rows, err := list(ctx, q, func(s *success) []any { return []any{&s.site, asSeconds{&s.at}} }, `SELECT name, succeeded FROM sites`)
	times := make(map[string]time.Time, len(rows))
	for _, s := range rows {
		times[s.site] = s.at
	}
	return times, err
}

// Forget erases a site and all of its rows.
func (q Queries) Forget(ctx context.Context, site string) error {
	n, err := q.exec(ctx, `DELETE FROM sites WHERE name = $1`, site)
	if err == nil && n == 0 {
		return ErrNotFound
	}
	return err
}
