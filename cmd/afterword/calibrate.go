package main

import (
	"cmp"
	"context"
	"time"

	"github.com/spf13/cobra"

	"afterword/internal/config"
	"afterword/internal/judge"
	"afterword/internal/model"
)

func (a *app) calibrateCommand() *cobra.Command {
	var trials int
	var metric string
	cmd := &cobra.Command{
		Use:   "calibrate",
		Short: "Find out what a site's traffic can show",
		Long: `Judges placebo and planted edits on the site's own history, with the code that judges real ones. It prints
the rate of false verdicts and, by size of edit, the smallest effect that the site can see. It stores nothing.
With --traffic and no --repo, it needs no repository.`,
		Example: "  afterword calibrate\n  afterword calibrate --traffic traffic.csv",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := judge.CheckTrials(trials); err != nil {
				return usageError{err}
			}
			site, err := a.siteToCalibrate(cmd.Context(), metric)
			if err != nil {
				return err
			}
			result, err := site.Calibrate(cmd.Context(), trials)
			if err != nil {
				return err
			}
			return a.print(result, func() { a.screen.Calibration(result) })
		},
	}
	cmd.Flags().IntVar(&trials, "trials", 600, "how many placebo edits to judge")
	cmd.Flags().StringVar(&metric, "metric", "", "the `name` of the metric to try, rather than the site's usual goal")
	return a.withAll(cmd)
}

func (a *app) siteToCalibrate(ctx context.Context, name string) (*judge.Site, error) {
	if a.traffic != "" && a.repo == "" {
		defaults := judge.Settings{Zone: time.UTC, Settle: config.DefaultSettle, MaxMargin: config.DefaultMaxMargin, MinVisits: config.DefaultMinVisits}
		bare, _, err := a.bareSite(ctx, cmp.Or(name, model.BounceRate.String()), defaults)
		return bare, err
	}
	service, names, err := a.ask(ctx)
	if err != nil {
		return nil, err
	}
	site, err := service.PastYear(ctx, names)
	if err != nil {
		return nil, err
	}
	metric, err := model.FindMetric(site.Progress.Metrics(), cmp.Or(name, site.Progress.Rules.GoalOf("").String()))
	if err != nil {
		return nil, usagef("--metric: %w", err)
	}
	return site.Judge().By(metric), site.Outage(metric)
}
