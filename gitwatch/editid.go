package gitwatch

import (
	"cmp"
	"slices"

	"afterword/internal/model"
)

// An editKey is what the changes of one edit have in common.
type editKey struct {
	skill  string
	day    model.Day
	source string // see source.name
}

// id depends on the key alone, so a backfill gives the same IDs as daily passes do.
func (k editKey) id(site string) string {
	if k.source == "" {
		return model.NewID(site, k.skill, k.day.String())
	}
	return model.NewID(site, k.skill, k.day.String(), k.source)
}

// measured reports whether an edit's verdict is final, which fixes its commits too.
func (g Grouping) measured(id string) bool { return g.Stored[id].Outcome.Measured() }

// split breaks up each unmeasured edit whose changes have several sources. The ID stays with its direct
// commits, which would be given the same one afresh, or else with the source of its first change.
func (g Grouping) split(members []member) {
	keeps := map[string]string{} // the source, by edit
	for _, m := range members {
		switch _, seen := keeps[m.Edit]; {
		case m.Edit == "" || g.measured(m.Edit):
		case g.proposedSince(m):
			m.Edit = ""
		case !seen || m.key.source == "":
			keeps[m.Edit] = m.key.source
		}
	}
	for _, m := range members {
		if source, ok := keeps[m.Edit]; ok && source != m.key.source {
			m.Edit = ""
		}
	}
}

// proposedSince reports whether a change has passed to a proposal since its edit was stored.
// It then takes the ID that it would have had if the proposal had come first.
func (g Grouping) proposedSince(m member) bool {
	stored, ok := g.Stored[m.Edit]
	if stored.Proposal == "" && strength(stored.Attribution) >= strength(model.ByProposal) {
		return false // format 1 did not record which
	}
	return ok && m.source.proposal != "" && m.source.proposal != stored.Proposal
}

// assign gives an edit to each member that has none.
func (g Grouping) assign(members []member) {
	type keyInCommit struct {
		editKey
		commit string
	}
	open, closed, taken := map[editKey]string{}, map[keyInCommit]string{}, map[string]bool{}
	for _, m := range members {
		if m.Edit != "" && g.measured(m.Edit) {
			closed[keyInCommit{m.key, m.commit.Hash}] = m.Edit
		} else if m.Edit != "" && !taken[m.Edit] {
			open[m.key] = cmp.Or(open[m.key], m.Edit)
		}
		taken[m.Edit] = true
	}
	commits := map[editKey][]string{} // of the edits to be made
	for _, m := range members {
		if m.Edit = cmp.Or(m.Edit, closed[keyInCommit{m.key, m.commit.Hash}], open[m.key]); m.Edit == "" {
			commits[m.key] = append(commits[m.key], m.commit.Hash)
		}
	}
	for _, m := range members {
		if m.Edit != "" {
			continue
		}
		if open[m.key] == "" {
			id := g.freeID(m.key, slices.Compact(commits[m.key]), taken)
			open[m.key], taken[id] = id, true
		}
		m.Edit = open[m.key]
	}
}

// freeID returns a key's ID, or a successor if that is taken: a new zone or delay may have moved
// its edit to another day. A withdrawn edit's ID brings its verdict back, so only the same commits get it.
func (g Grouping) freeID(key editKey, commits []string, taken map[string]bool) string {
	id := key.id(g.Site)
	for taken[id] || g.measured(id) && !slices.Equal(g.Stored[id].Commits, commits) {
		id = model.NewID(id)
	}
	return id
}
