//go:build unix

package main

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"go.yaml.in/yaml/v3"

	"afterword/internal/testing/gittest"
	"afterword/internal/testing/sitetest"
)

// A workflowStep is the part of a GitHub Actions step that the example uses.
type workflowStep struct {
	Name, ID, If, Run string
	Env               map[string]string
}

// An actionsRunner runs the example workflow's commands, with a git server on loopback in GitHub's place.
type actionsRunner struct {
	t         *testing.T
	steps     []workflowStep
	origin    *gittest.Repo
	server    string
	workspace string
	temp      string
	values    map[string]string // of the workflow's expressions
	private   bool              // the repository
	readOnly  atomic.Bool
}

func newActionsRunner(t *testing.T, origin *gittest.Repo, file, job string) *actionsRunner {
	text, err := os.ReadFile("../../docs/deploy/" + file)
	must(t, err)
	var workflow struct {
		Jobs map[string]struct{ Steps []workflowStep }
	}
	must(t, yaml.Unmarshal(text, &workflow))
	r := &actionsRunner{t: t, steps: workflow.Jobs[job].Steps, origin: origin, workspace: t.TempDir(), temp: t.TempDir(),
		values: map[string]string{"${{ github.token }}": "job-token", "${{ secrets.AFTERWORD_STATE_KEY }}": "the key"}}
	origin.Git("config", "http.receivepack", "true")
	git := gitHost(t, origin)
	r.server = listen(t, http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		switch _, token, _ := request.BasicAuth(); {
		case token != "job-token":
			w.Header().Set("WWW-Authenticate", "Basic")
			w.WriteHeader(http.StatusUnauthorized)
		case r.readOnly.Load() && strings.Contains(request.RequestURI, "receive-pack"):
			w.WriteHeader(http.StatusForbidden)
		default:
			git.ServeHTTP(w, request)
		}
	}))
	r.checkOut()
	return r
}

// checkOut does the work of actions/checkout, in an empty workspace.
func (r *actionsRunner) checkOut() {
	must(r.t, os.RemoveAll(r.workspace))
	r.origin.Git("clone", "--quiet", r.origin.Dir, filepath.Join(r.workspace, "site"))
	source, err := filepath.Abs("../..")
	must(r.t, err)
	must(r.t, os.Symlink(source, filepath.Join(r.workspace, "source")))
}

// wantJob runs the job, checks which step failed ("" for none), and leaves nothing on the runner.
func (r *actionsRunner) wantJob(failure string) {
	r.t.Helper()
	var failed, log string
	succeeded := map[string]bool{}
	for _, step := range r.steps {
		due := failed == ""
		if step.If != "" {
			due = r.holds(step.If, succeeded)
		}
		if step.Run == "" || !due {
			continue
		}
		out, err := r.command(step).CombinedOutput()
		if succeeded[step.ID], log = err == nil, log+string(out); err != nil {
			failed += step.Name
		}
	}
	if failed != failure {
		r.t.Fatalf("want a failure of %q; got one of %q:\n%s", failure, failed, log)
	}
	r.checkOut()
}

// holds evaluates a step's condition, which must be made of the terms that it knows, joined by &&.
func (r *actionsRunner) holds(condition string, succeeded map[string]bool) bool {
	terms := map[string]bool{
		"always()":                          true,
		"steps.state.outcome == 'success'":  succeeded["state"],
		"steps.report.outcome == 'success'": succeeded["report"],
		"vars.AFTERWORD_REPORT_REPOSITORY":  r.values["${{ vars.AFTERWORD_REPORT_REPOSITORY }}"] != "",
		"(github.event.repository.private || vars.AFTERWORD_PUBLIC == 'true')": r.private,
	}
	all := true
	for term := range strings.SplitSeq(condition, " && ") {
		value, known := terms[term]
		if !known {
			r.t.Fatalf("this test cannot evaluate %q", term)
		}
		all = all && value
	}
	return all
}

func (r *actionsRunner) summaryFile() string { return filepath.Join(r.temp, "summary.md") }

func (r *actionsRunner) command(step workflowStep) *exec.Cmd {
	cmd := exec.CommandContext(r.t.Context(), "bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step.Run)
	cmd.Dir = r.workspace
	cmd.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "GIT_TERMINAL_PROMPT=0",
		"RUNNER_TEMP="+r.temp, "GITHUB_SERVER_URL="+r.server, "GITHUB_REPOSITORY=docs", "GITHUB_STEP_SUMMARY="+r.summaryFile())
	for name, expression := range step.Env {
		cmd.Env = append(cmd.Env, name+"="+r.values[expression])
	}
	return cmd
}

func TestTheActionsExampleKeepsItsStateWithNoCache(t *testing.T) {
	t.Parallel()
	site, sh, _ := winningSite(t)
	site.Repo.Commit("Add afterword", gittest.Files{"afterword.yaml": fmt.Sprintf(
		`sites: [{name: docs, repo: ., traffic: %q, notify: [{webhook: {url: "${SLACK_WEBHOOK}", secret: %q}}]}]`,
		filepath.Join(site.Dir, "traffic.csv"), sitetest.Secret)})
	r := newActionsRunner(t, site.Repo, "github-actions.yml", "pass")
	r.values["${{ secrets.SLACK_WEBHOOK }}"] = site.Hook.URL

	// The job reads the real clock, by which the edit would be history. So it starts from an earlier pass's database.
	sh.dir = r.workspace
	sh.with("SLACK_WEBHOOK="+site.Hook.URL).run("run", "--config", "site/afterword.yaml", "--db", "state/afterword.db", "--now", sitetest.Date(89))
	site.Hook.Answer(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) })
	r.wantJob("Run a pass")
	site.Hook.Answer(nil)

	saved := site.Repo.Git("rev-parse", "refs/afterword/state")
	for _, key := range []string{"", "another key"} {
		r.values["${{ secrets.AFTERWORD_STATE_KEY }}"] = key
		r.wantJob("Restore the state")
	}
	r.values["${{ secrets.AFTERWORD_STATE_KEY }}"] = "the key"
	r.readOnly.Store(true)
	r.wantJob("Restore the state")
	r.readOnly.Store(false)
	if site.Repo.Git("rev-parse", "refs/afterword/state") != saved || len(site.Hook.Posts()) != 1 {
		t.Error("a job that could not keep the state changed it, or posted")
	}

	r.values["${{ vars.AFTERWORD_REPORT_REPOSITORY }}"], r.values["${{ secrets.AFTERWORD_REPORT_TOKEN || github.token }}"] = "docs", "job-token"
	r.wantJob("")
	if _, err := os.Stat(r.summaryFile()); err == nil || site.Repo.Git("branch", "--list", "afterword-report") != "" {
		t.Error("a public repository showed its results unasked")
	}
	r.private = true
	r.wantJob("")
	summary, err := os.ReadFile(r.summaryFile())
	must(t, err)
	wantText(t, string(summary), "| `titles` |", "| Edit |")
	wantText(t, site.Repo.Git("show", "afterword-report:index.html"), `id="edit-`+site.Hook.Posts()[0].Data.ID)
	if posts := site.Hook.Posts(); len(posts) != 2 || posts[0].ID != posts[1].ID {
		t.Errorf("want one failed attempt and one success; got %+v", posts)
	}
	if commits := site.Repo.Git("rev-list", "--count", "refs/afterword/state"); commits != "1\n" {
		t.Errorf("the state has %s commits", commits)
	}
	if state := site.Repo.Git("show", "refs/afterword/state:part-aa"); !strings.HasPrefix(state, "Salted__") {
		t.Errorf("the state is not encrypted: it starts with %.16q", state)
	}
}
