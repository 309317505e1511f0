package main

import (
	"slices"

	"github.com/spf13/cobra"

	"afterword/gitwatch"
	"afterword/internal/model"
	"afterword/internal/terminal"
)

func (a *app) editsCommand() *cobra.Command {
	var skill string
	cmd := &cobra.Command{
		Use:     "edits",
		Short:   "List the edits and their verdicts",
		Example: "  afterword edits\n  afterword edits --skill docs-title-rewriter --json",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			sites, err := a.storedSites(cmd.Context())
			if err != nil {
				return err
			}
			var listed []terminal.Listed
			for _, site := range sites {
				var edits []model.Edit
				for _, e := range site.Edits {
					edits = append(edits, e.Edit)
				}
				listed = append(listed, terminal.List(edits, site.Zone, site.Catalog, site.Language)...)
			}
			listed = slices.DeleteFunc(listed, func(e terminal.Listed) bool { return skill != "" && e.Skill != skill })
			return printList(a, listed, terminal.Listed.Public, "No edits are stored. `afterword run` or `afterword backfill` finds them.", func(edits []terminal.Listed) {
				a.screen.Edits(edits)
				a.screen.Gap()
				a.screen.Tally(edits)
			})
		},
	}
	cmd.Flags().Func("skill", "only the edits of the skill of this `name`", func(name string) (err error) {
		skill, err = gitwatch.SkillName(name)
		return err
	})
	return a.withAll(cmd)
}
