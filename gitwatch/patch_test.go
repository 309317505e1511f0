package gitwatch

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"afterword/internal/model"
	"afterword/internal/testing/gittest"
)

func TestPatchesAsPeopleHaveThem(t *testing.T) {
	const name = "docs/guía rápida.md"
	r := site(t)
	r.Commit("Add", files{name: pageA, "docs/plain.md": pageA, "docs/fr/plain.md": pageA})
	r.Days(1).Commit("Draft", files{name: reword(proposed, "Install", "Get")})
	r.Commit("Docs", files{name: proposed, "docs/plain.md": proposed})
	show := func(flags ...string) string { return r.Git(append([]string{"diff", "HEAD~2"}, flags...)...) }
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(show())
	check(t, err)
	plain := func(before, after string) string {
		copies := gittest.New(t)
		copies.Write(files{before: pageA, after: proposed})
		cmd := exec.Command("diff", "-u", before, after)
		cmd.Dir = copies.Dir
		out, _ := cmd.Output() // 1 means that they differ
		return string(out)
	}
	both, one := []string{name, "docs/plain.md"}, []string{"docs/plain.md"}
	for form, tc := range map[string]struct {
		patch string
		want  []string
	}{
		"git diff":          {show(), both},
		"no context":        {show("-U0"), both},
		"no prefix":         {show("--no-prefix"), both},
		"in a subfolder":    {show("--relative=docs"), both},
		"format-patch":      {r.Git("format-patch", "--stdout", "HEAD~2"), both},
		"CRLF":              {strings.ReplaceAll(show(), "\n", "\r\n"), both},
		"UTF-16":            {utf16, both},
		"no last line end":  {strings.TrimSuffix(show(), "\n"), both},
		"in a code fence":   {"Here it is:\n```diff\n" + show() + "```\n", both},
		"diff -u of trees":  {plain("old/docs/plain.md", "new/docs/plain.md"), one},
		"diff -u of backup": {plain("docs/plain.md.orig", "docs/plain.md"), one},
		"diff -u of draft":  {plain("docs/plain.md", "draft.md"), one},
	} {
		t.Run(form, func(t *testing.T) {
			w := watchFor(t, r, model.Proposal{ID: "1", Skill: "tips", Recorded: r.Now, Patch: tc.patch})
			claimed := map[string]bool{}
			for _, s := range steps(w.commits) {
				if s.Claim.Skill != "" {
					claimed[s.Path] = true
				}
			}
			equal(t, "claimed files", len(claimed), len(tc.want))
			for _, path := range tc.want {
				equal(t, path, claimed[path], true)
			}
		})
	}
	listed, _, err := PatchFiles(r.Git("format-patch", "--stdout", "HEAD~2"))
	check(t, err)
	equal(t, "files", listed, both)
}

func TestBadPatches(t *testing.T) {
	for patch, want := range map[string]string{
		"":                     "changes no file",
		"just some words":      "changes no file",
		"\x1b[1mdiff --git a/": "--no-color",
		"--- a/a.md\n+++ b/a.md\n@@ -1,5 +1,5 @@\n-x\n+y\n": "malformed (line",
		strings.Repeat("x", MaxPatch+1):                     "over 16 MiB",
	} {
		_, _, err := PatchFiles(patch)
		wantError(t, err, want)
	}
}

func TestWorkTreePatchLeavesOutWhatTheUserIgnoresEverywhere(t *testing.T) {
	r, home := site(t), t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("XDG_CONFIG_HOME", "")
	r.Write(files{"notes.md": "private", "plans.md": "private"})
	listed := func() []string {
		patch, err := WorkTreePatch(t.Context(), r.Dir)
		check(t, err)
		names, _, err := PatchFiles(patch)
		check(t, err)
		return names
	}
	check(t, os.CopyFS(home, files{".config/git/ignore": "notes.md\n"}.FS()))
	equal(t, "by git's default file", listed(), []string{"plans.md"})
	check(t, os.CopyFS(home, files{".gitconfig": "[core]\n\texcludesFile = ~/ignored\n", "ignored": "plans.md\n"}.FS()))
	equal(t, "by core.excludesFile", listed(), []string{"notes.md"})
}

func TestWorkTreePatch(t *testing.T) {
	r := site(t)
	r.Commit("More", files{
		".gitignore": "build/\n", "docs/.gitignore": "draft.md\n", "docs/code.rst": ".. literalinclude:: demo.py\n",
		"docs/demo.py": "print(1)\n", "settings.env": "KEY=1\n", "same.md": "one\ntwo\n",
	})
	_, err := WorkTreePatch(t.Context(), r.Dir)
	wantError(t, err, "no document has uncommitted changes")

	r.Write(files{"b.md": page("Staged", "beta")})
	r.Git("add", "b.md")
	r.Write(files{
		"a.md": proposed, "docs/né w.md": "# New\n\nNo line end", "docs/demo.py": "print(2)\n", "same.md": "one\r\ntwo\r\n",
		"settings.env": "KEY=2\n", "build/out.html": "built", "docs/draft.md": "ignored",
	})
	check(t, os.Remove(filepath.Join(r.Dir, "c.md")))
	status := r.Git("status", "--porcelain")
	patch, err := WorkTreePatch(t.Context(), filepath.Join(r.Dir, "docs"))
	check(t, err)
	equal(t, "status", r.Git("status", "--porcelain"), status)
	listed, _, err := PatchFiles(patch)
	check(t, err)
	equal(t, "files", listed, []string{"a.md", "b.md", "c.md", "docs/né w.md", "docs/demo.py"})

	// Git itself can apply it, and its commit is found.
	clone, file := r.Clone(), filepath.Join(t.TempDir(), "patch")
	check(t, os.WriteFile(file, []byte(patch), 0o600))
	clone.Git("apply", file)
	clone.Commit("Docs", nil)
	clone.Git("remote", "remove", "origin")
	claims := watchFor(t, clone, model.Proposal{ID: "1", Skill: "tips", Recorded: r.Now, Patch: patch}).claims()
	for _, path := range listed {
		equal(t, path, claims[path], "tips by proposal")
	}

	_, err = WorkTreePatch(t.Context(), r.Clone("--bare").Dir)
	wantError(t, err, "bare")
}

func TestWorkTreePatchOfASparseCheckout(t *testing.T) {
	r := site(t)
	r.Commit("More", files{"docs/d.md": pageA, "blog/e.md": pageA})
	r.Git("sparse-checkout", "set", "--sparse-index", "docs")
	r.Write(files{"docs/d.md": proposed})
	patch, err := WorkTreePatch(t.Context(), r.Dir)
	check(t, err)
	listed, _, err := PatchFiles(patch)
	check(t, err)
	equal(t, "files", listed, []string{"docs/d.md"})
}

func TestAWorkTreePatchDoesNotFollowLinks(t *testing.T) {
	r, outside := site(t), filepath.Join(t.TempDir(), "private")
	check(t, os.WriteFile(outside, []byte("hunter2"), 0o600))
	check(t, os.Symlink(outside, filepath.Join(r.Dir, "link.md")))
	r.Write(files{"a.md": proposed})
	patch, err := WorkTreePatch(t.Context(), r.Dir)
	check(t, err)
	equal(t, "the linked file is in the patch", strings.Contains(patch, "hunter2"), false)
}
