package main

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"afterword/internal/api"
)

func (a *app) mcpCommand() *cobra.Command {
	return a.withAPI(a.withSites(a.withNow(&cobra.Command{
		Use:     "mcp",
		Short:   "Serve the tools for agents on standard input and output",
		Long:    "Serves get_page_diff_impact, propose_edit and get_skill_scorecard over the Model Context Protocol.",
		Example: "  afterword mcp --config /path/to/afterword.yaml",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx := cmd.Context()
			sites, record, err := a.openForAgent(ctx)
			if err != nil {
				return err
			}
			if err := api.NewMCP(a.service(), sites, record, buildVersion()).Run(ctx, &mcp.StdioTransport{}); ctx.Err() == nil {
				return err
			}
			return nil
		},
	})))
}

// openForAgent opens the database, and says which sites the tools cover and where their proposals go.
func (a *app) openForAgent(ctx context.Context) (sites []string, record api.Recorder, err error) {
	if a.config, err = a.loadConfig(); err != nil {
		return nil, nil, err
	}
	worker, err := a.worker()
	if err != nil {
		return nil, nil, err
	}
	if worker != nil {
		if a.site != "" { // only the worker can tell whether there is such a site
			sites = []string{a.site}
		}
		return sites, a.sendTo(worker), a.openDatabase(ctx, reading)
	}
	if err := a.openDatabase(ctx, writing); err != nil {
		return nil, nil, err
	}
	sites, err = a.chosen(ctx)
	return sites, a.recordHere, err
}
