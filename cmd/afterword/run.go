package main

import (
	"github.com/spf13/cobra"

	"afterword/jobs"
)

func (a *app) runCommand() *cobra.Command {
	opts := jobs.Options{Deliver: true}
	cmd := &cobra.Command{
		Use:   "run",
		Short: "Run one pass over every site",
		Long: `Follows new commits, reads new traffic, judges the edits that are due, and posts the follow-ups.
It is meant for system cron or CI. A first pass posts nothing: results from before it are history.`,
		Example: "  afterword run\n  afterword run --repo . --traffic traffic.csv",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := a.open(cmd.Context(), writing); err != nil {
				return err
			}
			opts.List, opts.Timeout = a.json, a.config.SiteTimeout
			return a.pass(cmd.Context(), opts)
		},
	}
	return a.withPass(cmd, &opts)
}
