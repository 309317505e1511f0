package gitwatch

import (
	"testing"

	"afterword/internal/model"
)

func TestWhichProposalsNewCommitsMayLand(t *testing.T) {
	growth := GrowthOf([]model.Commit{
		{Hash: "aaaa1111", Changes: []model.Change{{Path: "docs/quiet/index.md"}, {Path: "docs/first.md"}}},
		{Hash: "bbbb2222", Changes: []model.Change{{Path: "docs/second.md", OldPath: "docs/first.md"}}},
		{Hash: "cccc3333", Changes: []model.Change{{Path: "docs/busy/index.md"}, {Path: "docs/second.md"}}},
	}, 2)
	patch := func(from, to string) model.Proposal {
		return model.Proposal{OldFiles: []string{from}, Files: []string{to}}
	}
	for name, c := range map[string]struct {
		proposal model.Proposal
		want     bool
	}{
		"a changed file":            {patch("docs/busy/index.md", "docs/busy/index.md"), true},
		"a diff from a subfolder":   {patch("busy/index.md", "busy/index.md"), true},
		"a diff against a draft":    {patch("docs/second.md", "draft.md"), true},
		"a file that has moved":     {patch("docs/first.md", "docs/first.md"), true},
		"an old record":             {model.Proposal{Files: []string{"draft.md"}}, true},
		"a new commit":              {model.Proposal{Commit: "cccc333"}, true},
		"an old commit":             {model.Proposal{Commit: "bbbb222"}, false},
		"another file of that name": {patch("docs/quiet/index.md", "docs/quiet/index.md"), false},
	} {
		if got := growth.MayLand(c.proposal); got != c.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}
