package gitwatch

import (
	"slices"
	"strings"

	"afterword/gitwatch/internal/proposal"
	"afterword/internal/model"
)

// Match claims the changes that landed a proposal.
// It may be called again as history grows: files land one by one.
func (r *Repo) Match(commits []model.Commit, p model.Proposal) error {
	if p.Commit != "" {
		return r.claimCommit(commits, p)
	}
	matches, err := proposal.Find(r.objects, commits, p)
	for _, m := range matches {
		addClaim(m.Change, p, model.ByProposal, m.Mixed)
	}
	return err
}

// claimCommit claims the changes of the commit that a platform names.
func (r *Repo) claimCommit(commits []model.Commit, p model.Proposal) error {
	name, err := model.ParseHash(p.Commit)
	if err != nil {
		return err
	}
	commit := findCommit(commits, name)
	if commit == nil {
		return r.Err()
	}
	whole, sides := strings.HasPrefix(commit.Hash, name), sidesByPath(commit)
	for i := range commit.Changes {
		if err := r.Err(); err != nil {
			return err
		}
		change := &commit.Changes[i]
		touched, mixed := whole, false
		for _, side := range sides[change.Path] {
			if strings.HasPrefix(side.Hash, name) {
				touched = true
			} else if !whole && slices.Contains(side.Material, change.Path) {
				mixed = mixed || joinNames(skillLines(side.Message)...) != p.Skill
			}
		}
		if touched {
			addClaim(change, p, model.ByHost, mixed)
		}
	}
	return nil
}

// findCommit returns the first-parent commit that is, or that merged, the named one.
// An abbreviation that fits two commits names neither.
func findCommit(commits []model.Commit, name string) *model.Commit {
	var found []*model.Commit
	for i := range commits {
		c := &commits[i]
		if strings.HasPrefix(c.Hash, name) {
			found = append(found, c)
		}
		for j := range c.Merged {
			if strings.HasPrefix(c.Merged[j].Hash, name) {
				found = append(found, c)
			}
		}
	}
	if len(found) != 1 {
		return nil
	}
	return found[0]
}

// A Growth is the commits that a history has gained. It tells, without reading
// their patches, which of the proposals that were matched before need matching again.
type Growth struct {
	fresh   []model.Commit
	touched proposal.Touched
}

// GrowthOf returns the commits that follow the first kept ones.
func GrowthOf(commits []model.Commit, kept int) Growth {
	return Growth{commits[kept:], proposal.TouchedSince(commits, kept)}
}

// MayLand reports whether the new commits could hold any part of a proposal.
func (g Growth) MayLand(p model.Proposal) bool {
	if p.Commit != "" {
		return findCommit(g.fresh, p.Commit) != nil
	}
	unknown := len(p.OldFiles) == 0 // format 1 did not record them
	return unknown || slices.ContainsFunc(p.Files, g.touched.Includes) || slices.ContainsFunc(p.OldFiles, g.touched.Includes)
}
