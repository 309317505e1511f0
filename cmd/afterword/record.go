package main

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"afterword/internal/api"
	"afterword/internal/model"
	"afterword/internal/proposal"
)

func (f *flags) withAPI(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().StringVar(&f.apiURL, "api", "", "use the worker at this `URL`, with the token in AFTERWORD_API_TOKEN")
	cmd.MarkFlagsMutuallyExclusive("api", "db")
	return cmd
}

// worker returns the worker that proposals and plans go to, or nil if they are stored here.
func (a *app) worker() (*api.Client, error) {
	address := cmp.Or(model.Secret(a.apiURL), a.config.APIURL)
	if address == "" || a.database != "" {
		return nil, nil
	}
	client, err := api.NewClient(address, a.config.APIToken)
	if err != nil {
		return nil, usageError{err}
	}
	return client, nil
}

// sendTo returns a recorder that sends to a worker. That may have many sites, so the config's only one is named.
func (a *app) sendTo(worker *api.Client) api.Recorder {
	return func(ctx context.Context, p model.Proposal) (api.Receipt, error) {
		p.Site = cmp.Or(p.Site, a.siteAsked())
		return worker.Propose(ctx, p)
	}
}

// recordHere stores a proposal in the open database, if a pass will read that.
func (a *app) recordHere(ctx context.Context, p model.Proposal) (api.Receipt, error) {
	site, warning, err := a.admit(ctx, p.Site, aProposal)
	if err != nil {
		return api.Receipt{}, err
	}
	p.Site = site.Name
	stored, added, err := proposal.Record(ctx, a.runner.Loader, p)
	if err != nil {
		return api.Receipt{}, err
	}
	receipt := api.NewReceipt(ctx, a.service(), stored, added, p.Patch)
	receipt.Warning = warning
	return receipt, nil
}
