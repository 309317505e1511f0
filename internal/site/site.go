// Package site is the one way in to a site: its history, pages and traffic, as they are
// stored and as its repository and traffic source have them now. The pass, init, check,
// calibrate and every question use it, so they all see the same site.
//
// It writes nothing. An [Update] says what a pass should store.
package site

import (
	"context"
	"errors"
	"time"

	"afterword/gitwatch"
	"afterword/internal/judge"
	"afterword/internal/model"
	"afterword/internal/pages"
	"afterword/internal/parallel"
	"afterword/internal/store"
	"afterword/internal/traffic"
)

// A State is the small part of a site, which is enough to tell whether anything is new.
type State struct {
	store.Site
	Progress store.Progress
	Now      time.Time // what came later is invisible

	storedZone *time.Location // the Zone of the last pass, which a new setting may have changed
}

// A Site is a site's state with all that its verdicts are made from.
type Site struct {
	State
	Commits  []model.Commit    // the branch's first-parent history, oldest first
	Pages    []model.Page      // the life of each page that those have published
	Series   map[string]Series // by the key of their source
	Edits    []store.Edit      // oldest first
	Catalog  model.Catalog
	HoldOuts []model.HoldOut
}

// A Series is one source's counts.
type Series struct {
	Traffic  model.Traffic
	Read     model.Traffic // what the source gave in this update, if it was asked
	Warnings []string      // about that
	// Outage is why it could not be brought up to date: the source failed, or a read was not
	// believed. Its metrics can then only wait, since the last days stored may never have settled.
	Outage error
}

// Load reads the rest of a stored site, with the traffic of some days.
func (st State) Load(ctx context.Context, q store.Queries, days model.Days) (*Site, error) {
	history, err := q.History(ctx, st.Name)
	if err != nil {
		return nil, err
	}
	s := &Site{State: st, Series: map[string]Series{}}
	return s, parallel.Do(ctx,
		func() error { return s.load(ctx, q, days) },
		func() (err error) { s.Commits, err = history.Decode(ctx); return err },
	)
}

// load reads all but the history.
func (s *Site) load(ctx context.Context, q store.Queries, days model.Days) (err error) {
	for _, source := range s.Progress.Sources {
		counts, err := q.Traffic(ctx, s.Name, source.State.Series, days)
		if err != nil {
			return err
		}
		s.Series[source.Key] = Series{Traffic: counts}
	}
	if s.Edits, err = q.Edits(ctx, s.Name); err != nil {
		return err
	}
	if s.HoldOuts, err = q.HoldOuts(ctx, s.Name); err != nil {
		return err
	}
	s.Catalog, err = q.Skills(ctx, s.Name)
	return err
}

// trace works out the pages from the commits.
func (s *Site) trace(ctx context.Context) (err error) {
	if s.Pages, err = s.Progress.Layout.Trace(ctx, s.Commits); err == nil {
		pages.Restore(s.Pages, gitwatch.Erased(s.Progress.Removals))
	}
	return err
}

// Traffic returns the series of the site's visits.
func (s *Site) Traffic() model.Traffic { return s.Series[s.Progress.Traffic().Key].Traffic }

// Outage returns why a metric's counts could not be brought up to date, or nil.
func (s *Site) Outage(m model.Metric) error { return s.Series[s.Progress.SourceOf(m).Key].Outage }

// Outages returns that of every source that has one.
func (s *Site) Outages() (err error) {
	for _, source := range s.Progress.Sources {
		err = errors.Join(err, s.Series[source.Key].Outage)
	}
	return err
}

// SourceWarnings returns those about what each source gave.
func (s *Site) SourceWarnings() (warnings []string) {
	for _, source := range s.Progress.Sources {
		warnings = append(warnings, s.Series[source.Key].Warnings...)
	}
	return warnings
}

// zoneOf returns the zone that a source's days are counted in.
func (st State) zoneOf(source store.Source) *time.Location {
	return traffic.State{Zone: source.Zone}.Location(st.Zone)
}

// Day returns the site's date at a time.
func (st State) Day(t time.Time) model.Day { return model.DayOf(t, st.Zone) }

// Today returns the present date, whose traffic is not complete and so is not judged.
func (st State) Today() model.Day { return st.Day(st.Now) }

// Landing returns when a change that reached the branch at a time reached readers.
func (st State) Landing(arrived time.Time) time.Time {
	return arrived.Add(st.Progress.Rules.DeployDelay).UTC()
}

// DaysAround returns the days whose traffic a verdict can depend on, for what landed at a time.
func (st State) DaysAround(landed time.Time) model.Days {
	return model.Days{Since: st.Day(landed) - 1 - judge.Lookback, Until: st.Day(landed) + 1 + judge.Lookahead} // a source may have another zone
}

// horizon returns the first day whose traffic is not to be judged. A checkout that nobody
// has fetched cannot say what else changed, so no window closes after its last fetch.
func (st State) horizon() model.Day { return min(st.Today(), st.Day(st.Progress.Known)+1) }
