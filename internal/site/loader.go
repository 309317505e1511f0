package site

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"afterword/gitwatch"
	"afterword/internal/config"
	"afterword/internal/model"
	"afterword/internal/store"
)

// ErrBadTime is wrapped when a command that writes is given a time that would corrupt the record.
var ErrBadTime = errors.New("a command that writes cannot use this --now")

// A Loader reads the sites of one database. It never takes a site's lock, so no question waits for a pass, or delays one.
type Loader struct {
	DB    *store.DB
	Cache string // the folder for mirrors
	Clock func() time.Time
	Now   model.Moment // if set, stands in for the clock: what came later is invisible
}

// Stored returns a site as its last pass left it, with the traffic of some days. It reads nothing but the database.
func (l Loader) Stored(ctx context.Context, name string, days func(State) model.Days) (*Site, error) {
	s, err := l.snapshot(ctx, config.Site{Name: name}, days)
	if err == nil {
		err = s.trace(ctx)
	}
	return s, err
}

// AllDays asks Stored for all of the traffic.
func AllDays(State) model.Days { return model.Days{} }

// NoDays asks Stored for next to none of it.
func NoDays(st State) model.Days { return model.Days{Since: st.Today(), Until: st.Today()} }

// Current returns a site as a pass would find it now.
func (l Loader) Current(ctx context.Context, settings config.Site, opts Options) (*Site, error) {
	return l.current(ctx, settings, opts, func(*Site, *gitwatch.Repo) error { return nil })
}

// current is Current, with more to do before the repository is closed.
func (l Loader) current(ctx context.Context, settings config.Site, opts Options, then func(*Site, *gitwatch.Repo) error) (*Site, error) {
	u, err := l.Begin(ctx, settings, opts)
	if err != nil {
		return nil, err
	}
	if ctx, err = settings.Confine(ctx); err != nil {
		return nil, err
	}
	repo, err := l.OpenRepository(ctx, settings)
	if err != nil {
		return nil, err
	}
	defer repo.Close()
	if err := u.Run(ctx, repo); err != nil {
		return u.Site, err
	}
	return u.Site, then(u.Site, repo)
}

// Begin loads a stored site for a caller that takes the steps of the update itself.
func (l Loader) Begin(ctx context.Context, settings config.Site, opts Options) (*Update, error) {
	if settings.Problem != nil {
		return nil, settings.Problem
	}
	s, err := l.snapshot(ctx, settings, AllDays)
	if err != nil {
		return nil, err
	}
	return s.Update(l.DB.Queries, settings, opts), nil
}

func (l Loader) snapshot(ctx context.Context, settings config.Site, days func(State) model.Days) (s *Site, err error) {
	err = l.DB.Snapshot(ctx, func(q store.Queries) error {
		state, err := l.State(ctx, q, settings)
		if err == nil {
			s, err = state.Load(ctx, q, days(state))
		}
		return err
	})
	return s, err
}

// State reads a site's state, which is blank before its first pass.
func (l Loader) State(ctx context.Context, q store.Queries, settings config.Site) (st State, err error) {
	if st.Site, err = q.Site(ctx, settings.Name); err != nil {
		return st, err
	}
	if st.Progress, err = q.Progress(ctx, settings.Name); err != nil {
		return st, err
	}
	st.storedZone = st.Zone
	if settings.Zone != nil { // otherwise only its name is known
		st.setLinks(settings)
	}
	// The source's own zone comes first, since its days are the ones that are counted.
	st.Zone = st.Progress.Traffic().State.Location(cmp.Or(settings.Zone, st.Zone))
	st.Language, st.Now = cmp.Or(settings.Language, st.Language), l.Time(st.Zone)
	return st, nil
}

func (st *State) setLinks(settings config.Site) {
	st.Links = model.Links{Site: cmp.Or(settings.URL, st.Progress.Layout.Origin), Report: settings.ReportURL}
}

// OpenRepository opens a site's repository, after fetching it if it is at a URL.
func (l Loader) OpenRepository(ctx context.Context, settings config.Site) (*gitwatch.Repo, error) {
	return gitwatch.Open(ctx, settings.Git, l.Mirror(settings.Name))
}

// Mirror returns the folder of a site's mirror, which belongs to one database.
func (l Loader) Mirror(site string) string {
	return filepath.Join(l.Cache, "mirrors", model.NewID(l.DB.String())+model.NewID(site))
}

// Time returns the present, or the time that stands in for it.
func (l Loader) Time(zone *time.Location) time.Time {
	return l.Now.Or(l.Clock(), zone).UTC().Truncate(time.Second)
}

// WritingTime is Time for a command that writes to a site, whose record only moves forward.
func (l Loader) WritingTime(site store.Site) (time.Time, error) {
	now := l.Time(site.Zone)
	switch {
	case now.After(l.Clock()):
		return now, fmt.Errorf("%w: %s is in the future", ErrBadTime, l.Now)
	case !now.Before(site.LastPass):
		return now, nil
	case l.Now.IsZero():
		return site.LastPass, nil // another machine's clock is a little ahead
	}
	return now, fmt.Errorf("%w: %s is before the site's last pass, at %s", ErrBadTime, l.Now, site.LastPass.Format(time.RFC3339))
}
