package main

import (
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"afterword/internal/demo"
	"afterword/jobs"
)

func (a *app) demoCommand() *cobra.Command {
	return a.withJSON(&cobra.Command{
		Use:   "demo [DIR]",
		Short: "Run the real pass on a small simulated site",
		Long: `Writes a repository, a traffic file and a config into DIR, or into a new temporary folder,
runs the pass on them, and writes the report.`,
		Example: "  afterword demo\n  afterword demo afterword-demo",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			ctx := cmd.Context()
			dir, err := demoFolder(args)
			if err != nil {
				return err
			}
			if a.configFile, err = demo.Write(dir, a.clock()); err != nil {
				return err
			}
			a.database = filepath.Join(dir, "afterword.db") // never the one that the environment names
			if err := a.open(ctx, writing); err != nil {
				return err
			}
			if !a.json {
				a.screen.Say("This site and its traffic are simulated. The verdicts come from the real pass.")
				a.screen.Gap()
			}
			if err := a.pass(ctx, jobs.Options{List: true}); err != nil {
				return err
			}
			report := filepath.Join(dir, "report.html")
			if err := a.writeReport(ctx, nil, report); err != nil || a.json {
				return err
			}
			a.screen.Gap()
			a.screen.Say("Look around the demo:")
			a.screen.Code("afterword skills --config "+shellWord(a.configFile), report)
			a.screen.Gap()
			a.screen.Say("To run on your own site, from its repository, with an export of its traffic:")
			a.screen.Code("afterword backfill --all-commits --repo . --traffic traffic.csv")
			return nil
		},
	})
}

func demoFolder(args []string) (string, error) {
	if len(args) > 0 {
		return args[0], nil
	}
	return os.MkdirTemp("", "afterword-demo-")
}
