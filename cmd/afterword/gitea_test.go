//go:build unix

package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"afterword/internal/model"
	"afterword/internal/testing/giteatest"
	"afterword/internal/testing/sitetest"
	"afterword/internal/wire"
)

const giteaRepo = "/repos/" + giteatest.User + "/docs"

// A killingProxy stands before a server. It can kill its client once the server has answered, and before the client hears.
type killingProxy struct {
	server http.Handler
	method atomic.Value // of the request to kill at
	client chan *process
}

func newKillingProxy(t *testing.T, gitea *giteatest.Server) *killingProxy {
	target, err := url.Parse(gitea.URL)
	must(t, err)
	p := &killingProxy{client: make(chan *process, 1)}
	p.server = &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(target) }, Transport: gitea.Client.Transport}
	return p
}

func (p *killingProxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if !p.method.CompareAndSwap(r.Method, "") {
		p.server.ServeHTTP(w, r)
		return
	}
	p.server.ServeHTTP(httptest.NewRecorder(), r)
	(<-p.client).signal(syscall.SIGKILL)
	<-r.Context().Done()
}

// killAt runs a command, and kills it at its first request with that method.
func (p *killingProxy) killAt(method string, sh shell, args ...string) {
	sh.t.Helper()
	p.method.Store(method)
	running := sh.start(args...)
	p.client <- running
	if code := running.wait(); code >= 0 {
		sh.t.Fatalf("it made no %s request, and exited with %d:\n%s", method, code, running.log())
	}
}

// squashOnGitea lands new titles on day 90, by pull request 2. Its title refers to issue 1.
func squashOnGitea(t *testing.T, gitea *giteatest.Server, site *sitetest.Site) {
	type fields = map[string]string
	site.Repo.Git("switch", "--create", "titles")
	site.Edit(90, "Retitle", -10, 1, 2, 3)
	gitea.Push(site.Repo, "docs", "titles")
	gitea.API(http.MethodPost, giteaRepo+"/issues", fields{"title": "Titles are long"}, nil)
	gitea.API(http.MethodPost, giteaRepo+"/pulls", fields{"head": "titles", "base": "main", "title": "Retitle for #1 now", "body": "Shorter.\n\nSkill: titles"}, nil)
	eventually(t, "it can be merged", func() bool {
		var pull struct{ Mergeable bool }
		gitea.API(http.MethodGet, giteaRepo+"/pulls/2", nil, &pull)
		return pull.Mergeable
	})
	gitea.At(sitetest.Noon(90))
	gitea.API(http.MethodPost, giteaRepo+"/pulls/2/merge", fields{"Do": "squash"}, nil)
}

type giteaEvent struct {
	ID         int
	Type, Body string
}

// timeline returns an issue's or a pull request's events of one type.
func timeline(gitea *giteatest.Server, number int, kind string) (events []giteaEvent) {
	gitea.API(http.MethodGet, fmt.Sprintf("%s/issues/%d/timeline", giteaRepo, number), nil, &events)
	return slices.DeleteFunc(events, func(e giteaEvent) bool { return e.Type != kind })
}

func TestAPullRequestOnARealGiteaGetsOneCommentThroughKills(t *testing.T) {
	t.Parallel()
	gitea, site := giteatest.Start(t), sitetest.New(t)
	gitea.CreateRepo("docs")
	gitea.Push(site.Repo, "docs", "main")
	eventually(t, "Gitea has taken in the push", func() bool {
		var repo struct{ Empty bool }
		gitea.API(http.MethodGet, giteaRepo, nil, &repo)
		return !repo.Empty
	})
	proxy := newKillingProxy(t, gitea)
	site.Config("repo: "+gitea.HTTPS("docs"), "token: ${TOKEN}", fmt.Sprintf(`notify: [{gitea: {token: "${TOKEN}", api_url: "%s/api/v1"}}]`, listen(t, proxy)))
	sh := newShell(t, site.Dir).with("SSL_CERT_FILE=" + gitea.CertFile)
	runOn := func(day int) []string { site.Export(0, day-1); return []string{"run", "--now", sitetest.Date(day)} }
	theComment := func() giteaEvent {
		t.Helper()
		comments := timeline(gitea, 2, "comment")
		if len(comments) != 1 {
			t.Fatalf("got %+v, want one comment", comments)
		}
		return comments[0]
	}

	site.Export(0, 88)
	wantText(t, sh.with("TOKEN="+gitea.Token("read:repository")).try("check").stdout, "write:issue")
	sh = sh.with("TOKEN=" + gitea.Token("read:repository", "write:issue"))
	wantText(t, sh.run("check", "--send"), "the token can read")
	sh.run(runOn(89)...)

	squashOnGitea(t, gitea, site)
	proxy.killAt(http.MethodGet, sh, runOn(91)...)
	sh.run(runOn(92)...)
	if edits := runJSON[[]wire.Edit](sh, "edits"); len(edits) != 1 || edits[0].Skill != "titles" || edits[0].PullRequest != 2 {
		t.Fatalf("got %+v", edits)
	}
	var squashes []struct{ Commit struct{ Message string } }
	if gitea.API(http.MethodGet, giteaRepo+"/commits", nil, &squashes); strings.Contains(squashes[0].Commit.Message, "Skill") {
		t.Fatal("the squash kept the Skill line, so the description was not needed")
	}

	proxy.killAt(http.MethodPost, sh, runOn(110)...)
	proxy.killAt(http.MethodGet, sh, runOn(111)...)
	sh.run(runOn(112)...)
	first := theComment()
	wantText(t, first.Body, "**titles**", "points better", "#1")
	links := captures(`href="(http[^"]*/(?:commit|issues)/[^"]*)"`, sh.run("report", "--out", "-"))
	if len(links) < 2 || !strings.Contains(first.Body, links[0]) {
		t.Errorf("the report links to %q, and the comment is %q", links, first.Body)
	}

	site.Plant(90, 18, 1, 2, 3)
	proxy.killAt(http.MethodPatch, sh, runOn(113)...)
	sh.run(runOn(114)...)
	corrected := theComment()
	if wantText(t, corrected.Body, "Correction", "points worse"); corrected.ID != first.ID {
		t.Errorf("comment %d was replaced by %d", first.ID, corrected.ID)
	}
	if sent := runJSON[[]wire.FollowUp](sh, "followups", "--state", string(model.Sent)); len(sent) != 2 {
		t.Errorf("got %+v", sent)
	}

	gitea.API(http.MethodPost, giteaRepo+"/issues/2/comments", map[string]string{"body": "This does refer to #1"}, nil)
	if references := timeline(gitea, 1, "comment_ref"); len(references) != 1 {
		t.Errorf("issue 1 is referred to by %d comments, want only the last", len(references))
	}
}
