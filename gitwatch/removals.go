package gitwatch

import (
	"slices"
	"time"

	"afterword/internal/model"
)

const (
	// longAbsence is how long a change must be known to have been off the branch for its going and its return
	// to count as changes to its page. Less is a slip, and too few of a window's days to matter.
	longAbsence = 3 * 24 * time.Hour
	// maxRemovals bounds what is remembered of force-pushes.
	maxRemovals = 50_000
)

// removalsOf returns a Removal for each change of before[kept:], whether or not the new commits repeat it.
func removalsOf(before, after []model.Commit, kept int, p Period) []model.Removal {
	if kept == len(before) {
		return nil
	}
	oldBlobs, blobs := lastBlobs(before), lastBlobs(after)
	removals := make([]model.Removal, 0, countChanges(before[kept:]))
	for _, c := range before[kept:] {
		for _, change := range c.Changes {
			change.Document = model.Document{}
			removals = append(removals, model.Removal{
				Commit: c.Hash, Change: change, LastSeen: p.From, Noticed: p.Until, Undone: oldBlobs[change.Path] != blobs[change.Path],
			})
		}
	}
	return removals
}

func lastBlobs(commits []model.Commit) map[string]string {
	blobs := map[string]string{}
	for i := range commits {
		for j := range commits[i].Changes {
			change := &commits[i].Changes[j]
			blobs[change.Path] = change.Blob
		}
	}
	return blobs
}

// worthKeeping drops the removals that came back soon, which are as if they had never been.
// Past the limit, it keeps those that were in edits, and then the newest.
func worthKeeping(removals []model.Removal) []model.Removal {
	removals = slices.DeleteFunc(removals, func(r model.Removal) bool {
		return !r.Returned.IsZero() && (r.LastSeen.IsZero() || r.Returned.Sub(r.Noticed) < longAbsence)
	})
	excess := len(removals) - maxRemovals
	removals = slices.DeleteFunc(removals, func(r model.Removal) bool {
		if excess <= 0 || r.Change.Edit != "" {
			return false
		}
		excess--
		return true
	})
	return slices.Clone(removals[max(excess, 0):]) // frees the room that all of them took
}

// Erased returns what readers saw that the history does not show. For each removal that matters,
// that is the change itself while it is gone, its undoing at the time of the push, and its return.
func Erased(removals []model.Removal) (erased []model.Commit) {
	for _, r := range removals {
		c := r.Change
		if r.LastSeen.IsZero() || !c.Diff.Material && c.Claim.Skill == "" {
			continue
		}
		var changes []model.Change
		if r.Missing() {
			changes = append(changes, model.Change{Path: c.Path, Arrived: c.Arrived, Diff: c.Diff, Claim: c.Claim, Edit: c.Edit})
		}
		if r.Undone {
			changes = append(changes, model.Change{Path: c.Path, Arrived: r.LastSeen, Diff: c.Diff, Reverts: []string{r.Commit}})
		}
		if r.Undone && !r.Missing() {
			changes = append(changes, model.Change{Path: c.Path, Arrived: r.Returned, Diff: c.Diff})
		}
		erased = append(erased, model.Commit{Hash: r.Commit, Time: r.LastSeen, Changes: changes})
	}
	return erased
}
