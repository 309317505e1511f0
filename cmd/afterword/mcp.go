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
		Long:    "Serves the tools that plan, preview and propose an edit, and that read verdicts and the scorecard, over the Model Context Protocol.",
		Example: "  afterword mcp --config /path/to/afterword.yaml",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx := cmd.Context()
			sites, record, planner, err := a.openForAgent(ctx)
			if err != nil {
				return err
			}
			if err := api.NewMCP(a.service(), sites, record, planner, buildVersion()).Run(ctx, &mcp.StdioTransport{}); ctx.Err() == nil {
				return err
			}
			return nil
		},
	})))
}

// openForAgent opens the database, and says which sites the tools cover and where their proposals and plans go.
func (a *app) openForAgent(ctx context.Context) (sites []string, record api.Recorder, planner api.Planner, err error) {
	if a.config, err = a.loadConfig(); err != nil {
		return nil, nil, nil, err
	}
	worker, err := a.worker()
	if err != nil {
		return nil, nil, nil, err
	}
	if worker != nil {
		if a.site != "" { // only the worker can tell whether there is such a site
			sites = []string{a.site}
		}
		return sites, a.sendTo(worker), worker, a.openDatabase(ctx, reading)
	}
	if err := a.openDatabase(ctx, writing); err != nil {
		return nil, nil, nil, err
	}
	sites, err = a.chosen(ctx)
	return sites, a.recordHere, a.localPlanner(), err
}
