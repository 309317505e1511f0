package gitwatch

import (
	"cmp"
	"slices"
	"strconv"

	"afterword/internal/model"
)

// A source is the way in which a change reached the branch. Changes of different sources are never one edit.
type source struct {
	proposal    string // the ID of the one that the change belongs to
	pullRequest int
	merge       string // the hash of a merge commit
}

// name is the same for changes that belong together. It is empty for a direct commit.
func (s source) name() string {
	switch {
	case s.proposal != "":
		return "proposal " + s.proposal
	case s.pullRequest != 0:
		return "pull request " + strconv.Itoa(s.pullRequest)
	case s.merge != "":
		return "merge " + s.merge
	}
	return ""
}

// A sourceFinder gives the sources of changes. It is quickest when they come commit by commit.
type sourceFinder struct {
	proposals map[string]model.Proposal

	commit *model.Commit
	source source         // of the commit
	files  map[string]int // how many of the commit's changes each proposal landed in
}

func newSourceFinder(proposals []model.Proposal) *sourceFinder {
	f := &sourceFinder{proposals: make(map[string]model.Proposal, len(proposals))}
	for _, p := range proposals {
		f.proposals[p.ID] = p
	}
	return f
}

func (f *sourceFinder) find(s *step) source {
	if c := s.commit; c != f.commit {
		f.commit, f.source, f.files = c, source{pullRequest: PullRequest(c.Message)}, map[string]int{}
		if len(c.Merged) > 0 {
			f.source.merge = c.Hash
		}
		for i := range c.Changes {
			for _, id := range c.Changes[i].Claim.Proposals() {
				f.files[id]++
			}
		}
	}
	found := f.source
	if ids := s.Claim.Proposals(); len(ids) > 0 {
		found.proposal = slices.MaxFunc(ids, func(a, b string) int {
			return cmp.Or(f.fit(a, s.Claim)-f.fit(b, s.Claim), f.files[a]-f.files[b])
		})
	}
	return found
}

// fit ranks the proposals that landed in one change by how well they agree with its claim. A tie goes to
// the one with the most files, so that a skill which proposes again as its work grows makes one edit.
func (f *sourceFinder) fit(id string, claim model.Claim) (rank int) {
	p := f.proposals[id]
	if p.Thread == claim.Thread {
		rank += 2
	}
	if slices.Contains(splitNames(claim.Skill), p.Skill) {
		rank++
	}
	return rank
}
