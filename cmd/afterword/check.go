package main

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"afterword/internal/setup"
)

func (a *app) checkCommand() *cobra.Command {
	var checker setup.Checker
	cmd := &cobra.Command{
		Use:   "check",
		Short: "Try each part of the config",
		Long: `Opens the database, reads each site's repository, catalogs and traffic, and says what share of the visits
map to pages. It stores nothing. Each failure comes with its cure.`,
		Example: "  afterword check\n  afterword check --site docs --send",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			ctx := cmd.Context()
			if err := a.open(ctx, reading); err != nil {
				return err
			}
			checker.Sites = a.runner.Loader
			sites, listing := a.sites(ctx)
			if len(sites) == 0 && listing != nil {
				return listing
			}
			var findings []setup.Finding
			for _, site := range sites {
				findings = append(findings, checker.Check(ctx, site)...)
			}
			err = errors.Join(listing, printList(a, findings, asItIs, "The sites query has no rows.", a.printFindings))
			if err == nil && slices.ContainsFunc(findings, func(f setup.Finding) bool { return !f.OK }) {
				return errReported
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&checker.Send, "send", false, "post a test message to each destination")
	return a.withAll(cmd)
}

func (a *app) printFindings(findings []setup.Finding) {
	for i, f := range findings {
		if i == 0 || f.Site != findings[i-1].Site {
			a.screen.Say("Site %s", f.Site)
		}
		a.screen.Finding(f.OK, f.Part, f.Detail)
	}
}
