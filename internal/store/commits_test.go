package store_test

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"afterword/internal/model"
	"afterword/internal/store"
	"afterword/internal/testing/sitetest"
)

func TestNoCommitOfALongHistoryTakesAnythingFromItsNeighbour(t *testing.T) {
	sitetest.EachDatabase(t, func(t *testing.T, address string) {
		db, commits := open(t, address), make([]model.Commit, 1201)
		fill(t, db, "docs")
		for i := range commits {
			commits[i].Hash = fmt.Sprintf("%06x", i)
			for j := range i * 5 % 13 {
				change := model.Change{Path: fmt.Sprint(i, "/", j)}
				if i%2 == 0 {
					change.Claim.Skill, change.Document.Includes = "titles", []string{change.Path}
				}
				commits[i].Changes = append(commits[i].Changes, change)
			}
		}
		must(t, db.SaveCommits(t.Context(), "docs", store.HistoryUpdate{Commits: commits}))
		got, err := commitsOf(t, db, "docs")
		must(t, err)
		if diff := cmp.Diff(commits, got); diff != "" {
			t.Error(diff)
		}
	})
}

func commitsOf(t *testing.T, db *store.DB, site string) ([]model.Commit, error) {
	history, err := db.History(t.Context(), site)
	if err != nil {
		return nil, err
	}
	return history.Decode(t.Context())
}
