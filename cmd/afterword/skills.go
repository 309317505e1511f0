package main

import (
	"github.com/spf13/cobra"

	"afterword/internal/query"
	"afterword/internal/wire"
)

func (a *app) skillsCommand() *cobra.Command {
	return a.withAll(&cobra.Command{
		Use:   "skills",
		Short: "Show the scorecard by skill",
		Long: `Pools each skill's finished edits, those too thin to judge alone among them, over all sites
or the one that --site names. Effects are in percentage points.`,
		Example: "  afterword skills\n  afterword skills --site docs --json",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			sites, err := a.storedSites(cmd.Context())
			if err != nil {
				return err
			}
			return printList(a, query.Scores(sites...), wire.NewScore, "No skill has an edit or a proposal yet.", a.screen.Scores)
		},
	})
}
