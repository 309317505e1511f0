package gitwatch

import (
	"testing"

	"afterword/internal/testing/gittest"
)

func TestForcePush(t *testing.T) {
	more := proposed + "\nA closing line.\n"
	for name, tc := range map[string]struct {
		rewrite func(*gittest.Repo)
		kept    bool
		claim   string
	}{
		"rebased, without its label": {func(r *gittest.Repo) {
			typo := func(text string) string { return reword(text, "part9", "part nine") }
			r.Commit("Typo", files{"a.md": typo(pageA)})
			r.Commit("One", files{"a.md": typo(proposed)})
		}, true, "tips by skill_line"},
		"squashed": {func(r *gittest.Repo) { r.Commit("All\n\nSkill: tips", files{"a.md": more}) }, true, "tips by skill_line"},
		"squashed with a writer's change": {func(r *gittest.Repo) {
			r.Commit("All\n\nSkill: tips", files{"a.md": reword(more, "title: A", "title: Alpha")})
		}, true, "tips by skill_line, mixed"},
		"dropped":  {func(r *gittest.Repo) { r.Commit("Other", files{"a.md": page("Other", "alpha")}) }, false, ""},
		"replaced": {func(r *gittest.Repo) { r.Commit("New\n\nSkill: tips", files{"a.md": page("Other", "alpha")}) }, false, "tips by skill_line"},
	} {
		t.Run(name, func(t *testing.T) {
			r := site(t)
			r.Commit("One\n\nSkill: tips", files{"a.md": proposed})
			r.Commit("Two\n\nSkill: tips", files{"a.md": more})
			r.Commit("By hand", files{"a.md": reword(more, "title: A", "title: Alpha")})
			w := watch(t, r).pass()
			old := w.edits[0]

			r.Days(20).Git("reset", "--hard", "HEAD~3")
			tc.rewrite(r)
			w.lastPass = r.Now
			equal(t, "kept commits", w.pass().kept, 1)
			equal(t, "claim", w.pass().claims()["a.md"], tc.claim)
			if tc.kept {
				old.Commits, old.Subject, old.Subjects = []string{r.Head()}, w.edits[0].Subject, w.edits[0].Subjects
				equal(t, "edits", len(w.edits), 1)
				equal(t, "edit", w.edits[0], old)
			} else if len(w.edits) > 0 && (w.edits[0].ID == old.ID || !w.edits[0].Landed.Equal(r.Now)) {
				t.Errorf("edits = %+v, want the old one withdrawn", w.edits)
			}
		})
	}
}

func TestARewriteThatMovesEveryFileKeepsEdits(t *testing.T) {
	r := site(t)
	r.Commit("One\n\nSkill: tips", files{"a.md": proposed})
	w := watch(t, r).pass()
	old := w.edits[0]
	r.Days(20).Git("switch", "--orphan", "moved")
	r.Commit("Start", files{"docs/a.md": pageA})
	old.Commits = []string{r.Commit("One", files{"docs/a.md": proposed})}
	r.Git("branch", "-M", "main")
	equal(t, "edit", w.pass().edits[0], old)
	equal(t, "kept commits", w.kept, 0)
}

func TestAProposalStaysLandedThroughAForcePush(t *testing.T) {
	r := site(t)
	p := propose(r, "tips", files{"a.md": proposed})
	r.Commit("Docs", files{"a.md": proposed})
	w := watchFor(t, r, p)
	old := w.edits[0]
	r.Days(90).Git("commit", "--amend", "--no-edit")
	old.Commits = []string{r.Head()}
	equal(t, "edit", w.pass().edits[0], old)
	equal(t, "landed", w.landed[0], true)
}
