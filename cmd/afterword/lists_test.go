package main

import (
	"encoding/csv"
	"slices"
	"strconv"
	"strings"
	"testing"

	"afterword/internal/testing/gittest"
	"afterword/internal/testing/sitetest"
	"afterword/internal/wire"
)

func TestEditsAreFilteredAndExported(t *testing.T) {
	t.Parallel()
	site, sh, _ := winningSite(t)
	site.Edit(135, "=Shorten\n\nSkill: intros", 0, 8)
	sh.run("run", "--now", sitetest.Date(140))
	for flags, want := range map[string]string{
		"--since " + sitetest.Date(135): "intros",
		"--until " + sitetest.Date(90):  "titles",
		"--page /page-8/":               "intros",
		"--verdict improved,worsened":   "titles",
		"--skill titles --page /page-8": "",
		// As it stood then, the win was still waiting.
		"--verdict waiting --now " + sitetest.Date(95): "titles",
	} {
		edits := runJSON[[]wire.Edit](sh, strings.Fields("edits "+flags)...)
		if got := strings.Join(wire.List(edits, func(e wire.Edit) string { return e.Skill }), " "); got != want {
			t.Errorf("%s: got %q, want %q", flags, got, want)
		}
	}
	rows, err := csv.NewReader(strings.NewReader(sh.run("edits", "--csv"))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	effect, err := strconv.ParseFloat(rows[1][slices.Index(rows[0], "effect")], 64)
	if err != nil || effect != runJSON[[]wire.Edit](sh, "edits")[0].Effect || !slices.Contains(rows[2], "'=Shorten") {
		t.Errorf("%v: %q", err, rows)
	}
	wantText(t, sh.run("skills", "--markdown"), "| Skill |", "| `titles` |")
	for _, misuse := range []string{"--verdict won", "--csv --json", "--since 2026-02-02 --until 2026-02-01"} {
		if o := sh.try(strings.Fields("edits " + misuse)...); o.code != exitUsage {
			t.Errorf("%s: %+v", misuse, o)
		}
	}
}

func TestMarkdownLinksPagesAsTheyAreServed(t *testing.T) {
	t.Parallel()
	site := sitetest.New(t)
	site.Repo.Commit("Configure", gittest.Files{
		"mkdocs.yml": "site_url: https://docs.example.com\nuse_directory_urls: false", "docs/guide/index.md": "# Guide",
	})
	site.Edit(90, "Retitle\n\nSkill: titles", 0, 1)
	site.Repo.Commit("Retitle\n\nSkill: titles", gittest.Files{"docs/guide/index.md": "# First steps"})
	site.Export(0, 91)
	site.Config()
	sh := newShell(t, site.Dir)
	sh.run("run", "--now", sitetest.Date(92))
	wantText(t, sh.run("edits", "--markdown"), "https://docs.example.com/page-1.html", "https://docs.example.com/guide/")
}
