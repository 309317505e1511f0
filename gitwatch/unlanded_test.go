package gitwatch_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"afterword/gitwatch"
	"afterword/internal/model"
	"afterword/internal/testing/gittest"
)

func published(t *testing.T, dir string) (*gitwatch.Repo, []model.Commit) {
	t.Helper()
	repo, err := gitwatch.Open(t.Context(), gitwatch.Settings{Repo: dir}, "")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { repo.Close() })
	head, err := repo.Head(time.Now().AddDate(100, 0, 0), "")
	if err != nil {
		t.Fatal(err)
	}
	history, _, err := repo.Advance(gitwatch.History{}, head, gitwatch.Period{Until: time.Now().AddDate(100, 0, 0)})
	if err != nil {
		t.Fatal(err)
	}
	return repo, history.Commits
}

func TestAnUnlandedChangeIsReadAsItsLandingWillBe(t *testing.T) {
	page := func(title string) string {
		return fmt.Sprintf("# %s\n\n%s", title, strings.Repeat("A line about "+title+".\n\n", 12))
	}
	git := gittest.New(t)
	git.Commit("Start", gittest.Files{"a.md": page("a"), "b.md": page("b"), "c.md": page("c"), "d.md": page("d"), "e.md": page("e"),
		"f.rst": ".. include:: part.txt\n", "part.txt": "Some words.\n", "main.go": "package main\n"})
	git.Git("checkout", "-qb", "work")
	git.Git("mv", "b.md", "moved.md")
	git.Git("rm", "-q", "c.md")
	git.Commit("One", gittest.Files{"a.md": strings.Replace(page("a"), "# a", "# A new title", 1), "main.go": "package secret\n"})
	git.Git("checkout", "-q", "main")
	git.Commit("Meanwhile", gittest.Files{"d.md": page("other")})
	git.Git("checkout", "-q", "work")
	git.Git("merge", "-q", "--no-edit", "main")
	tip := git.Commit("Two", gittest.Files{"new.md": page("new"), "part.txt": "Other words entirely.\n"})
	git.Git("checkout", "-q", "main")
	git.Commit("Later", gittest.Files{"e.md": page("later")})

	repo, commits := published(t, git.Dir)
	patches := map[string]string{"git diff": git.Git("diff", "main...work")}
	for _, ref := range []string{"work", "refs/heads/work", tip, tip[:8]} {
		patch, err := gitwatch.UnlandedPatch(t.Context(), git.Dir, "", ref)
		if patches[ref] = patch; err != nil || strings.Contains(patch, "secret") {
			t.Fatalf("%s: %v\n%s", ref, err, patch)
		}
	}
	if _, err := gitwatch.UnlandedPatch(t.Context(), git.Dir, "", "../config"); err == nil || !strings.Contains(err.Error(), "no branch") {
		t.Errorf("a name that is no branch gave %v", err)
	}
	git.Merge("work", "Merge")
	landed, after := published(t, git.Dir)
	for name, patch := range patches {
		changes, err := repo.Apply(commits, patch)
		byPath := cmpopts.SortSlices(func(a, b model.Change) bool { return a.Path < b.Path })
		if diff := cmp.Diff(after[len(after)-1].Changes, changes, byPath, cmpopts.IgnoreFields(model.Change{}, "Digest", "Arrived")); diff != "" || err != nil {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
		if _, err := landed.Apply(after, patch); err == nil || !strings.Contains(err.Error(), "landed already") {
			t.Errorf("%s, once landed: %v", name, err)
		}
	}
}
