package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"afterword/internal/api"
	"afterword/internal/monitor"
	"afterword/internal/query"
	"afterword/jobs"
)

const (
	readTimeout = 30 * time.Second
	// writeTimeout is longer than an API call may wait and work. It frees the slot of a caller who does not read.
	writeTimeout = 90 * time.Second
	stopTimeout  = 10 * time.Second
	maxHeader    = 64 << 10
)

func (a *app) workerCommand() *cobra.Command {
	return a.withSites(&cobra.Command{
		Use:   "worker",
		Short: "Run passes on the schedule, until stopped",
		Long: `Runs a pass at start-up and then on the schedule. It serves /healthz and /metrics, and the JSON API
if api_tokens is set. On Postgres, any number of workers share the sites.`,
		Example: "  afterword worker --config /etc/afterword/afterword.yaml",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if a.site != "" && !a.describesSite() {
				return usagef("a worker serves every site; `afterword run --site` serves one")
			}
			if err := a.work(cmd.Context()); cmd.Context().Err() == nil {
				return err
			}
			return nil // being stopped is no failure, even while starting
		},
	})
}

func (a *app) work(ctx context.Context) error {
	if err := a.open(ctx, writing); err != nil {
		return err
	}
	if !a.hasSites() {
		return errNoSites
	}
	counts := monitor.New()
	worker, err := jobs.NewWorker(a.runner, a.config, func(result jobs.Result, err error) {
		counts.Observe(result, err)
		a.logPass(result, err)
	})
	if err != nil {
		return err
	}
	mux := http.NewServeMux()
	counts.Serve(mux, worker, a.runner.DB)
	api.Serve(mux, query.Service{Loader: a.runner.Loader, Log: a.log, Configured: worker.Site}, a.config.APITokens, buildVersion())
	listener, err := net.Listen("tcp", a.config.Listen)
	if err != nil {
		return fmt.Errorf("%w; give this worker an address of its own with `listen` or AFTERWORD_LISTEN", err)
	}
	a.log.Info().Stringer("listen", listener.Addr()).Time("next_round", worker.NextRound()).Msg("worker started")
	defer func() { a.log.Info().Msg("worker stopped") }()
	both, ctx := errgroup.WithContext(ctx)
	both.Go(func() error { return worker.Run(ctx) })
	both.Go(func() error { return serve(ctx, listener, mux) })
	return both.Wait()
}

func (a *app) logPass(result jobs.Result, err error) {
	event, message := a.log.Info(), "pass done"
	if err != nil {
		event, message = a.log.Error().Err(err), "pass failed"
	}
	event.Str("site", result.Site).Int("verdicts", len(result.Changed)).Int("sent", result.Sent).Int("unsent", result.Unsent).
		Stringer("took", result.Took.Round(time.Millisecond)).Msg(message)
}

// serve answers requests until ctx ends, and then lets those under way finish.
func serve(ctx context.Context, listener net.Listener, handler http.Handler) error {
	server := &http.Server{Handler: handler, ReadTimeout: readTimeout, WriteTimeout: writeTimeout, MaxHeaderBytes: maxHeader}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), stopTimeout)
	defer cancel()
	if err := server.Shutdown(ctx); errors.Is(err, context.DeadlineExceeded) {
		return server.Close()
	}
	return nil
}
