package jobs

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/rs/zerolog"

	"afterword/internal/config"
)

// A roster is a worker's list of sites, which the sites query can change.
type roster struct {
	config config.Config
	log    zerolog.Logger
	last   atomic.Pointer[listing]

	reading sync.Mutex // so that an older answer never replaces a newer one
	round   time.Time  // when the newest job seen here was queued, by the database's clock
}

// A listing is the sites as last read.
type listing struct {
	sites []config.Site
	index map[string]int // by name, since each site's job looks it up
	whole bool           // the query has answered at least once
	stale bool           // but not the last time
}

func newListing(sites []config.Site, whole bool) *listing {
	l := &listing{sites: sites, index: make(map[string]int, len(sites)), whole: whole}
	for i, site := range slices.Backward(sites) { // of two with one name, the first stands
		l.index[site.Name] = i
	}
	return l
}

// find is config.FindSite.
func (l listing) find(name string) (config.Site, error) {
	if i, ok := l.index[name]; ok {
		return l.sites[i], nil
	}
	return config.FindSite(l.sites, name)
}

func newRoster(c config.Config, log zerolog.Logger) *roster {
	r := &roster{config: c, log: log}
	r.last.Store(newListing(c.Sites, false))
	return r
}

func (r *roster) current() listing { return *r.last.Load() }

// refresh reads the sites again. If the query fails, the last list stands.
func (r *roster) refresh(ctx context.Context) error {
	r.reading.Lock()
	defer r.reading.Unlock()
	return r.read(ctx)
}

// catchUp reads the sites once for each round of jobs. Another worker may
// have queued them, when this one's own list is as old as its last round.
func (r *roster) catchUp(ctx context.Context, queued time.Time) {
	r.reading.Lock()
	defer r.reading.Unlock()
	if queued.After(r.round) {
		r.round = queued
		_ = r.read(ctx) // it is logged
	}
}

func (r *roster) read(ctx context.Context) error {
	sites, err := r.config.AllSites(ctx)
	switch {
	case err == nil:
		r.last.Store(newListing(sites, true))
	case ctx.Err() == nil:
		r.log.Error().Err(err).Msg("cannot list the sites, so the last list stands")
		kept := r.current()
		kept.stale = true
		r.last.Store(&kept)
	}
	return err
}

// Site finds a site by name. One that is not in the last list may be new, so the list is read again.
func (w *Worker) Site(ctx context.Context, name string) (config.Site, error) {
	if site, err := w.roster.current().find(name); err == nil {
		return site, nil
	}
	if err := w.roster.refresh(ctx); err != nil {
		return config.Site{}, err
	}
	return w.roster.current().find(name)
}
