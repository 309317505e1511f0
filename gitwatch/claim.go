package gitwatch

import (
	"cmp"
	"slices"
	"strings"

	"afterword/internal/model"
)

var weakestFirst = []model.Attribution{model.ByAgent, model.ByRule, model.ByMention, model.BySkillLine, model.ByProposal, model.ByHost}

// strength ranks attributions. It is 0 where no skill is known.
func strength(by model.Attribution) int { return slices.Index(weakestFirst, by) + 1 }

// setClaim changes whose a change is. A change that passes to another skill leaves its edit.
func setClaim(change *model.Change, claim model.Claim) {
	if claim.Skill != change.Claim.Skill {
		change.Edit = ""
	}
	change.Claim = claim
}

// addClaim gives a change to a proposal. Proposals of equal strength share it.
func addClaim(change *model.Change, p model.Proposal, by model.Attribution, mixed bool) {
	old := change.Claim
	if old.Holds(p.ID) {
		return
	}
	claim := model.Claim{Skill: p.Skill, By: by, Thread: p.Thread, Mixed: mixed}
	if strength(old.By) > strength(by) {
		claim = old
	} else if old.By == by {
		claim.Skill, claim.Mixed = joinNames(old.Skill, p.Skill), old.Mixed && mixed
	}
	// The thread is that of the earliest proposal whose skill keeps a part in the change,
	// unless that one made only a piece of it and this one made the whole.
	if slices.Contains(splitNames(claim.Skill), old.Skill) && (old.By != by || !old.Mixed || mixed) {
		claim.Thread = cmp.Or(old.Thread, claim.Thread)
	}
	if claim.Skill == p.Skill {
		claim.Thread = cmp.Or(claim.Thread, p.Thread)
	}
	claim.Proposal = joinNames(old.Proposal, p.ID)
	setClaim(change, claim)
}

// joinNames names several skills or proposals as one, "a+b". Its arguments may be such names.
func joinNames(names ...string) string {
	if len(names) == 1 {
		return names[0]
	}
	all := splitNames(strings.Join(names, "+"))
	slices.Sort(all)
	return strings.Join(slices.Compact(all), "+")
}

func splitNames(name string) []string {
	return strings.FieldsFunc(name, func(r rune) bool { return r == '+' })
}
