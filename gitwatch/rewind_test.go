package gitwatch

import (
	"testing"
	"time"

	"afterword/internal/model"
)

// rewound returns a watcher that has measured two edits and then seen the branch without them, those
// edits, and the old tip. One was pushed late and the other named by a platform, which git cannot tell again.
func rewound(t *testing.T) (w *watcher, edits []model.Edit, tip string) {
	r := site(t)
	w = watch(t, r).passOn(5)
	r.Days(-3).Commit("One\n\nSkill: tips", files{"a.md": proposed})
	tip = r.Days(4).Commit("Two", files{"b.md": page("B2", "beta")})
	w.proposals = []model.Proposal{{ID: "1", Skill: "titles", Thread: "T", Commit: tip}}
	edits = w.passOn(1).measure().edits
	r.Git("reset", "--hard", "HEAD~2")
	equal(t, "edits while rewound", len(w.passOn(1).edits), 0)
	return w, edits, tip
}

func TestARewoundBranchThatComesBackLosesNothing(t *testing.T) {
	for name, restore := range map[string]func(w *watcher, tip string){
		"the same commits": func(w *watcher, tip string) { w.repo.Git("reset", "--hard", tip) },
		"one at a time": func(w *watcher, tip string) {
			w.repo.Git("reset", "--hard", tip+"~1")
			w.passOn(1).repo.Git("reset", "--hard", tip)
		},
		"rebased on new work": func(w *watcher, tip string) {
			w.repo.Commit("Meanwhile", files{"c.md": page("C2", "gamma")})
			w.passOn(1).repo.Git("cherry-pick", tip+"~1", tip)
		},
		"merged": func(w *watcher, tip string) { w.repo.Merge(tip, "Restore") },
	} {
		t.Run(name, func(t *testing.T) {
			w, want, tip := rewound(t)
			restore(w.passOn(1), tip)
			for i, e := range w.passOn(1).edits {
				want[i].Commits = e.Commits
			}
			equal(t, "edits", w.edits, want)
			equal(t, "removals", len(w.removals), 0)
		})
	}
}

func TestOnlyALongAbsenceIsAChangeThatReadersSaw(t *testing.T) {
	w, want, tip := rewound(t)
	lastSeen := w.lastPass.AddDate(0, 0, -1)
	seen := func() (times []time.Time) {
		for _, change := range Erased(w.removals)[0].Changes {
			times = append(times, change.Arrived)
		}
		return times
	}
	equal(t, "while it is gone", seen(), []time.Time{want[0].Landed, lastSeen})
	stillGone := w.passOn(3).lastPass
	w.repo.Git("reset", "--hard", tip)
	equal(t, "edits", w.passOn(1).edits, want)
	equal(t, "after its return", seen(), []time.Time{lastSeen, stillGone})
}

func TestAChangeMergedFromABranchOnceFollowedIsNew(t *testing.T) {
	r := site(t)
	tip := r.Commit("Staged\n\nSkill: tips", files{"a.md": proposed})
	w := watch(t, r).passOn(1)
	r.Git("reset", "--hard", "HEAD~1")
	w.lastPass = time.Time{} // as when the branch setting changes
	equal(t, "what readers saw", len(Erased(w.passOn(1).removals)), 0)
	r.Days(20).Merge(tip, "Publish")
	equal(t, "landed", w.pass().edits[0].Landed, r.Now)
}

func TestNewerCodeReadsHistoryAgain(t *testing.T) {
	r := site(t)
	w := watch(t, r).passOn(5)
	r.Days(-3).Commit("Late\n\nSkill: tips", files{"a.md": proposed, "d.md": page("D", "delta")})
	hosted := r.Days(4).Commit("Hosted", files{"b.md": page("B2", "beta")})
	r.Commit("Prose\n\nSkill: explain (not list) the options", files{"c.md": page("C2", "gamma")})
	r.Commit("Sharpen\n\nSkill: titles", files{"a.md": reword(proposed, "title: A", "title: Alpha")})
	w.proposals = []model.Proposal{{ID: "1", Skill: "links", Commit: hosted}}
	w.passOn(1).repo.Git("commit", "--amend", "--message", "Sharpen titles") // only the stored claim now names the skill
	w.passOn(1).proposals = nil
	want, wantEdits := w.commits, w.edits

	w.pass().removals = nil // gives it a copy to spoil, as older code might have
	w.commits[1].Changes = w.commits[1].Changes[:1]
	w.commits[3].Changes[0].Claim, w.commits[3].Changes[0].Edit = model.Claim{Skill: "explain", By: model.BySkillLine}, "prose"
	for i := range w.commits {
		w.commits[i].ReadBy, w.commits[i].Changes[0].Diff = 0, model.Diff{}
	}
	equal(t, "commits", w.passOn(90).commits, want)
	equal(t, "edits", w.edits, wantEdits)
	equal(t, "removals", len(w.removals), 0)
	equal(t, "kept by the next pass", w.pass().kept, len(want))
}

func TestAChangeThatOlderCodePassedOverKeepsItsCommitsTime(t *testing.T) {
	r := site(t)
	made := r.Now
	r.Commit("Edit\n\nSkill: tips", files{"a.md": proposed})
	w := watch(t, r).passOn(30)
	w.commits[1].ReadBy, w.commits[1].Changes = 0, nil
	equal(t, "landed", w.passOn(1).edits[0].Landed, made)
}

func TestAnotherBranchsRemovalsAreNotWhatReadersSaw(t *testing.T) {
	w, _, _ := rewound(t)
	w.lastPass = time.Time{} // as when the branch setting changes
	equal(t, "erased", len(Erased(w.pass().removals)), 0)
}

func TestPastTheLimitTheRemovalsOfEditsAreKept(t *testing.T) {
	removals := make([]model.Removal, maxRemovals+2)
	removals[0].Change.Edit = "oldest"
	kept := worthKeeping(removals)
	equal(t, "kept", len(kept), maxRemovals)
	equal(t, "the first", kept[0].Change.Edit, "oldest")
}
