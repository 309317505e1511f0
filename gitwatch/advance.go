package gitwatch

import (
	"slices"
	"time"

	"github.com/go-git/go-git/v5/plumbing"

	"afterword/internal/model"
)

// A History is what is known of a branch.
type History struct {
	Commits  []model.Commit  // first-parent, oldest first
	Removals []model.Removal // in order of arrival
}

// A Period is the time in which a branch has moved.
type Period struct {
	From  time.Time // when it was last seen as it was; zero if no pass has seen this branch
	Until time.Time // when it is known to have been as it is now
}

// Advance returns the history of head. It reads only the commits that known lacks, or that
// older code read, and the first kept commits are known's own. Call [Attribute] on the result.
func (r *Repo) Advance(known History, head string, p Period) (h History, kept int, err error) {
	fresh, kept, err := r.list(upToDate(known.Commits), plumbing.NewHash(head))
	if err != nil {
		return History{}, 0, err
	}
	if h.Commits, err = r.extend(known.Commits, kept, fresh, p.From); err != nil {
		return History{}, 0, err
	}
	h.Removals = removalsOf(known.Commits, h.Commits, kept, p)
	for _, removal := range known.Removals {
		if p.From.IsZero() { // it was removed from another branch
			removal.LastSeen = time.Time{}
		}
		h.Removals = append(h.Removals, removal)
	}
	slices.SortStableFunc(h.Removals, func(a, b model.Removal) int { return a.Change.Arrived.Compare(b.Change.Arrived) })
	var absent []*model.Removal
	for i := range h.Removals {
		// Another branch's changes return only with a change of branch. Merged from there, they are new here.
		if removal := &h.Removals[i]; removal.Missing() || p.From.IsZero() && removal.Returned.IsZero() {
			absent = append(absent, removal)
		}
	}
	if err := r.inherit(h.Commits[kept:], absent); err != nil {
		return History{}, 0, err
	}
	h.Removals = worthKeeping(h.Removals)
	return h, kept, nil
}

// extend returns the first kept of the known commits, and then the fresh ones.
func (r *Repo) extend(known []model.Commit, kept int, fresh []newCommit, lastSeen time.Time) ([]model.Commit, error) {
	commits := slices.Grow(slices.Clip(known[:kept]), len(fresh))
	if len(fresh) == 0 {
		return commits, nil
	}
	if err := r.read(commits, fresh); err != nil {
		return nil, err
	}
	for i := range fresh {
		notBefore := lastSeen
		if at := kept + i; at < len(known) && known[at].Hash == fresh[i].Hash.String() { // it is only being read again
			notBefore = time.Time{}
		}
		commits = append(commits, fresh[i].finish(notBefore))
	}
	return commits, r.markReverts(commits, kept)
}
