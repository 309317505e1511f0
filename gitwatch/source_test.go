package gitwatch

import (
	"slices"
	"testing"

	"afterword/internal/model"
)

func TestPullRequestNumbers(t *testing.T) {
	for message, want := range map[string]int{
		"Retitle the guides (#7)\n\n* One (#3)":                  7,
		"Retitle (#7) [skip ci]":                                 7,
		"Revert \"Retitle (#5)\" (#7)":                           7,
		"Merge pull request #7 from acme/titles\n\nRetitle (#3)": 7,
		"Merge branch 'titles' into 'main'\r\n\r\nCloses #3\r\n\r\nSee merge request acme/docs!7\r\n": 7,
		"Retitle\n\nSee merge request !3\n\nSee merge request !7":                                     7,
		"Retitle\n\nSee merge request https://git.example.com/acme/docs/-/merge_requests/7":           7,
		"Retitle (acme/docs!7)": 7,
		"Retitle (!7)":          7,
		"Merge pull request 'Retitle (#3)' (#7) from titles into main":                  7,
		"Retitle\n\nReviewed-on: https://git.example.com/acme/docs/pulls/7":             7,
		"Merged in titles (pull request #7)\n\nRetitle":                                 7,
		"Pull request #7: Retitle (#3)":                                                 7,
		"Merge pull request #7 in ACME/docs from titles to main":                        7,
		"Merged PR 7: Retitle":                                                          7,
		"Merge pull request 7 from titles into main":                                    7,
		"Revert \"Retitle (#5)\"":                                                       0,
		"Revert \"Merge branch 'titles' into 'main'\"\n\nThis reverts merge request !5": 0,
		"Retitle (fixes #5)":                                                            0,
		"Follow up (#5) with new titles":                                                0,
		"Retitle\n\nAs promised (#5)":                                                   0,
		"Retitle (#12345678901234567890)":                                               0,
	} {
		equal(t, message, PullRequest(message), want)
	}
}

// commitsOf returns the commits of each edit.
func commitsOf(edits []model.Edit) (commits [][]string) {
	for _, e := range edits {
		commits = append(commits, e.Commits)
	}
	return commits
}

// busyDay returns a site with two squashes, a merge and two direct commits on one day, and the commits of each edit.
func busyDay(t *testing.T, label string) (*watcher, [][]string) {
	r := site(t)
	r.Commit("More", files{"d.md": page("D", "delta"), "e.md": page("E", "eta")})
	w := watch(t, r.Days(1))
	w.grouping.Unlabelled = func(c *model.Change) bool { return c.OldBlob != "" }
	commit := func(subject, file string) string {
		defer w.pass()
		return r.Commit(subject+label, files{file: page(subject, file)})
	}
	first, direct, second := commit("One (#1)", "a.md"), commit("Two", "b.md"), commit("Three (#2)", "c.md")
	r.Git("switch", "--create", "side")
	commit("Four", "d.md")
	r.Git("switch", "main")
	merge := r.Merge("side", "Merge branch 'side'")
	return w, [][]string{{first}, {direct, commit("Five", "e.md")}, {second}, {merge}}
}

func TestEachPullRequestIsAnEditAndDirectCommitsAreOne(t *testing.T) {
	for skill, label := range map[string]string{"titles": "\n\nSkill: titles", "": ""} {
		w, want := busyDay(t, label)
		equal(t, "commits", commitsOf(w.edits), want)
		equal(t, "numbers", []int{w.edits[0].PullRequest, w.edits[1].PullRequest, w.edits[2].PullRequest}, []int{1, 0, 2})
		equal(t, "subjects", slices.Concat(w.edits[1].Subjects, w.edits[3].Subjects), []string{"Two", "Five", "Four"})
		equal(t, "the direct commits' ID", w.edits[1].ID, model.NewID("docs", skill, "2026-01-03"))

		backfill := watch(t, w.repo)
		backfill.grouping.Unlabelled = w.grouping.Unlabelled
		equal(t, "a backfill's edits", backfill.pass().edits, w.edits)
	}
}

// lump puts every change that has an edit in one, as format 1 did with a skill's day.
func (w *watcher) lump(id string) {
	lumped := model.Edit{ID: id, Attribution: w.edits[0].Attribution}
	for _, s := range steps(w.commits) {
		if s.Edit != "" {
			s.Edit, lumped.Commits = id, append(lumped.Commits, s.commit.Hash)
		}
	}
	w.edits, w.grouping.Stored = []model.Edit{lumped}, map[string]model.Edit{id: lumped}
}

func TestALumpedEditIsPartedUnlessItWasMeasured(t *testing.T) {
	id := model.NewID("docs", "titles", "2026-01-03")
	w, _ := busyDay(t, "\n\nSkill: titles")
	want := w.edits
	w.lump(id)
	equal(t, "parted", w.pass().edits, want)

	w.lump(id)
	lumped := commitsOf(w.edits)
	equal(t, "measured", commitsOf(w.measure().pass().edits), lumped)
	equal(t, "its ID", w.edits[0].ID, id)
	equal(t, "its number", w.edits[0].PullRequest, 0)

	late := w.repo.Commit("Six\n\nSkill: titles", files{"a.md": proposed})
	equal(t, "with a later commit of the day", commitsOf(w.pass().edits), append(lumped, []string{late}))
}

func TestTheFirstPartOfALumpedEditKeepsItsID(t *testing.T) {
	r := site(t)
	one, two := propose(r, "tips", files{"a.md": proposed}), propose(r, "tips", files{"b.md": page("Billing", "beta")})
	r.Commit("Docs", files{"a.md": proposed, "b.md": page("Billing", "beta")})
	w := watchFor(t, r, one, two)
	second := w.edits[1].ID
	w.lump("old")
	for range 2 {
		w.pass()
		equal(t, "IDs", []string{w.edits[0].ID, w.edits[1].ID}, []string{"old", second})
	}
}

func TestAWithdrawnVerdictReturnsOnlyToItsOwnCommits(t *testing.T) {
	r := site(t)
	r.Commit("One", files{"a.md": proposed})
	r.Commit("Two", files{"b.md": page("B2", "beta")})
	w := watch(t, r)
	idBy := func(message string) string {
		w.rules = []Rule{{Message: message, Skill: "bot"}}
		return w.pass().measure().edits[0].ID
	}
	first := idBy("One")
	if other := idBy("Two"); other == first {
		t.Error("another commit has the measured edit's ID")
	}
	equal(t, "ID", idBy("One"), first)
}

func TestProposalsMakeEdits(t *testing.T) {
	a, both := files{"a.md": proposed}, files{"a.md": proposed, "b.md": page("Billing and invoices", "beta")}
	for name, tc := range map[string]struct {
		threads [2]string
		want    []int // each edit's proposal
	}{
		"two threads in one checkout":    {[2]string{"one", "two"}, []int{0, 1}},
		"one thread that proposes again": {[2]string{"one", "one"}, []int{1}},
	} {
		t.Run(name, func(t *testing.T) {
			r := site(t)
			proposals := []model.Proposal{propose(r, "tips", a), propose(r, "tips", both)}
			proposals[0].Thread, proposals[1].Thread = tc.threads[0], tc.threads[1]
			r.Commit("Docs (#7)\n\nSkill: tips", both)
			w := watchFor(t, r, proposals...)
			var got, want []model.Edit
			for _, e := range w.edits {
				got = append(got, model.Edit{Proposal: e.Proposal, Thread: e.Thread, PullRequest: e.PullRequest})
			}
			for _, i := range tc.want {
				want = append(want, model.Edit{Proposal: proposals[i].ID, Thread: proposals[i].Thread, PullRequest: 7})
			}
			equal(t, "edits", got, want)

			late := watchFor(t, r)
			for i := range proposals {
				late.proposals = proposals[:i+1]
				late.pass()
			}
			equal(t, "edits when the commit is seen first", late.edits, w.edits)
		})
	}
}

func TestASharedFileGoesToTheThreadThatMadeItsChange(t *testing.T) {
	r := site(t)
	small := reword(pageA, "part9 fits together with the rest", "part9 fits in among the others")
	both := reword(small, "title: A", "title: Install the command line tool")
	first, second := propose(r, "tips", files{"a.md": small}), propose(r, "tips", files{"a.md": both})
	first.Thread, second.Thread = "wording", "title"
	r.Commit("Docs", files{"a.md": both})
	w := watchFor(t, r, first, second)
	equal(t, "landed", w.landed, []bool{true, true})
	equal(t, "thread and proposal", []string{w.edits[0].Thread, w.edits[0].Proposal}, []string{"title", second.ID})
}
