package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"afterword/internal/english"
	"afterword/internal/model"
	"afterword/internal/query"
	"afterword/internal/store"
	"afterword/internal/wire"
	"afterword/jobs"
)

// withPass adds the flags that run and backfill share.
func (a *app) withPass(cmd *cobra.Command, opts *jobs.Options) *cobra.Command {
	cmd.Flags().BoolVar(&opts.AcceptTraffic, "accept-traffic", false, "believe the traffic even where it contradicts what is stored")
	return a.withAll(cmd)
}

// pass runs the pass that run, backfill and demo share, and prints what it did.
func (a *app) pass(ctx context.Context, opts jobs.Options) error {
	sites, listing := a.sites(ctx)
	if len(sites) == 0 && listing != nil {
		return listing
	}
	edits, failures := []model.Edit{}, []error{listing}
	a.runner.Each(ctx, sites, opts, func(result jobs.Result, err error) {
		edits = append(edits, result.Edits...)
		if err != nil {
			failures = append(failures, fmt.Errorf("site %s: %w", result.Site, err))
		}
		if result.FirstPass && !opts.QueueHistory && opts.Deliver {
			a.log.Info().Str("site", result.Site).Msg("this was the first pass, so it posted none of these results; `afterword backfill --notify` posts them")
		}
		if !a.json && (err == nil || len(result.Changed) > 0) {
			a.printPass(result, opts)
		}
	})
	failed := errors.Join(append(failures, ctx.Err())...)
	if failed != nil && len(edits) == 0 {
		return failed
	}
	slices.SortStableFunc(edits, func(a, b model.Edit) int { return cmp.Compare(a.Site, b.Site) })
	return errors.Join(failed, a.print(wire.List(edits, wire.NewEdit), func() {}))
}

// printPass writes what a pass did for one site: all of its edits if they were asked for, or else those that changed.
func (a *app) printPass(result jobs.Result, opts jobs.Options) {
	edits, summary := result.Changed, "nothing new"
	if opts.List {
		edits, summary = result.Edits, "no edits"
	}
	if len(edits) > 0 {
		a.screen.In(result.Language).Verdicts(query.List(edits, store.Site{Zone: result.Zone}, nil), result.News, result.Counted)
		summary = english.Count(len(result.Changed), "edit") + " new or changed"
	}
	if result.Sent+result.Unsent > 0 {
		summary += fmt.Sprintf("; %s sent, %d not sent", english.Count(result.Sent, "follow-up"), result.Unsent)
	} else if result.Queued > 0 {
		summary += fmt.Sprintf("; %s queued for the next run", english.Count(result.Queued, "follow-up"))
	}
	if opts.QueueHistory && !opts.DryRun && result.Sent+result.Unsent == 0 {
		summary += "; nothing to post: that takes a destination, and a clear result that was not posted before, " +
			"of an edit with a skill unless the site sets all_commits"
	}
	switch {
	case opts.DryRun:
		summary += ". This was a dry run, so nothing was stored"
	case len(edits) > 0:
		summary += ". `afterword show EDIT` explains any one"
	}
	a.screen.Say("%s: %s.", result.Site, summary)
}
