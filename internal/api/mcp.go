package api

import (
	"context"
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"afterword/internal/config"
	"afterword/internal/query"
)

// toolSchemas spares working them out again for each request over HTTP.
var toolSchemas = mcp.NewSchemaCache()

// NewMCP returns a server with the tools for agents. They cover the given sites or, given nil, all.
// Proposals go to recorder and plans to planner or, given nil, to the service's database.
func NewMCP(service query.Service, sites []string, recorder Recorder, planner Planner, version string) *mcp.Server {
	return newMCP(caller{service, sites, recorder, planner}, version, func(ctx context.Context, _ toolCall, work work) error { return work(ctx) })
}

// A toolCall is what decides when a call of a tool has its turn.
type toolCall struct {
	upload bool
	site   string
}

// newMCP returns a server that makes each call of a tool through run.
func newMCP(c caller, version string, run func(context.Context, toolCall, work) error) *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "afterword", Version: version},
		&mcp.ServerOptions{SchemaCache: toolSchemas, Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}}})
	addTool(server, run, c.briefImpact, &mcp.Tool{
		Name: "get_page_diff_impact",
		Description: "Says what a commit did to the pages that it changed, against untouched pages, by bounce rate or the metric that the reply names. " +
			"Effects are in the reply's unit. Report cannot_tell and waiting as they are, with their explanation: " +
			"the raw counts in the evidence are no substitute for a verdict, and neither is a result marked exploratory. " +
			"Call a win or a regression only possible if its confidence is under 0.8, and never call an inconclusive result no change. " +
			"Long lists are cut unless you ask for detail; omitted says by how many items.",
		Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true},
	})
	addTool(server, run, c.propose, &mcp.Tool{
		Name: "propose_edit",
		Description: "Records a skill's patch to the docs, so that it is followed to the commit that lands it. " +
			"Do not promise a measurement: many pages have too few visits for one.",
		Annotations: &mcp.ToolAnnotations{IdempotentHint: true, DestructiveHint: new(false)},
	})
	addTool(server, run, c.scorecard, &mcp.Tool{
		Name:        "get_skill_scorecard",
		Description: "Gives each skill's mean effect on its metric, with its range, that of other people's changes, and the count of each verdict.",
		Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true},
	})
	addTool(server, run, c.plan, &mcp.Tool{
		Name: "plan_edit",
		Description: "Before an edit, says which pages to change: those with most to gain, and enough of them to show an effect. " +
			"With hold_out, change every page in edit as one pull request, and none in hold_out. margin is half the verdict's range.",
		Annotations: &mcp.ToolAnnotations{IdempotentHint: true, DestructiveHint: new(false)},
	})
	addTool(server, run, c.preview, &mcp.Tool{
		Name: "preview_edit",
		Description: "Says whether a patch that has not landed could be measured, how precisely and how soon. " +
			"Take the pages in held_out out of the patch, and tell the user of the edits in disturbs. It is a forecast, not a promise.",
		Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true},
	})
	addTool(server, run, c.cancelPlan, &mcp.Tool{
		Name:        "cancel_plan",
		Description: "Frees the pages of a hold-out whose edit will not land. Never cancel one just to draw again.",
		Annotations: &mcp.ToolAnnotations{IdempotentHint: true},
	})
	return server
}

// addTool declares no output schema, since the one inferred from our types would not match their JSON.
func addTool[Request interface{ site() string }, Reply any](
	server *mcp.Server, run func(context.Context, toolCall, work) error, operation func(context.Context, Request) (Reply, error), tool *mcp.Tool,
) {
	mcp.AddTool(server, tool, func(ctx context.Context, _ *mcp.CallToolRequest, request Request) (*mcp.CallToolResult, any, error) {
		var reply Reply
		err := run(ctx, toolCall{!tool.Annotations.ReadOnlyHint, request.site()}, func(ctx context.Context) (err error) {
			reply, err = operation(ctx, request)
			return err
		})
		return nil, reply, err
	})
}

// smallBody is the most that is read of a request that has not had its turn.
const smallBody = 64 << 10

// serveMCP answers one request of MCP's Streamable HTTP. It keeps no sessions, so any worker can answer the next.
// A tool's call waits its turn like any other, but a large body has to wait, as an upload, before it is even read.
func (s server) serveMCP(w http.ResponseWriter, r *http.Request, token config.APIToken) error {
	large := r.ContentLength < 0 || r.ContentLength > smallBody
	tools := newMCP(caller{Service: s.service, sites: token.Sites}, s.version, func(ctx context.Context, call toolCall, work work) error {
		if call.upload && large { // it has its turn already
			return s.public(r, work(ctx))
		}
		return s.public(r, s.inTurn(ctx, token, call.upload, call.site, work))
	})
	handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return tools }, &mcp.StreamableHTTPOptions{
		Stateless: true, JSONResponse: true, MaxRequestBodyBytes: maxBody, PropagateRequestCancellation: true,
		// That protection refuses a TLS proxy on the same machine. A page that rebinds DNS still has no token.
		DisableLocalhostProtection: true,
	})
	answer := func(ctx context.Context) error {
		handler.ServeHTTP(w, r.WithContext(ctx))
		return nil
	}
	if large {
		return s.inTurn(r.Context(), token, true, "", answer)
	}
	return answer(r.Context())
}
