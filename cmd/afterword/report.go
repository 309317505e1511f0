package main

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"afterword/internal/report"
	"afterword/internal/store"
)

func (a *app) reportCommand() *cobra.Command {
	var out string
	cmd := &cobra.Command{
		Use:     "report",
		Short:   "Write one self-contained HTML page with charts",
		Example: "  afterword report --out report.html",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, names, err := a.ask(cmd.Context())
			if err != nil {
				return err
			}
			if err := a.writeReport(cmd.Context(), names, out); err != nil || out == "-" {
				return err
			}
			a.screen.Say("Wrote %s.", out)
			return nil
		},
	}
	cmd.Flags().StringVar(&out, "out", "afterword-report.html", "the `file` to write, or - for standard output")
	return a.withSites(a.withNow(cmd))
}

func (a *app) writeReport(ctx context.Context, names []string, file string) error {
	sites, err := a.service().Report(ctx, names)
	if err != nil {
		return err
	}
	var page bytes.Buffer // so that a failure leaves the last report whole
	if err := report.Write(&page, report.Report{Sites: sites, Now: a.runner.Time(time.UTC), ShowFlags: a.showFlags()}); err != nil {
		return err
	}
	if file == "-" {
		_, err = page.WriteTo(a.stdout)
		return err
	}
	return os.WriteFile(file, page.Bytes(), 0o666)
}

// showFlags returns the flags with which `show` answers as this command does.
// Reports are published, so they give away neither a password nor this machine's folders.
func (a *app) showFlags() (flags []string) {
	if a.configFile != "" {
		flags = append(flags, "--config", shellWord(publicPath(a.configFile)))
	}
	switch {
	case a.database == "":
	case store.IsFile(a.database):
		flags = append(flags, "--db", shellWord(publicPath(a.database)))
	default:
		flags = append(flags, "--db", `"$DATABASE_URL"`)
	}
	if !a.now.IsZero() {
		flags = append(flags, "--now", a.now.String())
	}
	return flags
}

// publicPath returns a file's path from the working folder if it is within that, and otherwise only its name.
func publicPath(file string) string {
	here, _ := os.Getwd()                                                                                              // on failure, Rel fails too
	absolute, _ := filepath.Abs(file)                                                                                  // likewise
	if path, err := filepath.Rel(here, absolute); err == nil && filepath.IsLocal(path) && filepath.Dir(here) != here { // everything is within the root
		return filepath.ToSlash(path)
	}
	return filepath.Base(file)
}
