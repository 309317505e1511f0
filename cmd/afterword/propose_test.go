//go:build unix

package main

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"afterword/internal/testing/gittest"
	"afterword/internal/testing/sitetest"
	"afterword/internal/wire"
)

const somePatch = "--- a/docs/page-5.md\n+++ b/docs/page-5.md\n@@ -1 +1 @@\n-old\n+naïve <b>\n"

var proposeStdin = []string{"propose", "--skill", "intros", "--patch", "-"}

// laptop returns a shell in a checkout of a site that also has some files, with a patch on standard input.
func laptop(t *testing.T, files gittest.Files) shell {
	site := sitetest.New(t)
	site.Repo.Commit("Set up", files)
	sh := newShell(t, site.Repo.Dir).with("TRAFFIC=" + site.Export(0, 30))
	sh.stdin = somePatch
	return sh
}

func wantRefusal(t *testing.T, o outcome, cures ...string) {
	t.Helper()
	if wantText(t, o.stderr, cures...); o.code == 0 || o.stdout != "" {
		t.Errorf("got %+v", o)
	}
}

func wantNoDatabase(t *testing.T, sh shell) {
	t.Helper()
	if _, err := os.Stat(filepath.Join(sh.dir, "afterword.db")); err == nil {
		t.Error("a database was made")
	}
}

func TestProposeRefusesADatabaseThatNoPassWillRead(t *testing.T) {
	t.Parallel()
	const config = `sites: [{name: docs, repo: ., traffic: "${TRAFFIC}"}]`
	workflow, err := os.ReadFile("../../docs/deploy/github-actions.yml")
	must(t, err)

	sh := laptop(t, gittest.Files{"afterword.yaml": config, ".github/workflows/afterword.yml": string(workflow)})
	wantRefusal(t, sh.try(proposeStdin...), ".github/workflows/afterword.yml runs the passes", "Skill: NAME")
	wantNoDatabase(t, sh)
	sh.run("backfill") // trying it out here does not change where the passes run
	wantRefusal(t, sh.try(proposeStdin...), "runs the passes")
	wantText(t, connect(sh).call("propose_edit", arguments{"skill": "intros", "patch": somePatch}), "error: ", "runs the passes")
	wantText(t, sh.run(append(proposeStdin, "--db", "afterword.db")...), "Recorded")
	if advice := sh.run("init", "--config", "other.yaml"); strings.Contains(advice, "afterword propose") {
		t.Errorf("init recommends what cannot work:\n%s", advice)
	}

	sh = laptop(t, gittest.Files{"afterword.yaml": config, ".github/workflows/test.yml": "# afterword run is on the server\n"})
	wantRefusal(t, sh.with("TRAFFIC=").try(proposeStdin...), "TRAFFIC", "--api URL")
	below := sh
	below.dir = filepath.Join(sh.dir, "docs")
	wantRefusal(t, below.try(proposeStdin...), "--config", "--api URL")
	wantNoDatabase(t, below)
	wantText(t, sh.run("init", "--config", "other.yaml"), "afterword propose")

	first := sh.try(proposeStdin...)
	wantText(t, first.stdout+first.stderr, "Recorded", "no pass over docs has used")
	sh.run("run")
	if o := sh.with("TRAFFIC=").try(proposeStdin...); o.code != 0 || o.stderr != "" {
		t.Errorf("after a pass: %+v", o)
	}
}

func TestProposeSendsToAWorker(t *testing.T) {
	t.Parallel()
	site, server, _ := winningSite(t)
	appendConfig(t, site, "api_tokens: [{token: "+apiToken+"}]")
	w := server.start("worker")
	defer w.stop()
	address := "http://" + w.await(1, "worker started", "").Listen
	sh := laptop(t, nil)
	propose := append([]string{"propose", "--api", address}, proposeStdin[1:]...)

	wantRefusal(t, sh.try(propose...), "AFTERWORD_API_TOKEN")
	wantRefusal(t, sh.with("AFTERWORD_API_TOKEN=not-"+apiToken).try(propose...), "HTTP 401", "api_tokens")
	sh = sh.with("AFTERWORD_API_TOKEN=" + apiToken)
	wantRefusal(t, sh.try(append(propose, "--site", "dosc")...), "no such site")
	page := listen(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte("{}")) }))
	wantRefusal(t, sh.try(append(propose, "--api", page)...), "check the address")

	wantText(t, sh.run(propose...), "Recorded", "docs/page-5.md")
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(somePatch)
	must(t, err)
	sh.stdin = utf16
	must(t, os.WriteFile(filepath.Join(sh.dir, "afterword.yaml"), []byte("api_url: "+address+"/v1/"), 0o666))
	wantText(t, sh.run(proposeStdin...), "Already had")
	wantText(t, connect(sh).call("propose_edit", arguments{"skill": "links", "patch": somePatch, "thread": "t-1"}), `"repeat":false`, `"thread":"t-1"`)

	wantNoDatabase(t, sh)
	if got := runJSON[[]wire.Proposal](server, "proposals"); len(got) != 2 {
		t.Errorf("the worker has %+v", got)
	}
}
