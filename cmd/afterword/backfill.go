package main

import (
	"fmt"
	"io"
	"strings"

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
				a.runner.Concurrency = 1 // one count at a time
				opts.Progress = showProgress(a.stderr)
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

// showProgress keeps a count of the judged edits on the terminal's last line, and erases it at the end.
// It leaves the cursor at the line's start, so a log line overwrites it.
func showProgress(out io.Writer) func(judged, total int) {
	return func(judged, total int) {
		line := fmt.Sprintf("Judging edits: %d of %d", judged, total)
		if judged == total {
			line = strings.Repeat(" ", len(line))
		}
		fmt.Fprint(out, line+"\r")
	}
}
