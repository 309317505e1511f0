package pages_test

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"afterword/gitwatch"
	"afterword/internal/model"
	"afterword/internal/pages"
	"afterword/internal/testing/gittest"
)

func TestANewRouteMovesPagesFromItsOwnCommit(t *testing.T) {
	r := gittest.New(t)
	r.Commit("add", files{"docusaurus.config.js": "x = {presets: [['classic', {docs: {}}]]}", "docs/a.md": "one", "docs/b.md": "two"})
	r.Commit("title", files{"docusaurus.config.js": "x = {title: 'Docs', presets: [['classic', {docs: {}}]]}"})
	r.Commit("route", files{"docusaurus.config.js": "x = {presets: [['classic', {docs: {routeBasePath: '/'}}]]}", "docs/a.md": "three"})
	expect(t, r, detected, "add!:/docs/a route!:/a", "add!:/docs/b route~:/b")
	if _, commits, traced := read(t, r.Dir, detected); traced[1].Events[1].Change == &commits[2].Changes[0] {
		t.Error("the move of b.md is put down to the edit of a.md")
	}
}

func TestAVersionCutLeavesEachPageWithItsReaders(t *testing.T) {
	r := gittest.New(t)
	r.Commit("add", files{"docusaurus.config.js": "", "docs/a.md": "one"})
	r.Commit("edit", files{"docs/a.md": "two"})
	r.Commit("cut1", files{"versions.json": `["1"]`, "versioned_docs/version-1/a.md": "two"})
	r.Commit("next", files{"docs/a.md": "three"})
	r.Commit("fix", files{"versioned_docs/version-1/a.md": "four"})
	r.Commit("cut2", files{"versions.json": `["2", "1"]`, "versioned_docs/version-2/a.md": "three"})
	r.Commit("pin", files{"docusaurus.config.js": "x = {presets: [['classic', {docs: {lastVersion: '1'}}]]}"})
	expect(t, r, detected,
		"add!:/docs/a edit!:/docs/a cut1~:/docs/a fix!:/docs/a cut2!:/docs/a pin~!:/docs/a",
		"cut1~!:/docs/next/a next!:/docs/next/a",
		"cut2~!:/docs/1/a pin~!:",
		"pin~!:/docs/2/a")
}

func TestACutThatDropsTheOldestVersionIsNoRename(t *testing.T) {
	r, text := gittest.New(t), prose("a", 50)
	r.Commit("add", files{
		"docusaurus.config.js": "", "versions.json": `["2", "1"]`,
		"docs/a.md": text, "versioned_docs/version-1/a.md": text, "versioned_docs/version-2/a.md": text,
	})
	r.Git("mv", "versioned_docs/version-1", "versioned_docs/version-3")
	r.Commit("cut", files{"versions.json": `["3", "2"]`})
	expect(t, r, detected, "add!:/docs/next/a", "add!:/docs/1/a cut!:", "add!:/docs/a cut~:/docs/a", "cut~!:/docs/2/a")
}

func TestAChangeOfGeneratorKeepsThePages(t *testing.T) {
	r := gittest.New(t)
	r.Commit("add", files{"docs/01-A.md": "one", "docs/b.md": "two"})
	r.Commit("mkdocs", files{"mkdocs.yml": ""})
	r.Commit("broken", files{"mkdocs.yml": "docs_dir: ["})
	r.Git("rm", "mkdocs.yml")
	r.Commit("docusaurus", files{"web/docusaurus.config.ts": "x = {presets: [['classic', {docs: {path: '../docs'}}]]}"})
	expect(t, r, detected, "add!:/01-A docusaurus~:/docs/A", "add!:/b docusaurus~:/docs/b")
}

func TestAConfigurationThatCannotBeBuiltChangesNothing(t *testing.T) {
	r := gittest.New(t)
	r.Commit("add", files{"mkdocs.yml": "INHERIT: base.yml", "base.yml": "docs_dir: text", "text/a.md": "one", "docs/b.md": "two"})
	r.Commit("broken", files{"base.yml": "docs_dir: [text"})
	r.Commit("mended", files{"base.yml": "docs_dir: docs"})
	expect(t, r, detected, "add!:/a mended~!:", "mended~!:/b")
}

func TestALaterBundleLeavesEarlierPagesAlone(t *testing.T) {
	r := gittest.New(t)
	r.Commit("add", files{"hugo.toml": "", "content/a/b.md": "one", "content/c/d.md": "two", "content/c/_index.md": "three"})
	r.Commit("bundle", files{"content/a/index.md": "four"})
	r.Commit("hide", files{"content/c/_index.md": "---\ncascade: {build: {render: never}}\n---\nthree"})
	_, _, traced := read(t, r.Dir, detected)
	got := map[string]int{}
	for _, page := range traced {
		got[page.Events[0].URL] = len(page.Events)
	}
	if got["/a/b"] != 2 || got["/c/d"] != 2 {
		t.Errorf("events by first URL: %v, want /a/b and /c/d published and then withdrawn", got)
	}
}

func TestAMarkerThatComesBeforeItsPagesIsFound(t *testing.T) {
	r := gittest.New(t)
	r.Commit("add", files{"old/mkdocs.yml": "", "old/docs/a.md": "one"})
	r.Commit("marker", files{"new/conf.py": ""})
	r.Commit("pages", files{"new/index.rst": "two", "new/b.rst": "three"})
	expect(t, r, detected, "add!:/a pages~!:", "pages!:/b", "pages!:/")
}

// A counted repository notes how often it is read.
type counted struct {
	*gitwatch.Repo
	trees, diffs int
}

func (c *counted) Tree(commit string) (fs.FS, error) {
	c.trees++
	return c.Repo.Tree(commit)
}

func (c *counted) ChangedFiles(parent, commit string, visit func(string)) error {
	c.diffs++
	return c.Repo.ChangedFiles(parent, commit, visit)
}

// changingSite has a new configuration at each of its first commits, and none at the last five.
func changingSite(t *testing.T) (*counted, []model.Commit) {
	t.Helper()
	r := gittest.New(t)
	for i, changed := range []files{
		{"README.md": "home"},
		{"docs/a.md": "one", "docs/b.md": "two"},
		{"mkdocs.yml": "exclude_docs: b.md"},
		{"docusaurus.config.js": ""},
		{"blog/2026-01-02-hello.md": "three"},
		{"versions.json": `["1"]`, "versioned_docs/version-1/a.md": "one"},
		{"docs/a.md": "four"}, {"main.go": ""}, {"docs/c.md": "five"}, {"config/routes.rb": ""}, {"tests/x/mkdocs.yml": ""},
	} {
		r.Days(1).Commit(fmt.Sprint(i), changed)
	}
	repo, err := gitwatch.Open(t.Context(), gitwatch.Settings{Repo: r.Dir}, "")
	must(t, err)
	t.Cleanup(func() { must(t, repo.Close()) })
	branch, _, err := repo.Advance(gitwatch.History{}, r.Head(), gitwatch.Period{})
	must(t, err)
	return &counted{Repo: repo}, branch.Commits
}

func encode(t *testing.T, h pages.History) string {
	t.Helper()
	text, err := json.Marshal(h)
	must(t, err)
	return string(text)
}

func TestAStoredHistoryReadsOnlyWhatIsNewAndEqualsAFreshOne(t *testing.T) {
	repo, commits := changingSite(t)
	stored := "{}"
	for i := range commits {
		var h pages.History
		must(t, json.Unmarshal([]byte(stored), &h))
		repo.trees, repo.diffs = 0, 0
		h, err := h.Advance(t.Context(), repo, commits[:i+1], detected)
		must(t, err)
		if stored = encode(t, h); repo.diffs > 1 || i > 5 && repo.trees > 1 { // the head's is opened to check pages.root
			t.Errorf("commit %d took %d diffs and %d trees", i, repo.diffs, repo.trees)
		}
		fresh, err := pages.History{}.Advance(t.Context(), repo, commits[:i+1], detected)
		must(t, err)
		if diff := cmp.Diff(encode(t, fresh), stored); diff != "" || len(h.Former) != min(i, 5) {
			t.Errorf("commit %d has %d former layouts: %s", i, len(h.Former), diff)
		}
	}
}

func TestNewSettingsOrARewrittenBranchStartAgain(t *testing.T) {
	repo, commits := changingSite(t)
	h, err := pages.History{}.Advance(t.Context(), repo, commits, detected)
	must(t, err)
	rewound, err := h.Advance(t.Context(), repo, commits[:3], detected)
	must(t, err)
	set, err := h.Advance(t.Context(), repo, commits, pages.Settings{Generator: "mkdocs"})
	must(t, err)
	if rewound.Generator != "mkdocs" || len(rewound.Former) != 2 || strings.Contains(encode(t, set), "docusaurus") {
		t.Errorf("rewound: %s\nwith a setting: %s", encode(t, rewound), encode(t, set))
	}
}

func TestALayoutStoredWithoutAHistoryServesForAllOfIt(t *testing.T) {
	_, commits := changingSite(t)
	var h pages.History
	must(t, json.Unmarshal([]byte(`{"generator":"mkdocs","dir":".","mounts":[{"dir":"docs"}]}`), &h))
	traced, err := h.Trace(t.Context(), commits)
	if must(t, err); len(traced) != 3 || traced[0].Events[0].URL != "/a" {
		t.Errorf("got %+v", traced)
	}
}

func TestANewBuilderChangesLinksAndMovesNoPage(t *testing.T) {
	r := gittest.New(t)
	r.Commit("add", files{"conf.py": "", "index.rst": "one", ".readthedocs.yaml": "version: 2"})
	r.Commit("builder", files{".readthedocs.yaml": "sphinx: {builder: dirhtml}"})
	if h, _, _ := read(t, r.Dir, detected); h.Served("/a", "a.rst") != "/a" || len(h.Former) != 0 {
		t.Errorf("got %s", encode(t, h))
	}
}

func TestAnAmendedConfigurationIsReadAgain(t *testing.T) {
	r := gittest.New(t)
	r.Commit("add", files{"mkdocs.yml": "", "docs/a.md": "one", "text/a.md": "two"})
	stored, _, _ := read(t, r.Dir, detected)
	r.Write(files{"mkdocs.yml": "docs_dir: text"})
	r.Git("commit", "--all", "--amend", "--no-edit")
	if h, _, _ := readOn(t, stored, r.Dir, detected); h.Root() != "text" {
		t.Errorf("the root is %s", h.Root())
	}
}

func TestALayoutPushedLateCountsFromItsArrival(t *testing.T) {
	repo, commits := changingSite(t)
	late := commits[1].Time.AddDate(0, 0, 9)
	commits[1].Changes[0].Arrived = late
	h, err := pages.History{}.Advance(t.Context(), repo, commits[:2], detected)
	if must(t, err); !h.Former[0].Until.Equal(late) {
		t.Errorf("the first layout lasts until %s, want %s", h.Former[0].Until, late)
	}
}
