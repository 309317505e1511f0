package api

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"afterword/internal/query"
)

// NewMCP returns a server with the tools for agents. They cover the given sites or, given nil, all.
// Proposals go to recorder or, given nil, to the service's database.
func NewMCP(service query.Service, sites []string, recorder Recorder, version string) *mcp.Server {
	c := caller{service, sites, recorder}
	server := mcp.NewServer(&mcp.Implementation{Name: "afterword", Version: version}, nil)
	addTool(server, c.impact, &mcp.Tool{
		Name: "get_page_diff_impact",
		Description: "Says what a commit did to the bounce rate of the pages that it changed, against untouched pages. " +
			"Effects are percentage points. Report cannot_tell and waiting as they are, with their explanation: " +
			"the raw counts in the evidence are no substitute for a verdict, and neither is a result marked exploratory. " +
			"Call a win or a regression only possible if its confidence is under 0.8, and never call an inconclusive result no change.",
		Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true},
	})
	addTool(server, c.propose, &mcp.Tool{
		Name: "propose_edit",
		Description: "Records a skill's patch to the docs, so that it is followed to the commit that lands it. " +
			"Do not promise a measurement: many pages have too few visits for one.",
		Annotations: &mcp.ToolAnnotations{IdempotentHint: true, DestructiveHint: new(false)},
	})
	addTool(server, c.scorecard, &mcp.Tool{
		Name:        "get_skill_scorecard",
		Description: "Gives each skill's mean effect on bounce rate, with its range, that of other people's changes, and the count of each verdict.",
		Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true},
	})
	return server
}

// addTool declares no output schema, since the one inferred from our types would not match their JSON.
func addTool[Request, Reply any](server *mcp.Server, operation func(context.Context, Request) (Reply, error), tool *mcp.Tool) {
	mcp.AddTool(server, tool, func(ctx context.Context, _ *mcp.CallToolRequest, request Request) (*mcp.CallToolResult, any, error) {
		reply, err := operation(ctx, request)
		return nil, reply, err
	})
}
