//go:build unix

package main

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"afterword/internal/api"
	"afterword/internal/model"
	"afterword/internal/testing/gittest"
	"afterword/internal/testing/sitetest"
	"afterword/internal/wire"
)

func pageNumbers(t *testing.T, urls []string) []int {
	pages := make([]int, len(urls))
	for i, url := range urls {
		if _, err := fmt.Sscanf(url, "/page-%d", &pages[i]); err != nil {
			t.Fatal(err)
		}
	}
	return pages
}

// exportThroughYesterday writes a site's first 80 days as its latest, for commands that read the real clock.
func exportThroughYesterday(t *testing.T, site *sitetest.Site) string {
	const days = 80
	recent := site.Traffic.Copy(sitetest.Start, sitetest.Start+days-1, 0)
	recent.Start = model.DayOf(time.Now(), time.UTC) - days
	var text strings.Builder
	must(t, recent.WriteCSV(&text))
	return site.Write("traffic.csv", text.String())
}

func TestFromAPlanToARandomisedVerdict(t *testing.T) {
	t.Parallel()
	sitetest.EachDatabase(t, func(t *testing.T, database string) {
		site := sitetest.New(t)
		site.Export(0, 89)
		site.Config()
		sh := newShell(t, site.Dir)
		on := func(day int, args ...string) []string {
			return append(args, "--db", database, "--now", sitetest.Date(day))
		}
		sh.run(on(90, "run")...)
		wantRefusal(t, sh.try(on(80, "plan", "--skill", "titles", "--hold-out")...), "before the site's last pass")
		plan := runJSON[wire.Plan](sh, on(90, "plan", "--skill", "titles", "--hold-out")...)
		if plan.ID == "" || len(plan.Edit) != 5 || len(plan.HoldOut) != 5 || !plan.Enough || plan.WindowDays != 14 {
			t.Fatalf("got %+v", plan)
		}
		wantText(t, sh.run(on(91, "plan", "--skill", "titles", "--hold-out")...), plan.ID+" on docs still awaits", plan.HoldOut[4])
		toEdit, held := pageNumbers(t, plan.Edit), pageNumbers(t, plan.HoldOut)

		site.Repo.Git("checkout", "-qb", "titles")
		site.Repo.At(sitetest.Noon(90)).Commit("Retitle", site.Retitled(toEdit...))
		preview := runJSON[wire.Preview](sh, on(91, "preview", "titles")...)
		if !preview.Randomised || preview.Skill != "titles" || !preview.Measurable || len(preview.Pages) != 5 {
			t.Errorf("got %+v", preview)
		}
		sh.stdin = site.Repo.Git("diff", "main")
		if diff := cmp.Diff(&preview, runJSON[api.Receipt](sh, on(91, "propose", "--skill", "titles", "--patch", "-")...).Preview); diff != "" {
			t.Errorf("the receipt differs:\n%s", diff)
		}
		site.Repo.Write(site.Retitled(held[0]))
		wantText(t, sh.run(on(91, "preview", "--markdown")...), "does not follow plan "+plan.ID, "- `"+plan.HoldOut[0]+"`")
		site.Repo.Git("checkout", "-qf", "main")
		site.Repo.At(sitetest.Noon(91)).Merge("titles", "Merge")
		site.Plant(91, -5, slices.Concat(toEdit, held)...)
		site.Plant(91, -9, toEdit...)
		site.Export(0, 95)

		edit := runJSON[[]wire.Edit](sh, on(96, "run")...)[0]
		sh.run(on(96, "plan", "--cancel", plan.ID)...) // too late to change how it is judged
		named := append([]string{"plan", "--skill", "intros", "--page"}, slices.Concat(plan.Edit, plan.HoldOut)...)
		if p := runJSON[wire.Plan](sh, on(96, named...)...); len(p.Edit) != 0 || len(p.Skipped) != 10 {
			t.Errorf("while the edit waits: %+v", p)
		}
		site.Repo.Write(site.Retitled(toEdit[0]))
		if p := runJSON[wire.Preview](sh, on(96, "preview")...); !slices.Equal(p.Disturbs, []string{edit.ID}) {
			t.Errorf("got %+v", p)
		}

		site.Export(0, 119)
		edit = runJSON[[]wire.Edit](sh, on(120, "run")...)[0]
		// The program draws its own seed, which moves the effect by a point or two. Against the whole site it would be 14.
		if !edit.Randomised || edit.Plan != plan.ID || math.Abs(edit.Effect+9) > 3.5 || len(edit.NextPages) != 5 || !slices.Contains(edit.NextPages, plan.HoldOut[0]) {
			t.Errorf("got %+v, %+v", edit, edit.Measurement)
		}
		wantText(t, sh.run(on(120, "show", edit.ID)...), "on like pages held out at random", plan.ID)
		if p := runJSON[wire.Plan](sh, on(120, named...)...); len(p.Edit) != 10 {
			t.Errorf("after the verdict: %+v", p)
		}
	})
}

func TestPlanningToolsAgreeWithTheCommandLine(t *testing.T) {
	t.Parallel()
	site, sh, _ := winningSite(t)
	exportThroughYesterday(t, site)
	wantText(t, sh.run("plan", "--skill", "intros"), "have intros edit", "four times in five")
	wantText(t, sh.run("preview"), "touches no published page")
	wantNoDatabase(t, sh)
	wantRefusal(t, sh.try("plan", "--skill", "intros", "--effect", "-3"), "above 0")
	wantRefusal(t, sh.try("preview", "no-such-branch"), "no branch")

	a := connect(sh)
	site.Repo.Write(site.Retitled(7))
	diff := cmp.Diff(runJSON[wire.Plan](sh, "plan", "--skill", "intros", "--effect", "3"),
		decode[wire.Plan](t, a.call("plan_edit", arguments{"skill": "intros", "effect": 3}))) +
		cmp.Diff(runJSON[wire.Preview](sh, "preview"), decode[wire.Preview](t, a.call("preview_edit", arguments{"patch": site.Repo.Git("diff")})))
	if diff != "" {
		t.Error(diff)
	}
	wantText(t, a.call("preview_edit", arguments{"patch": strings.ReplaceAll(site.Repo.Git("diff"), "\n-#", "\n-# other")}), "error: ", "does not apply")

	plan := decode[wire.Plan](t, a.call("plan_edit", arguments{"skill": "intros", "hold_out": true}))
	free := func() int {
		return len(runJSON[wire.Plan](sh, "plan", "--skill", "other", "--page", plan.HoldOut[0]).Edit)
	}
	before := free()
	wantText(t, a.call("cancel_plan", arguments{"id": "nothing"}), "error: ", "not found")
	if a.call("cancel_plan", arguments{"id": plan.ID}); before != 0 || free() != 1 {
		t.Error("the page was free before the plan was cancelled, or is not free after")
	}
}

func TestPlansGoWhereThePassesRun(t *testing.T) {
	t.Parallel()
	site, server, _ := winningSite(t)
	exportThroughYesterday(t, site)
	appendConfig(t, site, "api_tokens: [{token: "+apiToken+"}]")
	w := server.start("worker")
	defer w.stop()
	sh := laptop(t, gittest.Files{"afterword.yaml": `sites: [{name: docs, repo: ., traffic: "${TRAFFIC}"}]`, ".gitlab-ci.yml": "script: afterword run\n"})
	holdOut := []string{"plan", "--skill", "intros", "--hold-out"}
	wantRefusal(t, sh.try(holdOut...), "no pass would read the plan", "runs the passes")

	sh = sh.with("AFTERWORD_API_TOKEN=" + apiToken)
	remote := []string{"--api", "http://" + w.await(1, "worker started", "").Listen}
	plan := runJSON[wire.Plan](sh, append(holdOut, remote...)...)
	if again := runJSON[wire.Plan](server, holdOut...); !again.Repeat || again.Seed != plan.Seed {
		t.Errorf("the worker has %+v, and not %+v", again, plan)
	}
	site.Repo.Write(site.Retitled(pageNumbers(t, plan.HoldOut)[0]))
	sh.stdin = site.Repo.Git("diff")
	wantText(t, sh.run(append([]string{"preview", "--patch", "-"}, remote...)...), "held out for a test", plan.HoldOut[0])
	wantText(t, sh.run(append([]string{"plan", "--cancel", plan.ID}, remote...)...), "Cancelled")
	wantNoDatabase(t, sh)
}

func TestThePreviewWorkflowReadsAForksChangeWithoutCheckingItOut(t *testing.T) {
	t.Parallel()
	site := sitetest.New(t)
	site.Repo.Commit("Add afterword", gittest.Files{"afterword.yaml": fmt.Sprintf(`sites: [{name: docs, repo: ., traffic: %q}]`, exportThroughYesterday(t, site))})
	site.Repo.Git("checkout", "-q", "--detach")
	files := site.Retitled(1, 2)
	files["afterword.yaml"] = "not: [a config"
	site.Repo.Git("update-ref", "refs/pull/7/head", site.Repo.Commit("Retitle", files))
	site.Repo.Git("checkout", "-q", "main")

	r := newActionsRunner(t, site.Repo, "github-preview.yml", "preview")
	r.values["${{ github.event.pull_request.number }}"] = "7"
	r.readOnly.Store(true)
	r.wantJob("")
	summary, err := os.ReadFile(r.summaryFile())
	must(t, err)
	wantText(t, string(summary), "- `/page-1`\n- `/page-2`", "either way")
}

func TestPlansAndPreviewsAreInTheSitesLanguage(t *testing.T) {
	t.Parallel()
	site := sitetest.New(t)
	site.Export(0, 89)
	site.Config("language: ru")
	site.Repo.Write(site.Retitled(7))
	sh := newShell(t, site.Dir)
	run := func(args ...string) string { return sh.run(append(args, "--now", sitetest.Date(90))...) }
	for _, args := range [][]string{{"plan", "--skill", "titles"}, {"preview"}, {"preview", "--markdown"}, {"propose", "--skill", "titles"}} {
		wantText(t, run(args...), "четыре раза из пяти")
	}
	wantText(t, run("plan", "--skill", "titles", "--page", "/gone"), "/gone пропущена: по этому адресу")
	run("run")
	must(t, os.Remove(filepath.Join(site.Dir, "afterword.yaml")))
	wantText(t, run("plan", "--skill", "titles"), "четыре раза из пяти") // as its last pass left it
}
