package gitwatch

import (
	"path"
	"slices"

	"afterword/gitwatch/internal/lists"
	"afterword/internal/model"
)

// inherit gives the changes of fresh the arrival, claim and edit of the removed changes that
// they repeat, so that nothing is measured or posted twice, and marks those as returned.
// One mechanism serves a rebase, a rewound branch that comes back, and a commit that is read again.
func (r *Repo) inherit(fresh []model.Commit, removed []*model.Removal) error {
	if len(removed) == 0 {
		return nil
	}
	unpaired := r.inheritByCommit(fresh, removed)
	for _, key := range []func(*model.Change) string{
		func(c *model.Change) string { return c.Path },
		func(c *model.Change) string { return path.Base(c.Path) + "\x00" + c.Digest }, // the rewrite moved folders
	} {
		unpaired = r.inheritByLines(unpaired, removed, key)
	}
	return r.Err()
}

// inheritByCommit serves the commits that have kept their hash, and returns the changes of the others.
func (r *Repo) inheritByCommit(fresh []model.Commit, removed []*model.Removal) (others []*model.Change) {
	byCommit := map[string][]*model.Removal{}
	for _, removal := range removed {
		byCommit[removal.Commit] = append(byCommit[removal.Commit], removal)
	}
	for i := range fresh {
		c, earlier := &fresh[i], byCommit[fresh[i].Hash]
		if len(earlier) == 0 {
			for j := range c.Changes {
				others = append(others, &c.Changes[j])
			}
			continue
		}
		returned := c.Time
		if len(c.Changes) > 0 {
			returned = c.Changes[0].Arrived
		}
		byPath := make(map[string]*model.Change, len(earlier))
		for _, removal := range earlier {
			byPath[removal.Change.Path], removal.Returned = &removal.Change, returned
		}
		text := newCommitText(c)
		for j := range c.Changes {
			if r.Err() != nil {
				return nil
			}
			change := &c.Changes[j]
			change.Arrived = earlier[0].Change.Arrived // for a file that older code passed over
			if old := byPath[change.Path]; old != nil {
				change.Arrived, change.Claim, change.Edit = old.Arrived, text.reopen(old.Claim), old.Edit
			}
		}
	}
	return others
}

// inheritByLines pairs changes with the removals of the same key that changed the same lines, and returns those left unpaired.
func (r *Repo) inheritByLines(unpaired []*model.Change, removed []*model.Removal, key func(*model.Change) string) []*model.Change {
	waiting := map[string][]*model.Removal{}
	for _, removal := range removed {
		if removal.Returned.IsZero() {
			waiting[key(&removal.Change)] = append(waiting[key(&removal.Change)], removal)
		}
	}
	return lists.Filter(unpaired, func(change *model.Change) bool {
		if r.Err() != nil {
			return false
		}
		candidates := waiting[key(change)]
		from, to := findRun(candidates, digestOf(change))
		if from == to {
			return true
		}
		inheritFrom(change, candidates[from:to])
		waiting[key(change)] = slices.Delete(candidates, from, to)
		return false
	})
}

// findRun returns the first run of changes whose digests add up to want: a
// rebased change, or several that were squashed into one.
func findRun(removals []*model.Removal, want digest) (from, to int) {
	var sum digest
	starts := map[digest]int{0: 0}
	for i, removal := range removals {
		sum += digestOf(&removal.Change)
		if start, ok := starts[sum-want]; ok {
			return start, i + 1
		}
		starts[sum] = i + 1
	}
	return 0, 0
}

// inheritFrom gives a change the arrival, claim and edit of one of the parts that it was squashed
// from: the first that a skill made or, failing that, the first that was in an edit.
func inheritFrom(change *model.Change, parts []*model.Removal) {
	first := slices.IndexFunc(parts, func(p *model.Removal) bool { return p.Change.Claim.Skill != "" })
	if first < 0 {
		first = max(0, slices.IndexFunc(parts, func(p *model.Removal) bool { return p.Change.Edit != "" }))
	}
	returned, old := change.Arrived, &parts[first].Change
	change.Arrived, change.Claim, change.Edit = old.Arrived, old.Claim, old.Edit
	for _, part := range parts {
		part.Returned = returned
		if change.Claim.Skill != "" && part.Change.Diff.Material && part.Change.Claim.Skill != change.Claim.Skill {
			change.Claim.Mixed = true
		}
	}
}
