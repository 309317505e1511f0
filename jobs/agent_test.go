package jobs_test

import (
	"testing"

	"afterword/internal/model"
	"afterword/internal/testing/gittest"
)

const byClaude = "Retitle\n\nCo-authored-by: Claude <noreply@anthropic.com>"

func TestAnAgentsChangeToPagesIsAnEditWithNoSetUp(t *testing.T) {
	eachDatabase(t, func(t *testing.T, f *fixture) {
		f.run(89)
		f.Edit(90, byClaude, -10, 1, 2, 3)
		f.Repo.Days(1).Commit(byClaude, gittest.Files{"main.go": "package main\n"})
		f.want(f.run(110), "claude improved")
		if got := f.wantPosts(1)[0].Data.Attribution; got != model.ByAgent {
			t.Errorf("got %s", got)
		}
		f.settings = []string{"agents: false"}
		f.want(f.run(111))
	})
}

// A database from before agents were known looks the same as one that had them off.
func TestTurningAgentsOnPostsNoOldResults(t *testing.T) {
	eachDatabase(t, func(_ *testing.T, f *fixture) {
		f.settings = []string{"agents: false"}
		f.run(89)
		f.Edit(90, byClaude, -10, 1, 2, 3)
		f.want(f.run(100))
		f.Edit(101, byClaude, -10, 4, 5)
		f.Edit(125, byClaude, -10, 0, 6)
		f.settings = nil
		f.run(130)
		f.wantPosts(0)
		f.want(f.run(160), "claude improved", "claude improved", "claude improved")
		f.wantPosts(1)
	})
}

func TestAMeasuredEditWithNoSkillDoesNotPassToAnAgent(t *testing.T) {
	eachDatabase(t, func(t *testing.T, f *fixture) {
		f.settings = []string{"all_commits: true", "agents: false"}
		f.run(89)
		f.Edit(90, byClaude, -10, 1, 2, 3)
		f.Edit(105, byClaude, -10, 4, 5)
		first := f.run(110).Edits[0]
		f.settings = f.settings[:1]
		result := f.run(130)
		if f.want(result, "improved", "claude improved"); result.Edits[0].ID != first.ID {
			t.Errorf("edit %s became %s", first.ID, result.Edits[0].ID)
		}
	})
}
