package main

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"afterword/internal/config"
	"afterword/internal/judge"
	"afterword/internal/model"
)

func (a *app) calibrateCommand() *cobra.Command {
	var trials int
	cmd := &cobra.Command{
		Use:   "calibrate",
		Short: "Find out what a site's traffic can show",
		Long: `Judges placebo and planted edits on the site's own history, with the code that judges real ones. It prints
the rate of false verdicts and, by size of edit, the smallest effect that the site can see. It stores nothing.
With --traffic and no --repo, it needs no repository.`,
		Example: "  afterword calibrate\n  afterword calibrate --traffic traffic.csv",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			site, err := a.siteToCalibrate(cmd.Context())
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
	return a.withAll(cmd)
}

func (a *app) siteToCalibrate(ctx context.Context) (*judge.Site, error) {
	if a.traffic == "" || a.repo != "" {
		service, names, err := a.ask(ctx)
		if err != nil {
			return nil, err
		}
		return service.PastYear(ctx, names)
	}
	counts, today, err := a.readTraffic(ctx, time.UTC, model.BounceRate)
	defaults := judge.Settings{Settle: config.DefaultSettle, MaxMargin: config.DefaultMaxMargin, MinVisits: config.DefaultMinVisits}
	return judge.New(nil, counts, defaults, today), err
}
