// Package jobs runs the pass: follow a site's history, collect its traffic,
// measure the edits that are due, and deliver the follow-ups. It is the only
// package that knows this order. It also keeps the schedule.
package jobs

import (
	"context"
	"errors"
	"os"
	"sync"

	"github.com/rs/zerolog"
	"golang.org/x/sync/semaphore"

	"afterword/internal/config"
	"afterword/internal/site"
)

// A Runner runs passes over the sites of one database.
type Runner struct {
	site.Loader
	Log         zerolog.Logger
	Concurrency int // sites at once
}

// Each runs a pass over each site until ctx ends, and reports the results one at
// a time, as they come. One site's failure stops no other.
func (r *Runner) Each(ctx context.Context, sites []config.Site, opts Options, report func(Result, error)) {
	var (
		running sync.WaitGroup
		turn    sync.Mutex
	)
	defer running.Wait()
	slots := semaphore.NewWeighted(int64(r.Concurrency))
	for _, settings := range sites {
		if slots.Acquire(ctx, 1) != nil {
			return
		}
		running.Go(func() {
			defer slots.Release(1)
			result, err := r.Pass(ctx, settings, opts)
			turn.Lock()
			defer turn.Unlock()
			report(result, err)
		})
	}
}

// Forget erases a site's rows and its mirror.
func (r *Runner) Forget(ctx context.Context, name string) error {
	session, err := r.DB.Lock(ctx, name)
	if err != nil {
		return err
	}
	defer session.Close()
	return errors.Join(os.RemoveAll(r.Mirror(name)), session.Forget(ctx, name))
}
