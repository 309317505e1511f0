package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"afterword/internal/judge"
	"afterword/internal/model"
	"afterword/internal/testing/gittest"
	"afterword/internal/testing/sitetest"
	"afterword/internal/wire"
)

func TestDemoShowsEveryKindOfVerdict(t *testing.T) {
	t.Parallel()
	sh := newShell(t, t.TempDir())
	wantText(t, sh.run("demo", "d"), "simulated", "2 improved, 1 worsened, 1 no clear change, 4 cannot tell, 1 waiting",
		"too few visits", "rewrote 6 titles", "search clicks on those pages rose", "your own site")
	if _, err := os.Stat(filepath.Join(sh.dir, "d", "report.html")); err != nil {
		t.Error(err)
	}
	if again := sh.try("demo", "d"); again.code != exitFailure {
		t.Errorf("it wrote into a folder that was in use: %+v", again)
	}
}

func TestEveryCommandGivesTheSameVerdict(t *testing.T) {
	t.Parallel()
	_, sh, commit := winningSite(t)
	measured := runJSON[wire.Verdict](sh, "measure", "--traffic", "traffic.csv", "--landed", sitetest.Date(90),
		"--page", "/page-1", "--page", "https://example.com/page-2/?x=1", "--page", "/page-3.html")
	got := map[string]wire.Verdict{
		"show, before any pass": runJSON[wire.Detail](sh, "show", commit).Verdict,
		"a dry run":             runJSON[[]wire.Edit](sh, "backfill", "--dry-run")[0].Verdict,
	}
	if _, err := os.Stat(filepath.Join(sh.dir, "afterword.db")); err == nil {
		t.Error("a command that only reads made a database")
	}
	got["run"] = runJSON[[]wire.Edit](sh, "run", "--now", sitetest.Date(107))[0].Verdict
	got["backfill"] = runJSON[[]wire.Edit](sh, "backfill", "--remeasure")[0].Verdict
	got["edits"] = runJSON[[]wire.Edit](sh, "edits")[0].Verdict
	got["show"] = runJSON[wire.Detail](sh, "show", commit[:7]).Verdict
	for command, v := range got {
		if diff := cmp.Diff(measured.Measurement, v.Measurement); diff != "" || v.Outcome != model.Improved {
			t.Errorf("%s says %s:\n%s", command, v.Outcome, diff)
		}
	}
}

func TestTheJSONContract(t *testing.T) {
	t.Parallel()
	site, sh, _ := winningSite(t)
	site.Edit(235, "Skill: titles", 0, 9)
	edits := runJSON[[]map[string]any](sh, "backfill")
	always := strings.Fields("id site skill commits landed pages verdict")
	effect := strings.Fields("edited_change site_change effect low high p visits_change")
	for _, field := range slices.Concat(always, effect, strings.Fields("window_days visits change_kind next_pages")) {
		if _, ok := edits[0][field]; !ok {
			t.Errorf("a measurement has no %s: %v", field, edits[0])
		}
	}
	for _, field := range slices.Concat(always, effect, []string{"reason"}) {
		if _, ok := edits[1][field]; ok == slices.Contains(effect, field) {
			t.Errorf("a waiting edit has %s: %v", field, ok)
		}
	}
}

func TestASiteNeedsNoConfig(t *testing.T) {
	t.Parallel()
	site, _, _ := winningSite(t)
	site.Edit(120, "No label", 10, 5, 6, 7)
	for i, page := range site.Traffic.Pages {
		site.Traffic.Pages[i] = "/en/latest" + page + ".html"
	}
	sh := newShell(t, t.TempDir())
	o := sh.try("backfill", "--all-commits", "--repo", site.Repo.Dir, "--traffic", site.Export(0, 200))
	wantText(t, o.stdout, "1 improved, 1 worsened")
	wantText(t, o.stderr, "prefix /en/latest")
	wantText(t, sh.run("skills"), "titles", "1 improved")
	wantText(t, sh.run("edits", "--now", sitetest.Date(100)), "1 edit: 1 waiting")
}

func TestShow(t *testing.T) {
	t.Parallel()
	site, sh, commit := winningSite(t)
	plain := site.Edit(150, "By hand \x1b[2J\x1b]0;owned\a", 0, 8)
	waiting := site.Edit(235, "Skill: titles", -10, 9)
	everything := sh.run("backfill", "--all-commits", "--since", sitetest.Date(160))
	everything += sh.run("run")

	shown := sh.run("show", commit)
	after := site.Traffic.Tally(1, sitetest.Start+91, sitetest.Start+104)
	wantText(t, strings.ReplaceAll(shown, ",", ""), "improved", "Skill: line", "= the effect", fmt.Sprintf("%d/%d", after.Bounces, after.Visits))
	if d := runJSON[wire.Detail](sh, "show", commit, "--window", "28"); !d.Exploratory || d.Stored || d.WindowDays != 28 {
		t.Errorf("another window gave %+v", d)
	}
	if d := runJSON[wire.Detail](sh, "show", plain); d.Exploratory || d.Stored || !d.Outcome.Measured() {
		t.Errorf("a commit that is no edit gave %+v", d)
	}
	if text := sh.run("show", waiting); !strings.Contains(text, "Next look") || strings.Contains(text, "AFTER") {
		t.Errorf("a waiting edit shows:\n%s", text)
	}
	everything += sh.run("show", plain) + sh.run("show") + sh.run("backfill", "--all-commits") + sh.run("edits")
	if wantText(t, everything, "By hand"); strings.ContainsAny(everything, "\x1b\a") {
		t.Errorf("escape codes got through: %q", everything)
	}
}

func TestProposeFromAWorkTreeOrAPipe(t *testing.T) {
	t.Parallel()
	site, sh, _ := winningSite(t)
	site.Repo.Write(site.Retitled(5, 6))
	first := runJSON[wire.Proposal](sh, "propose", "--skill", "intros", "--now", sitetest.Date(120))
	site.Repo.At(sitetest.Noon(121)).Commit("Squashed", nil)

	site.Repo.Write(site.Retitled(7))
	sh.stdin = site.Repo.Git("diff") + "\n"
	propose := []string{"propose", "--skill", "other", "--patch", "-", "--now", sitetest.Date(122)}
	wantText(t, sh.run(propose...)+sh.run(propose...), "Recorded", "Already had")

	sh.run("run")
	landed, expired := runJSON[[]wire.Proposal](sh, "proposals", "--state", "landed"), runJSON[[]wire.Proposal](sh, "proposals", "--state", "expired")
	if len(landed) != 1 || landed[0].ID != first.ID || len(first.Files) != 2 || len(expired) != 1 {
		t.Errorf("landed %+v\nexpired %+v", landed, expired)
	}
	if edits := runJSON[[]wire.Edit](sh, "edits", "--skill", "/Intros"); len(edits) != 1 || edits[0].Attribution != model.ByProposal {
		t.Errorf("got %+v", edits)
	}
}

func TestInitCheckBackfill(t *testing.T) {
	t.Parallel()
	site, _, _ := winningSite(t)
	site.Repo.Author = "tidy[bot] <bot@example.com>"
	site.Edit(120, "Tidy", 0, 5)
	sh := newShell(t, site.Repo.Dir)
	wantText(t, sh.run("init", "--date-order", "dmy", "--columns", "page=Page,date=Date", "--traffic", filepath.Join(site.Dir, "traffic.csv")), "30 published", "Skill: ")
	written, _ := os.ReadFile(filepath.Join(sh.dir, "afterword.yaml"))
	wantText(t, string(written), `{author: "tidy[bot]", skill: "tidy"}`, `date_order: "dmy", columns: {date: "Date", page: "Page"}}`)
	wantText(t, sh.run("check"), "100% of the visits")
	wantText(t, sh.run("backfill"), "1 improved")
	if o := sh.try("init"); o.code != exitFailure {
		t.Errorf("a second init: %+v", o)
	}
}

func TestCheckNamesEachFailure(t *testing.T) {
	t.Parallel()
	site, sh, _ := winningSite(t)
	site.Repo.Commit("Add a skill", gittest.Files{".agents/skills/broken/SKILL.md": "no front matter"})
	site.Config("pages: {prefix: /wrong}")
	o := sh.try("check", "--send")
	if wantText(t, o.stdout, "FAIL  skills", "broken/SKILL.md", "FAIL  mapping", "pages.prefix", "took a test message"); o.code != exitFailure {
		t.Errorf("exit %d", o.code)
	}
	site.Config("repo: nowhere", "traffic: {file: none.csv}")
	wantText(t, sh.try("check").stdout, "FAIL  repository", "FAIL  traffic")
	if posts := site.Hook.Posts(); len(posts) != 1 {
		t.Errorf("%d test messages", len(posts))
	}
}

func TestForget(t *testing.T) {
	t.Parallel()
	_, sh, _ := winningSite(t)
	sh.run("run")
	sh.run("forget", "docs")
	if left := sh.run("edits", "--json"); left != "[]\n" {
		t.Errorf("left %s", left)
	}
}

func TestExitCodes(t *testing.T) {
	t.Parallel()
	site, sh, _ := winningSite(t)
	site.Write("typo.yaml", "sites: [{name: a, repo: ., traffic: {file: x}, setle: 1}]")
	for line, want := range map[string]struct {
		code int
		text string
	}{
		"frobnicate":                   {exitUsage, "unknown command"},
		"run --frob":                   {exitUsage, "--frob"},
		"run --now 2999-01-01":         {exitUsage, "in the future"},
		"run --now soon":               {exitUsage, "not a date"},
		"run --site blog":              {exitUsage, `"blog"`},
		"edits --site blog":            {exitUsage, `"blog"`},
		"run --repo . --traffic x.csv": {exitUsage, "no config file"},
		"run --repo . --db other.db":   {exitUsage, "--traffic"},
		"backfill --since 2026-02-01 --until 2026-01-01":                          {exitUsage, "--until"},
		"measure --traffic traffic.csv":                                           {exitUsage, "landed"},
		"measure --traffic traffic.csv --landed 2026-04-01 --page /a --window 10": {exitUsage, "whole weeks"},
		"show xyz":                            {exitUsage, "hexadecimal"},
		"show abcdef":                         {exitFailure, "not found"},
		"propose --skill s --patch typo.yaml": {exitFailure, "diff"},
		"resend nope":                         {exitFailure, "no unsent follow-up"},
		"forget blog":                         {exitFailure, "not found"},
		"run --config typo.yaml":              {exitFailure, `"setle"`},
		"run --config none.yaml":              {exitFailure, "none.yaml"},
	} {
		if o := sh.try(strings.Fields(line)...); o.code != want.code || !strings.Contains(o.stderr, want.text) || o.stdout != "" {
			t.Errorf("afterword %s: got %+v, want %+v", line, o, want)
		}
	}
}

func TestEveryCommandHasHelpWithAnExample(t *testing.T) {
	t.Parallel()
	sh := newShell(t, t.TempDir())
	for _, cmd := range new(app).rootCommand().Commands() {
		if help := sh.run(cmd.Name(), "--help"); !regexp.MustCompile(`Examples:\n.*afterword ` + cmd.Name()).MatchString(help) {
			t.Errorf("%s has no example:\n%s", cmd.Name(), help)
		}
	}
	wantText(t, sh.run("--version")+sh.run("completion", "bash"), "afterword version", "__start_afterword")
}

func TestCalibrate(t *testing.T) {
	t.Parallel()
	_, sh, _ := winningSite(t)
	for _, args := range [][]string{{"calibrate"}, {"calibrate", "--traffic", "traffic.csv"}} {
		c := runJSON[judge.Calibration](sh, append(args, "--trials", "150")...)
		if c.Judged < 100 || c.FalseRate > 10 || c.Sizes[2].SmallestEffect >= c.Sizes[0].SmallestEffect {
			t.Errorf("%v: %+v", args, c)
		}
	}
	wantText(t, sh.run("calibrate", "--trials", "30"), "30 edits that changed nothing", "10 pages", "17 days")
}

func TestAFlagSettlesAnAmbiguousFile(t *testing.T) {
	t.Parallel()
	site := sitetest.New(t)
	site.Write("t.csv", "date;page;visits;bounces\n03/04/2026;https://a.example.com/x;9;1\n03/04/2026;https://b.example.com/x;9;1\n")
	sh, measure := newShell(t, site.Dir), strings.Fields("measure --traffic t.csv --landed 2026-05-01 --page /x")
	wantText(t, sh.try(append(measure, "--host", "a.example.com")...).stderr, "date_order")
	wantText(t, sh.try(append(measure, "--date-order", "dmy")...).stderr, "host")
	wantText(t, sh.run(append(measure, "--date-order", "dmy", "--host", "a.example.com")...), "ends on 2026-04-03")
}

func TestAFlagNamesColumns(t *testing.T) {
	t.Parallel()
	site := sitetest.New(t)
	site.Write("t.csv", "Tag;Seite;Besuche;Absprünge, gesamt\n03.04.2026;/x;9;1\n")
	sh, measure := newShell(t, site.Dir), strings.Fields("measure --traffic t.csv --landed 2026-05-01 --page /x")
	wantText(t, sh.try(measure...).stderr, "--columns")
	wantText(t, sh.try(append(measure, "--columns", "seite=page")...).stderr, `no role is called "seite"`)
	wantText(t, sh.run(append(measure, "--columns", "date=Tag,page=Seite,visits=Besuche", "--columns", "bounces=Absprünge, gesamt")...), "ends on 2026-04-03")
}

func TestReadingBeforeAnyPass(t *testing.T) {
	t.Parallel()
	sh := newShell(t, t.TempDir())
	sh.stdin = "diff --git a/x.md b/x.md\n--- a/x.md\n+++ b/x.md\n@@ -1 +1 @@\n-old\n+new\n"
	sh.run("propose", "--skill", "intros", "--site", "docs", "--patch", "-")
	wantText(t, sh.run("proposals", "--site", "docs"), "intros")
	wantText(t, sh.try("proposals", "--site", "dosc").stderr, "no such site")
	wantText(t, sh.try("show").stderr, "none is configured")
	wantText(t, sh.try("edits", "--db", "mysql://db.example/app").stderr, "postgres:// URL")
}

func TestACommandThatNeedsASiteSaysHowToGetOne(t *testing.T) {
	t.Parallel()
	sh := newShell(t, t.TempDir())
	for _, args := range [][]string{{"check"}, {"worker"}, {"show"}, {"calibrate"}, {"plan", "--skill", "titles"}, {"preview", "--patch", "-"}} {
		if o := sh.try(args...); o.code != exitUsage || !strings.Contains(o.stderr, "afterword init") {
			t.Errorf("%s: exit %d\n%s", args[0], o.code, o.stderr)
		}
	}
}

func TestInitsNextStepsNameTheConfigThatItWrote(t *testing.T) {
	t.Parallel()
	sh := newShell(t, sitetest.New(t).Repo.Dir)
	wantText(t, sh.run("init", "--config", "our docs.yaml"), "afterword check --config 'our docs.yaml'", "afterword backfill --config 'our docs.yaml'")
}

func TestProgressIsErasedAtTheEnd(t *testing.T) {
	var out strings.Builder
	progress := showProgress(&out)
	progress(9, 10)
	progress(10, 10)
	if lines := strings.Split(out.String(), "\r"); lines[0] != "Judging edits: 9 of 10" || strings.TrimSpace(lines[1]) != "" || len(lines[1]) < len(lines[0]) {
		t.Errorf("got %q", lines)
	}
}
