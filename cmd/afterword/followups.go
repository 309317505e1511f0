package main

import (
	"slices"

	"github.com/spf13/cobra"

	"afterword/internal/model"
	"afterword/internal/wire"
)

func (a *app) followUpsCommand() *cobra.Command {
	state := choiceFlag[model.FollowUpState]{choices: []model.FollowUpState{model.Pending, model.Sent, model.Failed}}
	cmd := &cobra.Command{
		Use:     "followups",
		Short:   "List the follow-ups and how far each has got",
		Example: "  afterword followups --state failed",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			service, sites, err := a.ask(cmd.Context())
			if err != nil {
				return err
			}
			followUps, err := service.FollowUps(cmd.Context(), sites)
			if err != nil {
				return err
			}
			followUps = slices.DeleteFunc(followUps, func(f model.FollowUp) bool { return !state.allows(f.State) })
			return printList(a, followUps, wire.NewFollowUp, "No follow-ups.", a.screen.FollowUps)
		},
	}
	cmd.Flags().Var(&state, "state", "only those in this state")
	return a.withSites(a.withJSON(cmd))
}
