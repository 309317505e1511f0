package main

import (
	"github.com/spf13/cobra"

	"afterword/internal/model"
	"afterword/internal/query"
	"afterword/internal/wire"
)

func (a *app) proposalsCommand() *cobra.Command {
	state := choiceFlag[model.ProposalState]{choices: model.ProposalStates}
	cmd := &cobra.Command{
		Use:     "proposals",
		Short:   "List the proposals and what became of them",
		Example: "  afterword proposals --state open",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			service, names, err := a.ask(cmd.Context())
			if err != nil {
				return err
			}
			proposals, _, err := service.Proposals(cmd.Context(), names, query.ProposalFilter{State: state.value}, query.Page{})
			if err != nil {
				return err
			}
			return printList(a, proposals, wire.NewProposal, "No proposals.", a.screen.Proposals)
		},
	}
	cmd.Flags().Var(&state, "state", "only those in this state")
	return a.withAll(cmd)
}
