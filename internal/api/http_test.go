package api_test

import (
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"afterword/internal/api"
	"afterword/internal/config"
	"afterword/internal/query"
	"afterword/internal/site"
	"afterword/internal/store"
	"afterword/internal/testing/sitetest"
	"afterword/internal/wire"
	"afterword/jobs"
)

const (
	admin    = "token-for-every-site"
	docsOnly = "token-for-docs-alone"
	blogOnly = "token-for-blog-alone"
	noSites  = "token-for-no-site-at-all"
)

// A platform has the site "docs", with one measured edit, and the site "blog", which no pass has seen.
type platform struct {
	*sitetest.Site
	t       *testing.T
	mux     *http.ServeMux
	service query.Service
	docs    config.Site
	commit  string
}

func newPlatform(t *testing.T) platform { return newPlatformAt(t, filepath.Join(t.TempDir(), "db")) }

func newPlatformAt(t *testing.T, database string) platform {
	p := platform{Site: sitetest.New(t), t: t, mux: http.NewServeMux()}
	p.commit = p.Edit(90, "Skill: titles", -10, 1, 2, 3)
	p.Export(0, 200)
	c, err := config.Load(p.Config())
	if err != nil {
		t.Fatal(err)
	}
	db, err := store.Open(t.Context(), database, 1)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(db.Close)
	p.docs = c.Sites[0]
	blog := p.docs
	blog.Name, blog.Git.Repo = "blog", sitetest.New(t).Repo.Dir
	p.service = query.Service{
		Loader: site.Loader{DB: db, Clock: func() time.Time { return sitetest.Noon(130) }},
		Configured: func(_ context.Context, name string) (config.Site, error) {
			return config.FindSite([]config.Site{p.docs, blog}, name)
		},
	}
	api.Serve(p.mux, p.service, []config.APIToken{{Token: admin}, {Token: docsOnly, Sites: []string{"docs"}},
		{Token: blogOnly, Sites: []string{"blog"}}, {Token: noSites, Sites: []string{}}}, "1")
	return p
}

func (p platform) pass() {
	runner := jobs.Runner{Loader: p.service.Loader}
	if _, err := runner.Pass(p.t.Context(), p.docs, jobs.Options{}); err != nil {
		p.t.Fatal(err)
	}
}

// call makes a request such as "GET /v1/skills", checks its status, and returns its body.
func (p platform) call(token, request, body string, status int) string {
	p.t.Helper()
	method, target, _ := strings.Cut(request, " ")
	r, w := httptest.NewRequest(method, target, strings.NewReader(body)), httptest.NewRecorder()
	if token != "" {
		r.Header.Set("Authorization", "Bearer "+token)
	}
	if p.mux.ServeHTTP(w, r); w.Code != status {
		p.t.Errorf("%s with %q: got %d, want %d: %s", request, token, w.Code, status, w.Body)
	}
	return w.Body.String()
}

func TestImpactIsWhatTheServiceSays(t *testing.T) {
	p := newPlatform(t)
	p.pass()
	want, err := p.service.Explain(t.Context(), nil, p.commit, 28)
	var got wire.Detail
	if err := json.Unmarshal([]byte(p.call(docsOnly, "GET /v1/impact?window_days=28&sha="+p.commit[:8], "", http.StatusOK)), &got); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want.Public(), got, cmpopts.EquateEmpty()); err != nil || want.Measurement == nil || diff != "" {
		t.Error(err, diff)
	}
	for _, request := range []string{"GET /v1/impact?site=docs", "GET /v1/skills"} {
		if body := p.call(admin, request, "", http.StatusOK); !strings.Contains(body, "titles") {
			t.Errorf("%s: %s", request, body)
		}
	}
}

func TestTheWrongTokenGetsNothing(t *testing.T) {
	p := newPlatform(t)
	p.pass()
	body := `{"site": "docs", "skill": "x", "sha": "abcdef"}`
	var said string
	for token, status := range map[string]int{"": http.StatusUnauthorized, admin + "x": http.StatusUnauthorized,
		blogOnly: http.StatusForbidden, noSites: http.StatusForbidden} {
		said += p.call(token, "GET /v1/impact?site=docs&sha="+p.commit, "", status) + p.call(token, "GET /v1/skills?site=docs", "", status) +
			p.call(token, "POST /v1/edits", body, status) + p.call(token, "POST /v1/proposals", `{"site": "docs"}`, status)
	}
	said += p.call(blogOnly, "GET /v1/impact?sha="+p.commit, "", http.StatusNotFound) + p.call(blogOnly, "GET /v1/impact", "", http.StatusOK) +
		p.call(blogOnly, "GET /v1/skills", "", http.StatusOK) + p.call(noSites, "GET /v1/skills", "", http.StatusForbidden)
	if proposals, _ := p.service.DB.Proposals(t.Context(), "docs"); strings.Contains(said, "titles") || len(proposals) > 0 {
		t.Errorf("%v\n%s", proposals, said)
	}
}

func TestWithNoTokensThereIsNoAPI(t *testing.T) {
	p := platform{t: t, mux: http.NewServeMux()}
	api.Serve(p.mux, query.Service{}, nil, "1")
	p.call("", "GET /v1/skills", "", http.StatusNotFound)
}

func TestAPlatformNamesItsCommitOnce(t *testing.T) {
	p := newPlatform(t)
	commit := p.Edit(100, "Made by the platform", 0, 8)
	body := `{"skill": "intros", "thread": "T9", "sha": "` + commit + `"}`
	if said := p.call(docsOnly, "POST /v1/edits", body, http.StatusOK) + p.call(docsOnly, "POST /v1/edits", body, http.StatusOK); strings.Count(said, `"repeat":true`) != 1 {
		t.Error(said)
	}
	p.pass()
	if d, err := p.service.Explain(t.Context(), nil, commit, 0); err != nil || d.Skill != "intros" || d.Thread != "T9" || !d.Stored {
		t.Errorf("got %+v, %v", d, err)
	}
}

func TestBadRequests(t *testing.T) {
	p := newPlatform(t)
	for body, status := range map[string]int{
		`{"site": "docs", "skill": "x", "patch": "no diff"}`:               http.StatusBadRequest,
		`{"site": "docs", "skil": "x"}`:                                    http.StatusBadRequest,
		`{"site": "shop", "skill": "x", "patch": ""}`:                      http.StatusNotFound,
		`{"site": "docs", "patch": "` + strings.Repeat("x", 40<<20) + `"}`: http.StatusRequestEntityTooLarge,
	} {
		p.call(admin, "POST /v1/proposals", body, status)
	}
	p.call(admin, "GET /v1/impact?site=docs&sha=%25", "", http.StatusBadRequest)
	p.call(admin, "GET /v1/skills?site=shop", "", http.StatusNotFound)
	p.call(admin, "GET /v1/impact?site=docs&sha=abcdef&window_days=10", "", http.StatusBadRequest)
}
