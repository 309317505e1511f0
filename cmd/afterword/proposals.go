package main

import (
	"github.com/spf13/cobra"

	"afterword/internal/model"
	"afterword/internal/wire"
)

func (a *app) proposalsCommand() *cobra.Command {
	state := choiceFlag[model.ProposalState]{choices: []model.ProposalState{model.ProposalOpen, model.ProposalLanded, model.ProposalExpired}}
	cmd := &cobra.Command{
		Use:     "proposals",
		Short:   "List the proposals and what became of them",
		Example: "  afterword proposals --state open",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			sites, err := a.storedSites(cmd.Context())
			if err != nil {
				return err
			}
			var proposals []model.Proposal
			for _, site := range sites {
				for _, p := range site.Proposals {
					if state.allows(p.State) {
						proposals = append(proposals, p)
					}
				}
			}
			return printList(a, proposals, wire.NewProposal, "No proposals.", a.screen.Proposals)
		},
	}
	cmd.Flags().Var(&state, "state", "only those in this state")
	return a.withAll(cmd)
}
