package gitwatch

import (
	"slices"

	"afterword/gitwatch/internal/proposal"
	"afterword/internal/model"
)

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
