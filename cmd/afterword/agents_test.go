package main

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"afterword/internal/testing/sitetest"
	"afterword/internal/wire"
)

type arguments = map[string]any

type agent struct {
	t *testing.T
	*mcp.ClientSession
}

func connect(sh shell) agent {
	client := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, nil)
	session, err := client.Connect(sh.t.Context(), &mcp.CommandTransport{Command: sh.command("mcp")}, nil)
	if err != nil {
		sh.t.Fatal(err)
	}
	sh.t.Cleanup(func() { session.Close() })
	return agent{sh.t, session}
}

// call returns a tool's text, which starts with "error: " if the tool failed.
func (a agent) call(tool string, args arguments) string {
	a.t.Helper()
	result, err := a.CallTool(a.t.Context(), &mcp.CallToolParams{Name: tool, Arguments: args})
	if err != nil {
		a.t.Fatal(err)
	}
	text := result.Content[0].(*mcp.TextContent).Text
	if result.IsError {
		return "error: " + text
	}
	return text
}

func TestTheToolsAgreeWithTheCommandLine(t *testing.T) {
	t.Parallel()
	site, sh, commit := winningSite(t)
	sh.run("run", "--now", sitetest.Date(140))
	a := connect(sh)

	var names []string
	for tool, err := range a.Tools(t.Context(), nil) {
		if err != nil {
			t.Fatal(err)
		}
		names = append(names, tool.Name)
	}
	wantText(t, strings.Join(names, " "), "get_page_diff_impact", "get_skill_scorecard", "propose_edit")

	wantText(t, a.call("get_page_diff_impact", nil), commit)
	wantText(t, a.call("get_page_diff_impact", arguments{"sha": "abcdef"}), "error: ", "not found")
	diff := cmp.Diff(runJSON[wire.Detail](sh, "show", commit), decode[wire.Detail](t, a.call("get_page_diff_impact", arguments{"sha": commit[:7]}))) +
		cmp.Diff(runJSON[wire.Detail](sh, "show", commit, "--window", "42"),
			decode[wire.Detail](t, a.call("get_page_diff_impact", arguments{"sha": commit, "window_days": 42, "site": "docs"}))) +
		cmp.Diff(runJSON[[]wire.Score](sh, "skills"), decode[struct{ Skills []wire.Score }](t, a.call("get_skill_scorecard", nil)).Skills)
	if diff != "" {
		t.Error(diff)
	}

	// A commit that no pass has seen is answered too, and nothing is stored.
	unseen := site.Edit(150, "Skill: intros", 0, 8)
	if d := decode[wire.Detail](t, a.call("get_page_diff_impact", arguments{"sha": unseen})); d.Stored || !d.Outcome.Measured() {
		t.Errorf("got %+v", d)
	}
	if edits := runJSON[[]wire.Edit](sh, "edits"); len(edits) != 1 || len(site.Hook.Posts()) > 0 {
		t.Errorf("asking stored or posted something: %+v", edits)
	}

	site.Repo.Write(site.Retitled(7))
	proposed := decode[wire.Proposal](t, a.call("propose_edit", arguments{"skill": "intros", "patch": site.Repo.Git("diff") + "\n"}))
	wantText(t, sh.run("proposals", "--state", "open"), proposed.ID, "docs/page-7.md")
}
