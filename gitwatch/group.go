package gitwatch

import (
	"cmp"
	"slices"
	"time"

	"afterword/internal/model"
)

// A Grouping says how a site's changes become edits.
type Grouping struct {
	Site        string
	Zone        *time.Location
	DeployDelay time.Duration
	// Unlabelled picks the changes with no skill that make edits all the same. Nil picks none.
	Unlabelled func(*model.Change) bool
	Proposals  []model.Proposal
	// Stored holds the edits of earlier passes by ID, with their verdicts, and withdrawn ones too.
	Stored map[string]model.Edit
}

// Group gathers changes into edits, and returns all the edits, oldest first and without verdicts.
// An edit is one skill's changes that landed on one day by one proposal, or else by one pull
// request, or else in direct commits. It has a single day because a verdict compares the days
// before that with the days after.
//
// A change stays in the edit that it has, so IDs outlive force-pushes and new settings.
// It leaves if [Attribute] or [Repo.Match] gives it to another skill, or if it turns out to
// have another source than the rest of an edit that has not been measured yet.
func Group(commits []model.Commit, g Grouping) []model.Edit {
	all := steps(commits)
	members := g.members(all)
	g.split(members)
	g.assign(members)
	edits, index := g.build(members)
	for id, undone := range undoneEdits(all) {
		edits[index[id]].Undone, edits[index[id]].Reverted = undone, undone.Reverted()
	}
	slices.SortStableFunc(edits, func(a, b model.Edit) int { return a.Landed.Compare(b.Landed) })
	return edits
}

// A member is a change that is in an edit, or should be.
type member struct {
	*step
	source source
	landed time.Time
	key    editKey
}

func (g Grouping) members(all []step) (members []member) {
	sources := newSourceFinder(g.Proposals)
	for i := range all {
		s := &all[i]
		if s.Edit != "" || s.Claim.Skill != "" || g.Unlabelled != nil && g.Unlabelled(s.Change) {
			m := member{step: s, source: sources.find(s), landed: s.Arrived.Add(g.DeployDelay)}
			m.key = editKey{s.Claim.Skill, model.DayOf(m.landed, cmp.Or(g.Zone, time.UTC)), m.source.name()}
			members = append(members, m)
		}
	}
	return members
}

// build makes the edits of members that all have one, and returns each one's index by ID.
func (g Grouping) build(members []member) (edits []model.Edit, index map[string]int) {
	index = map[string]int{}
	for _, m := range members {
		if _, ok := index[m.Edit]; !ok {
			index[m.Edit] = len(edits)
			edits = append(edits, model.Edit{
				ID: m.Edit, Site: g.Site, Skill: m.Claim.Skill, Landed: m.landed, Subject: m.subject(),
				PullRequest: m.source.pullRequest, Attribution: model.ByAllCommits,
			})
		}
		extend(&edits[index[m.Edit]], m)
	}
	return edits, index
}

func extend(e *model.Edit, m member) {
	if n := len(e.Commits); n == 0 || e.Commits[n-1] != m.commit.Hash {
		e.Commits, e.Subjects = append(e.Commits, m.commit.Hash), append(e.Subjects, m.subject())
	}
	if m.landed.Before(e.Landed) {
		e.Landed = m.landed
	}
	if strength(m.Claim.By) > strength(e.Attribution) {
		e.Attribution = m.Claim.By
	}
	if m.source.pullRequest != e.PullRequest { // naming one of several would name the wrong one
		e.PullRequest = 0
	}
	if e.Proposal == "" || e.Thread == "" && m.Claim.Thread != "" {
		e.Proposal, e.Thread = m.source.proposal, m.Claim.Thread
	}
}

func (s *step) subject() string {
	message := s.commit.Message
	if len(s.sides) > 0 { // a merge's own subject seldom says what changed
		message = s.sides[0].Message
	}
	return model.OneLine(model.Subject(message))
}
