package gitwatch_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"afterword/gitwatch"
	"afterword/internal/testing/gittest"
)

func TestChangedFilesAreTheSameWhetherOrNotTheCommitWasJustRead(t *testing.T) {
	for _, others := range []int{2, 40} {
		r, changed := gittest.New(t), gittest.Files{"docs/a.md": "two"}
		for i := range others {
			changed[fmt.Sprintf("src/%d.go", i)] = "package src"
		}
		parent := r.Commit("First", gittest.Files{"docs/a.md": "one", "mkdocs.yml": ""})
		commit := r.Commit("Second", changed)
		repo, err := gitwatch.Open(t.Context(), gitwatch.Settings{Repo: r.Dir}, "")
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = repo.Close() })
		for range 2 {
			var got []string
			err := repo.ChangedFiles(parent, commit, func(path string) { got = append(got, path) })
			if slices.Sort(got); err != nil || !slices.Equal(got, slices.Sorted(maps.Keys(changed))) {
				t.Errorf("got %q (%v)", got, err)
			}
			if _, _, err := repo.Advance(gitwatch.History{}, commit, gitwatch.Period{}); err != nil {
				t.Fatal(err)
			}
		}
	}
}
