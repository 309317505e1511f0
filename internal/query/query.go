// Package query answers questions about edits and skills. The command line, the
// JSON API and the MCP tools all ask it, so they give the same figures. It stores nothing.
package query

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/rs/zerolog"

	"afterword/internal/config"
	"afterword/internal/message"
	"afterword/internal/model"
	"afterword/internal/scorecard"
	"afterword/internal/site"
	"afterword/internal/store"
)

// ErrBadQuestion is wrapped when the question itself is at fault.
var ErrBadQuestion = errors.New("cannot answer")

// A Service answers from one database.
type Service struct {
	site.Loader
	Log zerolog.Logger
	// Configured finds a site's settings, which are needed only for what no pass has stored yet.
	// Given no name, it finds the only site.
	Configured func(ctx context.Context, name string) (config.Site, error)
}

// A Site is a stored site with its edits, proposals and catalog.
type Site struct {
	scorecard.Site
	Zone *time.Location
}

// CheckSite fails if a site is neither stored nor configured, so that a mistyped name is not answered with nothing.
func (s Service) CheckSite(ctx context.Context, name string) error {
	stored, err := s.DB.HasSite(ctx, name)
	if err == nil && !stored {
		_, err = s.Configured(ctx, name)
	}
	return err
}

// Sites loads the named sites or, given nil, every stored one.
func (s Service) Sites(ctx context.Context, names []string) ([]Site, error) {
	rows, err := s.rows(ctx, names)
	if err != nil {
		return nil, err
	}
	sites := make([]Site, len(rows))
	for i, row := range rows {
		if sites[i], err = s.load(ctx, row); err != nil {
			return nil, err
		}
	}
	return sites, nil
}

// Scorecard scores each skill over the named sites together or, given nil, over all.
func (s Service) Scorecard(ctx context.Context, names []string) ([]model.Score, error) {
	sites, err := s.Scored(ctx, names)
	return Scores(sites...), err
}

// Scores scores each skill over the sites together.
func Scores(sites ...Site) []model.Score {
	var card scorecard.Card
	for _, s := range sites {
		card.Add(s.Site)
	}
	return card.Scores()
}

// Language returns the language that the named sites or, given nil, all of them share. It is "" if they differ.
func (s Service) Language(ctx context.Context, names []string) (string, error) {
	rows, err := s.rows(ctx, names)
	if len(rows) == 0 || slices.ContainsFunc(rows, func(row store.Site) bool { return row.Language != rows[0].Language }) {
		return "", err
	}
	return rows[0].Language, err
}

func (s Service) rows(ctx context.Context, names []string) ([]store.Site, error) {
	if names == nil {
		return s.DB.Sites(ctx)
	}
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	rows := make([]store.Site, len(names))
	for i, name := range names {
		var err error
		if rows[i], err = s.DB.Site(ctx, name); err != nil {
			return nil, err
		}
	}
	return rows, nil
}

func (s Service) load(ctx context.Context, row store.Site) (loaded Site, err error) {
	loaded.Name, loaded.Language, loaded.Zone = row.Name, row.Language, row.Zone
	if loaded.Catalog, err = s.DB.Skills(ctx, row.Name); err != nil {
		return loaded, err
	}
	if loaded.Edits, err = s.DB.Edits(ctx, row.Name); err != nil {
		return loaded, err
	}
	if loaded.Proposals, err = s.DB.Proposals(ctx, row.Name); err != nil {
		return loaded, err
	}
	loaded.Edits, loaded.Proposals = s.visible(loaded.Edits, row), s.visibleProposals(loaded.Proposals, row)
	return loaded, nil
}

// Scored is Sites with each one's estimates, for the scorecard.
func (s Service) Scored(ctx context.Context, names []string) ([]Site, error) {
	sites, err := s.Sites(ctx, names)
	for i := 0; i < len(sites) && err == nil; i++ {
		sites[i].Estimates, err = s.estimates(ctx, sites[i].Name, sites[i].Edits)
	}
	return sites, err
}

// estimates returns the stored estimates of a site's skills. It fits them itself only if they are not
// of these edits: before the first pass after an upgrade, or when an earlier time stands in for the clock.
func (s Service) estimates(ctx context.Context, name string, edits []store.Edit) ([]model.SkillEstimate, error) {
	stored, err := s.DB.Estimates(ctx, name)
	if err != nil || stored.Basis == scorecard.Basis(edits) {
		return stored.Skills, err
	}
	loaded, err := s.Stored(ctx, name, site.AllDays)
	if err != nil {
		return nil, err
	}
	loaded.Edits = edits
	fresh, err := loaded.Estimate(ctx, loaded.Judge(), stored)
	return fresh.Skills, err
}

// visible returns the edits as the last pass left them or, if a time stands in for the clock, as they stood then.
func (s Service) visible(edits []store.Edit, row store.Site) []store.Edit {
	zone := row.Zone
	for i, e := range edits {
		edits[i].Verdict = e.AfterPass(model.DayOf(row.LastPass, zone))
	}
	if s.Now.IsZero() {
		return edits
	}
	now := s.Time(zone)
	edits = slices.DeleteFunc(edits, func(e store.Edit) bool { return e.Landed.After(now) })
	for i, e := range edits {
		if e.Completed > model.DayOf(now, zone) {
			edits[i].Verdict = model.Verdict{Pages: e.Pages, Outcome: model.Waiting, Reason: model.WindowOpen, Metric: e.Metric,
				Explanation: message.Say("why.collected_later", message.Args{"date": message.Date(e.Completed)}).In(row.Language)}
		}
	}
	return edits
}

// Evidence returns the counts behind a stored edit's verdict.
func (s Service) Evidence(ctx context.Context, e model.Edit) (model.Evidence, error) {
	evidence, err := s.DB.Evidence(ctx, e.Site, e.ID)
	if e.Outcome == model.Waiting && !s.Now.IsZero() && evidence.Untouched.After.Visits > 0 {
		return model.Evidence{}, err // it was gathered later
	}
	return evidence, err
}

// FollowUps returns the follow-ups of the named sites or, given nil, of all.
func (s Service) FollowUps(ctx context.Context, names []string) (all []model.FollowUp, err error) {
	rows, err := s.rows(ctx, names)
	for _, row := range rows {
		some, err := s.DB.FollowUps(ctx, row.Name)
		if err != nil {
			return nil, err
		}
		all = append(all, some...)
	}
	return all, err
}
