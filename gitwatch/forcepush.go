package gitwatch

import (
	"path"
	"slices"

	"afterword/gitwatch/internal/lists"
	"afterword/internal/model"
)

// inherit lets the changes that a force-push rewrote keep their arrival, claim
// and edit, so that nothing is measured or posted twice.
func inherit(fresh, vanished []model.Commit) {
	if len(vanished) == 0 {
		return
	}
	heirs, orphans := steps(fresh), steps(vanished)
	heirs, orphans = adopt(heirs, orphans, func(s step) string { return s.Path })
	adopt(heirs, orphans, func(s step) string { return path.Base(s.Path) + "\x00" + s.Digest }) // the rewrite moved folders
}

// adopt pairs heirs with the orphans of the same key that made the same change, and returns the rest.
func adopt(heirs, orphans []step, key func(step) string) (otherHeirs, otherOrphans []step) {
	waiting, adopted := map[string][]*model.Change{}, map[*model.Change]bool{}
	for _, s := range orphans {
		waiting[key(s)] = append(waiting[key(s)], s.Change)
	}
	for _, s := range heirs {
		candidates := waiting[key(s)]
		from, to := findRun(candidates, digestOf(s.Change))
		if from == to {
			otherHeirs = append(otherHeirs, s)
			continue
		}
		succeed(s.Change, candidates[from:to])
		for _, c := range candidates[from:to] {
			adopted[c] = true
		}
		waiting[key(s)] = slices.Delete(candidates, from, to)
	}
	return otherHeirs, lists.Filter(orphans, func(s step) bool { return !adopted[s.Change] })
}

// findRun returns the first run of changes whose digests add up to want: a
// rebased change, or several that were squashed into one.
func findRun(changes []*model.Change, want digest) (from, to int) {
	var sum digest
	starts := map[digest]int{0: 0}
	for i, change := range changes {
		sum += digestOf(change)
		if start, ok := starts[sum-want]; ok {
			return start, i + 1
		}
		starts[sum] = i + 1
	}
	return 0, 0
}

// succeed makes change the heir of the first skill's change among parts or,
// failing that, of the first that was in an edit.
func succeed(change *model.Change, parts []*model.Change) {
	first := slices.IndexFunc(parts, func(c *model.Change) bool { return c.Claim.Skill != "" })
	if first < 0 {
		first = max(0, slices.IndexFunc(parts, func(c *model.Change) bool { return c.Edit != "" }))
	}
	change.Arrived, change.Claim, change.Edit = parts[first].Arrived, parts[first].Claim, parts[first].Edit
	for _, part := range parts {
		if change.Claim.Skill != "" && part.Diff.Material && part.Claim.Skill != change.Claim.Skill {
			change.Claim.Mixed = true
		}
	}
}
