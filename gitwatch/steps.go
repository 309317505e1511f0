package gitwatch

import (
	"maps"

	"afterword/internal/model"
)

// A step is a change in its place in its file's history.
type step struct {
	*model.Change
	commit   *model.Commit
	sides    []*model.MergedCommit // in a merge, the side commits that touched the file
	previous *step                 // the file's change before this one, followed through moves
}

// steps returns every change of commits, in order.
func steps(commits []model.Commit) []step {
	all := make([]step, 0, countChanges(commits)) // never grows, so pointers into it hold
	latest := map[string]*step{}
	for i := range commits {
		commit := &commits[i]
		sides := sidesByPath(commit)
		for j := range commit.Changes {
			change := &commit.Changes[j]
			all = append(all, step{change, commit, sides[change.Path], latest[change.Origin()]})
			delete(latest, change.OldPath)
			latest[change.Path] = &all[len(all)-1]
		}
	}
	return all
}

func countChanges(commits []model.Commit) (n int) {
	for i := range commits {
		n += len(commits[i].Changes)
	}
	return n
}

// undone returns the steps that s reverts, newest first.
func (s *step) undone() (undone []*step) {
	for earlier := s.previous; earlier != nil && len(undone) < len(s.Reverts); earlier = earlier.previous {
		if earlier.commit.Hash == s.Reverts[len(undone)] {
			undone = append(undone, earlier)
		}
	}
	return undone
}

// undoneEdits returns, by ID, how much was reverted of each edit that has lost anything.
func undoneEdits(all []step) map[string]model.Undone {
	type file struct{ edit, path string }
	reverted := map[file]bool{} // has a key for each file of each edit
	for i := range all {
		if s := &all[i]; s.Edit != "" && !reverted[file{s.Edit, s.Path}] {
			reverted[file{s.Edit, s.Path}] = false
		}
		for _, undone := range all[i].undone() {
			if undone.Edit != "" {
				reverted[file{undone.Edit, undone.Path}] = true
			}
		}
	}
	edits := map[string]model.Undone{}
	for f, was := range reverted {
		u := edits[f.edit]
		if u.Of++; was {
			u.Files++
		}
		edits[f.edit] = u
	}
	maps.DeleteFunc(edits, func(_ string, u model.Undone) bool { return u.Files == 0 })
	return edits
}
