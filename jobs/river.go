package jobs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/rivermigrate"
	"github.com/riverqueue/river/rivertype"
	"github.com/rs/zerolog"

	"afterword/internal/config"
	"afterword/internal/store"
	"afterword/internal/traffic"
	"afterword/notify"
)

const (
	// jobLease is how soon River offers a running job again. River cannot tell a dead worker from
	// a slow one, but the site's lock can: a job that finds it held snoozes for as long again.
	// So a killed worker's sites do not have to wait out site_timeout.
	jobLease = 10 * time.Second
	// jobAttempts covers a killed worker or a restarted database. The next round makes a new job anyway.
	jobAttempts = 5
)

// A siteJob asks for one pass. It holds only the name, since settings hold secrets.
type siteJob struct {
	Site string `json:"site"`
}

func (siteJob) Kind() string { return "pass" }

// InsertOpts allows one live job a site. River's default would count finished ones
// too, and those that wait for a retry, so that a mended site would miss rounds.
func (siteJob) InsertOpts() river.InsertOpts {
	return river.InsertOpts{MaxAttempts: jobAttempts, UniqueOpts: river.UniqueOpts{
		ByArgs: true,
		ByState: []rivertype.JobState{rivertype.JobStateAvailable, rivertype.JobStatePending,
			rivertype.JobStateRunning, rivertype.JobStateScheduled},
	}}
}

// A jobQueue shares the sites among all the workers of one Postgres database.
type jobQueue struct{ client *river.Client[pgx.Tx] }

// joinQueue starts taking jobs, until ctx ends.
func (w *Worker) joinQueue(ctx context.Context, pool *pgxpool.Pool) (q jobQueue, err error) {
	driver := riverpgxv5.New(pool)
	log := slog.New(zerolog.NewSlogHandler(w.runner.Log.Level(zerolog.WarnLevel)))
	err = w.runner.DB.Exclusively(ctx, func(ctx context.Context) error {
		migrator, err := rivermigrate.New(driver, &rivermigrate.Config{Schema: store.Schema, Logger: log})
		if err == nil {
			_, err = migrator.Migrate(ctx, rivermigrate.DirectionUp, nil)
		}
		return err
	})
	if err != nil {
		return q, fmt.Errorf("migrating the job queue: %w", err)
	}
	workers := river.NewWorkers()
	// A pass runs under the worker's context, since the job's own ends with its lease.
	river.AddWorker(workers, river.WorkFunc(func(lease context.Context, job *river.Job[siteJob]) error {
		err := w.work(ctx, job)
		if err == nil && errors.Is(lease.Err(), context.DeadlineExceeded) {
			_, _ = q.client.JobCancel(ctx, job.ID) // it may be on offer again; at worst, the site gets a second pass
		}
		return err
	}))
	q.client, err = river.NewClient(driver, &river.Config{
		Schema:               store.Schema,
		Logger:               log,
		Workers:              workers,
		Queues:               map[string]river.QueueConfig{river.QueueDefault: {MaxWorkers: w.runner.Concurrency}},
		FetchCooldown:        5 * time.Millisecond, // an idle pass is over in about that
		JobTimeout:           jobLease,
		RescueStuckJobsAfter: jobLease,
		JobStuckThreshold:    w.config.SiteTimeout + postGrace,
	})
	if err != nil {
		return q, err
	}
	return q, q.client.Start(ctx)
}

// enqueue is a round on Postgres. Every worker enqueues every site, and River drops the repeats.
func (q jobQueue) enqueue(ctx context.Context, sites []config.Site) error {
	if len(sites) == 0 {
		return nil
	}
	// Workers that insert at once must do so in one order, or they could deadlock.
	sites = slices.SortedFunc(slices.Values(sites), func(a, b config.Site) int { return cmp.Compare(a.Name, b.Name) })
	jobs := make([]river.InsertManyParams, len(sites))
	for i, site := range sites {
		jobs[i].Args = siteJob{site.Name}
	}
	_, err := q.client.InsertMany(ctx, jobs)
	return err
}

func (q jobQueue) wait() { <-q.client.Stopped() }

// errUnfinished stands in for a pass's error, which is logged here and has no place in the queue's table.
var errUnfinished = errors.New("the pass did not finish")

// work runs a job's pass, and returns an error if River should try it again.
func (w *Worker) work(ctx context.Context, job *river.Job[siteJob]) error {
	w.roster.catchUp(ctx, job.CreatedAt)
	site, err := w.roster.current().find(job.Args.Site)
	if err != nil {
		return err // a worker with newer settings may know it
	}
	if busy, _ := w.runner.DB.Locked(ctx, site.Name); busy { // if the database has failed, the pass says so
		return river.JobSnooze(jobLease)
	}
	if w.isSlow(site.Name) {
		if !w.slowSlots.TryAcquire(1) {
			return river.JobSnooze(jobLease)
		}
		defer w.slowSlots.Release(1)
	}
	switch err := w.pass(ctx, site); {
	case err != nil && ctx.Err() != nil:
		return river.JobSnooze(0) // this worker is stopping, and another can carry on at once
	case site.Problem == nil && worthRetrying(err):
		return errUnfinished
	}
	return nil
}

// worthRetrying leaves to the next round a service that refused, which has a
// back-off or a quota of its own, and a site that has had all of its time or budget.
func worthRetrying(err error) bool {
	_, refused := errors.AsType[*notify.Failure](err)
	return err != nil && !refused && !errors.Is(err, traffic.ErrUnavailable) && !errors.Is(err, traffic.ErrContradiction) && !overran(err)
}
