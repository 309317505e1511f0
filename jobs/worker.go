package jobs

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/robfig/cron/v3"
	"golang.org/x/sync/semaphore"

	"afterword/gitwatch"
	"afterword/internal/config"
)

const (
	// retryRound is how soon a round that could not start is tried again, since the next may be a day away.
	retryRound = 30 * time.Second
	// postGrace is how long a pass that has run out of time may take to finish a post.
	postGrace = 30 * time.Second
)

// A Worker runs a round of passes at start-up, and then on the schedule.
// All state is in the database, so the schedule is only a wake-up.
type Worker struct {
	runner   *Runner
	config   config.Config
	schedule cron.Schedule
	roster   *roster
	report   func(Result, error)
	started  time.Time
	// slowSlots keeps the sites that overran to half of the slots, so that several that hang cannot take them all.
	slowSlots *semaphore.Weighted

	mu         sync.Mutex
	lastPasses map[string]lastPass // by site
}

// A lastPass is how a site's newest pass on this worker ended.
type lastPass struct {
	began, ended           time.Time
	failed, overran, stale bool
}

// NewWorker returns a worker that hands the result of each pass to report, which may be called concurrently.
func NewWorker(runner *Runner, c config.Config, report func(Result, error)) (*Worker, error) {
	schedule, err := cron.ParseStandard(c.Schedule)
	if err != nil {
		return nil, err
	}
	return &Worker{runner: runner, config: c, schedule: schedule, roster: newRoster(c, runner.Log),
		report: report, started: runner.Clock(),
		slowSlots: semaphore.NewWeighted(int64(max(1, runner.Concurrency/2))), lastPasses: map[string]lastPass{}}, nil
}

// NextRound returns when the schedule next wakes the worker.
func (w *Worker) NextRound() time.Time { return w.schedule.Next(w.runner.Clock()) }

// A queue runs the passes that rounds ask for, and never two of one site at once.
type queue interface {
	enqueue(ctx context.Context, sites []config.Site) error
	wait() // until its passes have stopped, once the worker's context has ended
}

// Run works until ctx ends, and returns once its passes have stopped.
func (w *Worker) Run(ctx context.Context) (err error) {
	var passes queue = newLocalQueue(w)
	if pool := w.runner.DB.Postgres(); pool != nil {
		if passes, err = w.joinQueue(ctx, pool); err != nil {
			return err
		}
	}
	defer passes.wait()
	// One wake-up can wait, so a tick during a slow sites query is not lost.
	wake := make(chan struct{}, 1)
	ticker := cron.New()
	ticker.Schedule(w.schedule, cron.FuncJob(func() {
		select {
		case wake <- struct{}{}:
		default:
		}
	}))
	ticker.Start()
	defer ticker.Stop()
	for {
		var retry <-chan time.Time
		if !w.round(ctx, passes) {
			retry = time.After(retryRound)
		}
		select {
		case <-ctx.Done():
			return nil
		case <-wake:
		case <-retry:
		}
	}
}

// round lists the sites and queues their passes. It reports whether it got that far.
func (w *Worker) round(ctx context.Context, passes queue) bool {
	_ = w.roster.refresh(ctx) // it is logged
	list := w.roster.current()
	err := passes.enqueue(ctx, list.sites)
	if err != nil && ctx.Err() == nil {
		w.runner.Log.Error().Err(err).Msg("cannot queue the passes")
	}
	return err == nil && list.whole
}

// pass runs a site's pass, and notes and reports how it ended.
func (w *Worker) pass(ctx context.Context, site config.Site) error {
	began := w.runner.Clock()
	result, err := w.runner.Pass(ctx, site, Options{Deliver: true, Timeout: w.config.SiteTimeout})
	if err != nil && ctx.Err() != nil {
		return err // stopping is no failure
	}
	w.mu.Lock()
	w.lastPasses[site.Name] = lastPass{
		began: began, ended: w.runner.Clock(), failed: err != nil, overran: overran(err),
		stale: result.Stale || err != nil && w.lastPasses[site.Name].stale, // a pass that fails may not get far enough to tell
	}
	w.mu.Unlock()
	w.report(result, err)
	return err
}

// overran reports whether a pass used up its time, or all the work that a repository may ask for.
func overran(err error) bool {
	return errors.Is(err, errSiteTimeout) || errors.Is(err, gitwatch.ErrOverBudget)
}

// isSlow reports whether a site's last pass here overran.
func (w *Worker) isSlow(site string) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.lastPasses[site].overran
}
