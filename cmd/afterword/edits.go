package main

import (
	"reflect"

	"github.com/spf13/cobra"

	"afterword/internal/model"
	"afterword/internal/query"
	"afterword/internal/sheet"
)

func (a *app) editsCommand() *cobra.Command {
	var filter query.EditFilter
	cmd := &cobra.Command{
		Use:   "edits",
		Short: "List the edits and their verdicts",
		Example: "  afterword edits\n  afterword edits --skill docs-title-rewriter --json\n" +
			"  afterword edits --since 2026-01-01 --verdict improved,worsened --csv",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			service, names, err := a.ask(cmd.Context())
			if err != nil {
				return err
			}
			edits, _, err := service.Edits(cmd.Context(), names, filter, query.Page{})
			if err == nil && a.markdown {
				err = service.SpellPages(cmd.Context(), edits)
			}
			if err != nil {
				return err
			}
			if a.csv || a.markdown {
				return a.printSheet(sheet.Edits(edits, a.screen.Language()))
			}
			none := "No edits are stored. `afterword run` or `afterword backfill` finds them."
			if !reflect.ValueOf(filter).IsZero() {
				none = "No stored edit matches."
			}
			return printList(a, edits, query.Listed.Public, none, func(edits []query.Listed) {
				a.screen.Edits(edits)
				a.screen.Gap()
				a.screen.Tally(edits)
			})
		},
	}
	set := withDays(cmd, &filter.Days).Flags()
	set.StringVar(&filter.Skill, "skill", "", "only the edits of the skill of this `name`")
	set.StringVar(&filter.Page, "page", "", "only edits that touched the page at this `path` or URL")
	set.StringVar(&filter.Thread, "thread", "", "only edits that were proposed in this `thread`")
	set.Func("verdict", "only edits with one of these `verdicts`: improved, worsened, no_change, cannot_tell, waiting", func(list string) error {
		filter.Verdicts = append(filter.Verdicts, model.SplitOutcomes(list)...)
		return nil
	})
	return a.withSheets(cmd)
}

// withDays adds the flags that bound the landing days.
func withDays(cmd *cobra.Command, days *model.Days) *cobra.Command {
	cmd.Flags().Var((*dayFlag)(&days.Since), "since", "only edits that landed on or after this day")
	cmd.Flags().Var((*dayFlag)(&days.Until), "until", "only edits that landed on or before this day")
	return cmd
}
