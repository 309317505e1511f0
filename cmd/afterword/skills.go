package main

import (
	"github.com/spf13/cobra"

	"afterword/internal/sheet"
	"afterword/internal/wire"
)

func (a *app) skillsCommand() *cobra.Command {
	return a.withSheets(&cobra.Command{
		Use:   "skills",
		Short: "Show the scorecard by skill",
		Long: `Gives the mean effect of each skill's material edits, those too thin to judge alone among them, over all
sites or the one that --site names, beside that of other people's changes.`,
		Example: "  afterword skills\n  afterword skills --site docs --json",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			service, names, err := a.ask(cmd.Context())
			if err != nil {
				return err
			}
			scores, err := service.Scorecard(cmd.Context(), names)
			if err != nil {
				return err
			}
			if a.csv || a.markdown {
				return a.printSheet(sheet.Scores(scores, a.screen.Language()))
			}
			return printList(a, scores, wire.NewScore, "No skill has an edit or a proposal yet.", a.screen.Scores)
		},
	})
}
