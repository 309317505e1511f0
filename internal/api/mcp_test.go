package api_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/oauth2"

	"afterword/internal/model"
	"afterword/internal/store"
	"afterword/internal/wire"
)

type arguments = map[string]any

// agent connects over HTTP, and returns a way to call a tool. A failed call's text starts with "error: ".
func (p platform) agent(token string) func(tool string, args arguments) string {
	server := httptest.NewServer(p.mux)
	p.t.Cleanup(server.Close)
	client := oauth2.NewClient(p.t.Context(), oauth2.StaticTokenSource(&oauth2.Token{AccessToken: token}))
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, nil).
		Connect(p.t.Context(), &mcp.StreamableClientTransport{Endpoint: server.URL + "/v1/mcp", HTTPClient: client}, nil)
	if err != nil {
		p.t.Fatal(err)
	}
	p.t.Cleanup(func() { session.Close() })
	return func(tool string, args arguments) string {
		result, err := session.CallTool(p.t.Context(), &mcp.CallToolParams{Name: tool, Arguments: args})
		if err != nil {
			p.t.Fatal(err)
		}
		text := result.Content[0].(*mcp.TextContent).Text
		if result.IsError {
			return "error: " + text
		}
		return text
	}
}

func newFile(lines int) string {
	return fmt.Sprintf("--- /dev/null\n+++ b/docs/new.md\n@@ -0,0 +1,%d @@\n", lines) + strings.Repeat("+A line of a new page.\n", lines)
}

func TestToolsOverHTTPKeepToTheirToken(t *testing.T) {
	p := newPlatform(t)
	p.pass()
	own, other := p.agent(docsOnly), p.agent(blogOnly)
	if said := own("get_page_diff_impact", arguments{"sha": p.commit}); !strings.Contains(said, `"verdict":"improved"`) {
		t.Error(said)
	}
	for _, lines := range []int{1, 10_000} { // a large body waits its turn before it is read
		if said := own("propose_edit", arguments{"skill": "intros", "patch": newFile(lines)}); !strings.Contains(said, `"state":"open"`) {
			t.Error(said)
		}
		if said := other("propose_edit", arguments{"site": "docs", "skill": "x", "patch": newFile(lines)}); !strings.Contains(said, "does not cover") {
			t.Error(said)
		}
	}
	said := other("get_page_diff_impact", arguments{"sha": p.commit}) + other("get_page_diff_impact", arguments{"sha": p.commit, "site": "docs"}) +
		other("get_skill_scorecard", nil) + other("get_skill_scorecard", arguments{"site": "docs"})
	if strings.Contains(said, "titles") || strings.Count(said, "error: ") != 3 {
		t.Error(said)
	}
	p.call(admin+"x", "POST /v1/mcp", "{}", http.StatusUnauthorized)

	p.service.DB.Close()
	if said := own("get_skill_scorecard", nil); said != "error: the worker could not answer; its log says why" {
		t.Error(said)
	}
}

func TestAgentsGetDetailOnlyOnRequest(t *testing.T) {
	p := newPlatform(t)
	e, evidence := manyEdits("docs", 1)[0], model.Evidence{}
	e.Pages = nil
	for i := range 500 {
		page := fmt.Sprint("/reference/page-", i)
		e.Pages, evidence.Pages = append(e.Pages, page), append(evidence.Pages, model.PageEvidence{Page: page, Weight: float64(i)})
	}
	p.save("docs")
	if err := errors.Join(p.service.DB.SaveEdits(t.Context(), []store.Edit{e}), p.service.DB.SaveEvidence(t.Context(), e.Site, e.ID, evidence)); err != nil {
		t.Fatal(err)
	}
	ask := p.agent(docsOnly)
	var brief, whole struct {
		wire.Detail
		Omitted map[string]int
	}
	short := ask("get_page_diff_impact", arguments{"sha": e.ID})
	if err := json.Unmarshal([]byte(short), &brief); err != nil || len(short) > 3000 ||
		brief.Omitted["pages"] != 490 || brief.Evidence.Pages[0].Page != "/reference/page-499" {
		t.Errorf("%v: %s", err, short)
	}
	long := ask("get_page_diff_impact", arguments{"sha": e.ID, "detail": true})
	if err := json.Unmarshal([]byte(long), &whole); err != nil || len(whole.Pages) != 500 || len(whole.Evidence.Pages) != 500 || whole.Omitted != nil {
		t.Errorf("%v: %.500s", err, long)
	}
	t.Logf("%d characters, and %d in detail", len(short), len(long))
}
