package gitwatch

import "afterword/internal/model"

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

// undone returns the step that s reverts, or nil.
func (s *step) undone() *step {
	if s.Reverts == "" {
		return nil
	}
	earlier := s.previous
	for earlier != nil && earlier.commit.Hash != s.Reverts {
		earlier = earlier.previous
	}
	return earlier
}

// allUndone adds to undone the steps since, where s restores the file as it was before them all.
func (s *step) allUndone() []*step {
	first := s.undone()
	if first == nil {
		return nil
	}
	all := []*step{first}
	for between := s.previous; s.Blob == first.OldBlob && between != first; between = between.previous {
		all = append(all, between)
	}
	return all
}
