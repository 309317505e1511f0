package pages_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"afterword/gitwatch"
	"afterword/internal/model"
	"afterword/internal/pages"
	"afterword/internal/testing/gittest"
)

type files = gittest.Files

// prose returns n words that no other topic has.
func prose(topic string, n int) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, "%s%d\n", topic, i)
	}
	return b.String()
}

// read returns the layouts, commits and pages of a real repository.
func read(t *testing.T, dir string, s pages.Settings) (pages.History, []model.Commit, []model.Page) {
	t.Helper()
	return readOn(t, pages.History{}, dir, s)
}

// readOn is read for a later pass, which starts from what an earlier one left.
func readOn(t *testing.T, stored pages.History, dir string, s pages.Settings) (pages.History, []model.Commit, []model.Page) {
	t.Helper()
	repo, err := gitwatch.Open(t.Context(), gitwatch.Settings{Repo: dir}, "")
	must(t, err)
	defer repo.Close()
	head, err := repo.Head(time.Date(2100, 1, 1, 0, 0, 0, 0, time.UTC), "")
	must(t, err)
	branch, _, err := repo.Advance(gitwatch.History{}, head, gitwatch.Period{})
	must(t, err)
	history, err := stored.Advance(t.Context(), repo, branch.Commits, s)
	must(t, err)
	traced, err := history.Trace(t.Context(), branch.Commits)
	must(t, err)
	return history, branch.Commits, traced
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// expect compares the events of a repository's pages, one to a line. An event
// is its commit's message and its URL, with "!" if it is material and "~" if indirect.
func expect(t *testing.T, r *gittest.Repo, s pages.Settings, want ...string) {
	t.Helper()
	_, commits, traced := read(t, r.Dir, s)
	messages := map[string]string{}
	for _, c := range commits {
		messages[c.Hash] = strings.TrimSpace(c.Message)
	}
	var got []string
	for _, page := range traced {
		var events []string
		for _, e := range page.Events {
			marks := map[bool]string{true: "~"}[e.Indirect] + map[bool]string{true: "!"}[e.Material]
			events = append(events, messages[e.Commit]+marks+":"+e.URL)
		}
		got = append(got, strings.Join(events, " "))
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

var detected pages.Settings

func TestMaterialAndTrivialChanges(t *testing.T) {
	r, body := gittest.New(t), prose("a", 100)
	r.Commit("add", files{"docs/a.md": "# Install\nThe satrt\n" + body, "main.go": "package main"})
	r.Commit("typo", files{"docs/a.md": "# Install\nThe start\n" + body})
	r.Commit("code", files{"main.go": "package other"})
	r.Commit("wrap", files{"docs/a.md": "<!-- Copyright -->\n# Install\nThe start " + strings.ReplaceAll(body, "\n", " ")})
	r.Commit("title", files{"docs/a.md": "# Quick start\nThe start\n" + body})
	r.Commit("more", files{"docs/a.md": "# Quick start\nThe start\n" + body + prose("b", 10)})
	expect(t, r, detected, "add!:/a typo:/a wrap:/a title!:/a more!:/a")
}

func TestMovesAndSlugsKeepOnePage(t *testing.T) {
	r, body := gittest.New(t), prose("a", 50)
	r.Commit("add", files{"docusaurus.config.js": "", "docs/a.md": body, "docs/other.md": "", "docs/another.md": "x"})
	r.Git("mv", "docs/a.md", "docs/b.md")
	r.Commit("move", nil)
	r.Commit("slug", files{"docs/b.md": "---\nslug: /fixed\n---\n" + body})
	r.Git("mv", "docs/b.md", "docs/c.md")
	r.Commit("again", files{"docs/a.md": "Something else"})
	expect(t, r, detected,
		"add!:/docs/a move:/docs/b slug:/docs/fixed again:/docs/fixed", "add!:/docs/another", "add!:/docs/other", "again!:/docs/a")
}

func TestDeletionsAndDrafts(t *testing.T) {
	const draft = "---\ndraft: true\n---\n"
	r := gittest.New(t)
	r.Commit("add", files{"hugo.toml": "", "content/a.md": "one", "content/b.md": draft + "two", "content/never.md": draft})
	r.Git("rm", "content/a.md")
	r.Commit("delete", files{"content/b.md": draft + "three"})
	r.Commit("restore", files{"content/a.md": "one", "content/b.md": "three"})
	r.Commit("hide", files{"content/b.md": draft + "three"})
	expect(t, r, detected, "add!:/a delete!: restore!:/a", "restore!:/b hide!:")
}

func TestAFileRewrittenUnderAnotherNameIsTheSamePage(t *testing.T) {
	r := gittest.New(t)
	r.Commit("add", files{"docs/a.rst": prose("old", 20)})
	r.Git("rm", "docs/a.rst")
	r.Commit("convert", files{"docs/a/index.md": prose("new", 20)})
	expect(t, r, detected, "add!:/a convert!:/a")
}

func TestOnlyOneFileIsPublishedAtAURL(t *testing.T) {
	r := gittest.New(t)
	r.Commit("add", files{"mkdocs.yml": "", "docs/README.md": "one"})
	r.Commit("index", files{"docs/index.md": "two"})
	r.Commit("unseen", files{"docs/README.md": "three"})
	r.Git("rm", "docs/index.md")
	r.Commit("delete", nil)
	r.Commit("seen", files{"docs/README.md": "four"})
	expect(t, r, detected, "add!:/ index!:/ delete!:/ seen!:/")
}

func TestAMovedRootKeepsItsHistory(t *testing.T) {
	r := gittest.New(t)
	r.Commit("add", files{"doc/a.md": prose("a", 20), "doc/x/b.md": prose("b", 20), "doc/gone.md": "c", "notes/d.md": prose("d", 20)})
	r.Git("rm", "doc/gone.md")
	r.Commit("delete", nil)
	r.Git("mv", "doc", "docs")
	r.Commit("rename", nil)
	r.Write(files{"site/mkdocs.yml": ""})
	r.Git("mv", "docs", "site/docs")
	r.Commit("nest", nil)
	r.Git("mv", "notes/d.md", "site/docs/d.md") // one file is no root
	r.Commit("adopt", nil)
	expect(t, r, detected, "add!:/a rename:/a nest:/a", "add!:/gone delete!:", "add!:/x/b rename:/x/b nest:/x/b", "adopt!:/d")
}

func TestARootOfAnyNameIsFollowedThroughItsMoves(t *testing.T) {
	for name, c := range map[string]struct {
		folders  []string
		settings pages.Settings
		want     string
	}{
		"to a usual name":         {[]string{"manual", "docs"}, detected, "0!:/x/a 1:/x/a"},
		"through several":         {[]string{"web/manual", "handbook", "docs"}, detected, "0!:/x/a 1:/x/a 2:/x/a"},
		"from a usual name":       {[]string{"docs", "manual", "handbook"}, detected, "0!:/x/a 1:/x/a 2:/x/a"},
		"under a set prefix":      {[]string{"manual", "docs"}, pages.Settings{Prefix: new("/en")}, "0!:/x/a 1:/x/a"},
		"that a set prefix omits": {[]string{"docs", "manual"}, pages.Settings{Prefix: new("/")}, "0!:/x/a 1:/manual/x/a"},
	} {
		t.Run(name, func(t *testing.T) {
			r := gittest.New(t)
			r.Commit("0", files{c.folders[0] + "/x/a.md": prose("a", 20)})
			var daily pages.History
			for i, folder := range c.folders[1:] {
				r.Git("mv", c.folders[i], folder)
				r.Commit(fmt.Sprint(i+1), nil)
				daily, _, _ = readOn(t, daily, r.Dir, c.settings)
			}
			expect(t, r, c.settings, c.want)
			if fresh, _, _ := read(t, r.Dir, c.settings); encode(t, fresh) != encode(t, daily) {
				t.Errorf("read at once: %s\nby daily passes: %s", encode(t, fresh), encode(t, daily))
			}
		})
	}
}

func TestAFolderThatMovesAndLaterGainsAMarkerWasTheRoot(t *testing.T) {
	r := gittest.New(t)
	r.Commit("add", files{"manual/a.md": prose("a", 20), "manual/logo.png": "", "README.md": "code", "text/.keep": ""})
	r.Git("mv", "manual/a.md", "text/a.md")
	r.Commit("move", nil)
	r.Commit("marker", files{"mkdocs.yml": "docs_dir: text"})
	expect(t, r, detected, "add!:/a move:/a")
}

func TestPagesThatJoinARootDoNotBringTheirOwn(t *testing.T) {
	r := gittest.New(t)
	r.Commit("add", files{"docs/a.md": prose("a", 20), "drafts/b.md": prose("b", 20)})
	r.Git("mv", "drafts/b.md", "docs/b.md")
	r.Commit("publish", nil)
	expect(t, r, pages.Settings{Root: "docs"}, "add!:/a", "publish!:/b")
}

func TestPagesThatLeaveARootDoNotTakeItWithThem(t *testing.T) {
	r := gittest.New(t)
	r.Commit("add", files{"docs/a.md": prose("a", 20), "docs/b.md": prose("b", 20), "attic/.keep": ""})
	r.Git("mv", "docs", "manual")
	r.Commit("move", nil)
	r.Git("mv", "manual/b.md", "attic/b.md")
	r.Commit("retire", nil)
	expect(t, r, detected, "add!:/a move:/a", "add!:/b move:/b retire!:")
}

func TestARootOutlastsTheGrowthOfOtherFolders(t *testing.T) {
	r, notes := gittest.New(t), files{}
	for i := range 6 {
		notes[fmt.Sprintf("notes/%d.md", i)] = "A note"
	}
	r.Commit("add", files{"docs/a.md": "one"})
	r.Commit("notes", notes)
	expect(t, r, detected, "add!:/a")
}

func TestARootMovedDownFromTheTop(t *testing.T) {
	r := gittest.New(t)
	r.Commit("add", files{"a.md": prose("a", 20), "stays.md": "b"})
	r.Write(files{"docs/.keep": ""})
	r.Git("mv", "a.md", "docs/a.md")
	r.Commit("move", nil)
	expect(t, r, pages.Settings{Root: "docs"}, "add!:/a move:/a", "add!:/stays move~!:")
}

func TestSnippetsCountAgainstThePagesThatIncludeThem(t *testing.T) {
	const outer, inner = "import A from '/snippets/outer.mdx'\n", "import B from './inner.mdx'\n"
	r := gittest.New(t)
	r.Commit("add", files{
		"docs.json":          `{"navigation": {}}`,
		"long.mdx":           outer + prose("long", 1000),
		"later.mdx":          prose("later", 100),
		"short.mdx":          outer,
		"snippets/outer.mdx": inner + prose("outer", 10),
		"snippets/inner.mdx": outer + prose("inner", 20), // a cycle
	})
	r.Commit("nested", files{"snippets/inner.mdx": outer + prose("new", 20)})
	r.Commit("swap", files{"later.mdx": outer + prose("later", 100), "long.mdx": prose("long", 1000)})
	r.Commit("word", files{"snippets/outer.mdx": inner + prose("outer", 11)})
	r.Git("rm", "snippets/inner.mdx")
	r.Commit("delete", nil)
	expect(t, r, detected,
		"add!:/later swap!:/later word~:/later delete~!:/later",
		"add!:/long nested~:/long swap:/long",
		"add!:/short nested~!:/short word~:/short delete~!:/short")
}

func TestARenamedSnippetIsNoMaterialChange(t *testing.T) {
	r := gittest.New(t)
	r.Commit("add", files{"conf.py": "", "index.rst": ".. include:: a.inc", "a.inc": prose("a", 50)})
	r.Git("mv", "a.inc", "b.inc")
	r.Commit("rename", files{"index.rst": ".. include:: b.inc"})
	expect(t, r, detected, "add!:/ rename:/ rename~:/")
}

func TestEachGeneratorsIncludesAreFound(t *testing.T) {
	for name, c := range map[string]struct {
		site    files
		snippet string
	}{
		"Docusaurus": {files{"w/docusaurus.config.js": "", "w/docs/a.mdx": "---\nslug: ../a\n---\nimport S from '@site/shared/s.mdx'"}, "w/shared/s.mdx"},
		"Starlight":  {files{"astro.config.ts": "starlight", "src/content/docs/a.mdx": "import S from '~/parts/s.mdx'"}, "src/parts/s.mdx"},
		"VitePress":  {files{"d/.vitepress/config.js": "", "d/a.md": "<<< @/code/s.js"}, "d/code/s.js"},
		"MkDocs":     {files{"mkdocs.yml": "markdown_extensions: [{pymdownx.snippets: {base_path: [parts]}}]", "docs/a.md": `--8<-- "s.md"`}, "parts/s.md"},
		"Hugo":       {files{"hugo.toml": "", "content/a.md": `{{% include "s" %}}`}, "assets/s.md"},
		"a bundle":   {files{"hugo.toml": "", "content/a/index.md": ""}, "content/a/part.md"},
		"Sphinx":     {files{"d/conf.py": "root_doc = 'a'", "d/a.rst": ".. literalinclude:: ../s.py"}, "s.py"},
		"Jekyll":     {files{"_config.yml": "", "a.md": "{% include s.html %}"}, "_includes/s.html"},
	} {
		t.Run(name, func(t *testing.T) {
			r := gittest.New(t)
			c.site[c.snippet] = "one"
			r.Commit("add", c.site)
			r.Commit("edit", files{c.snippet: "two"})
			_, commits, traced := read(t, r.Dir, detected)
			if len(traced) != 1 || len(traced[0].Events) != 2 {
				t.Fatalf("got %+v, want one page with two events", traced)
			}
			if e := traced[0].Events[1]; !e.Indirect || !e.Material || e.Change != &commits[1].Changes[0] {
				t.Errorf("got %+v, want a material, indirect event that points into the commits", e)
			}
		})
	}
}

func TestTranslationsShareAnOriginal(t *testing.T) {
	r := gittest.New(t)
	r.Commit("add", files{
		"hugo.toml": "[languages.en]\n[languages.tlh]", "content/a.md": "", "content/a.tlh.md": "", "content/pt-br/a.md": "",
		"content/_index.md": "", "content/de/_index.md": "", "content/v2/zh-hans/a.md": "", "content/api/id.md": "", "content/go/a.md": "",
	})
	_, _, traced := read(t, r.Dir, detected)
	got := map[string]string{}
	for _, page := range traced {
		got[page.Events[0].URL] = page.Events[0].Original
	}
	if diff := cmp.Diff(map[string]string{
		"/a": "/a", "/tlh/a": "/a", "/pt-br/a": "/a", "/": "/", "/de": "/", "/v2/zh-hans/a": "/v2/a", "/api/id": "/api/id", "/go/a": "/go/a",
	}, got); diff != "" {
		t.Error(diff)
	}
}
