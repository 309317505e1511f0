package main

import (
	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"

	"afterword/internal/terminal"
	"afterword/jobs"
)

func (a *app) backfillCommand() *cobra.Command {
	opts := jobs.Options{List: true}
	cmd := &cobra.Command{
		Use:   "backfill",
		Short: "Judge past edits",
		Long: `Judges the edits that have landed so far. It sends nothing without --notify.
If it is interrupted, running it again carries on where it stopped.`,
		Example: "  afterword backfill --since 2026-01-01\n  afterword backfill --all-commits --repo . --traffic traffic.csv",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if opts.Until != 0 && opts.Until < opts.Since {
				return usagef("--until is before --since")
			}
			if err := a.open(cmd.Context(), access(!opts.DryRun)); err != nil {
				return err
			}
			opts.QueueHistory = opts.Deliver
			if terminal.New(a.stderr).IsTerminal() {
				a.runner.Concurrency = 1 // one bar at a time
				opts.Progress = a.progressBar()
			}
			return a.pass(cmd.Context(), opts)
		},
	}
	set := withDays(cmd, &opts.Days).Flags()
	set.BoolVar(&opts.AllCommits, "all-commits", false, "also judge each day's material changes that name no skill")
	set.BoolVar(&opts.Remeasure, "remeasure", false, "judge even edits whose verdict is final")
	set.BoolVar(&opts.Deliver, "notify", false, "post the follow-ups, those about history too")
	set.BoolVar(&opts.DryRun, "dry-run", false, "store and send nothing")
	return a.withPass(cmd, &opts)
}

func (a *app) progressBar() func(judged, total int) {
	var bar *progressbar.ProgressBar
	return func(judged, total int) {
		if bar == nil || bar.IsFinished() {
			bar = progressbar.NewOptions(total, progressbar.OptionSetWriter(a.stderr), progressbar.OptionShowCount(),
				progressbar.OptionSetDescription("Judging edits"), progressbar.OptionClearOnFinish())
		}
		_ = bar.Set(judged) // a bar that cannot be drawn is no reason to stop
	}
}
