package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"afterword/internal/config"
	"afterword/internal/english"
	"afterword/internal/setup"
)

func (a *app) initCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "init",
		Short:   "Write a config from what the repository shows",
		Example: "  afterword init --traffic export.csv\n  afterword init --repo https://github.com/spack/spack-tutorial",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			file := cmp.Or(a.configFile, config.DefaultFile)
			if _, err := os.Lstat(file); err == nil {
				return fmt.Errorf("%s exists already: edit it, or name another file with --config", file)
			}
			draft, err := a.draft(cmd.Context(), filepath.Dir(file))
			if err != nil {
				return err
			}
			text, err := draft.Text()
			if err != nil {
				return err
			}
			if err := os.WriteFile(file, text, 0o666); err != nil {
				return err
			}
			a.printNextSteps(file, draft)
			return nil
		},
	}
	cmd.Flags().StringVar(&a.configFile, "config", "", "the `file` to write (default "+config.DefaultFile+")")
	cmd.Flags().StringVar(&a.site, "site", "", "the site's `name` (default the repository's)")
	return a.withOneSite(cmd, "")
}

// draft reads the site that the flags describe, with no database of the user's.
func (a *app) draft(ctx context.Context, dir string) (draft setup.Draft, err error) {
	if a.config, err = a.flagConfig(); err != nil {
		return draft, err
	}
	if err := a.openEmpty(ctx); err != nil {
		return draft, err
	}
	return setup.NewDraft(ctx, a.runner.Loader, a.config.Sites[0], dir)
}

func (a *app) printNextSteps(file string, d setup.Draft) {
	s := a.screen
	s.Say("Wrote %s. Found %s, %d published; %s in the catalog; %s with a skill.",
		file, d.Layout, d.Pages, english.Count(d.Skills, "skill"), english.Count(d.Labelled, "commit"))
	if a.traffic == "" {
		s.Say("Set `traffic` in it to your export or analytics service.")
	}
	s.Gap()
	s.Say("Next:")
	var configFlag string
	if a.configFile != "" {
		configFlag = " --config " + shellWord(file)
	}
	s.Code("afterword check"+configFlag+"                    # try each part", "afterword backfill"+configFlag+" --all-commits   # judge past changes")
	for _, route := range setup.Routes(setup.FindWorkflow(filepath.Dir(file), cmp.Or(a.config.Sites[0].Checkout(), "."))) {
		s.Gap()
		s.Say("%s", route.Advice)
		s.Code(route.Lines...)
	}
}
