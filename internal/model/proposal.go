package model

import (
	"slices"
	"strings"
	"time"
)

// ProposalLife is how far from a proposal's recording, either way, its commit is looked for.
const ProposalLife = 60 * 24 * time.Hour

// A Proposal is a skill's word on a change: a patch to look for or, from a
// platform that commits for its skills, the commit itself.
type Proposal struct {
	ID       string
	Site     string
	Skill    string
	Thread   string
	Recorded time.Time
	Files    []string
	OldFiles []string // the name of each before the patch
	Commit   string   // set instead of Patch; may be abbreviated
	Patch    string   // a unified diff

	Sought   bool // a pass has looked for its commit
	Landed   bool
	Reverted bool
	State    ProposalState // set by At
}

// At returns the proposal with the state that it has at a time.
func (p Proposal) At(now time.Time) Proposal {
	switch {
	case p.Landed:
		p.State = ProposalLanded
	case now.Sub(p.Recorded) > ProposalLife:
		p.State = ProposalExpired
	default:
		p.State = ProposalOpen
	}
	return p
}

// A ProposalState says what became of a proposal.
type ProposalState string

// The states of a proposal.
const (
	ProposalOpen    ProposalState = "open"
	ProposalLanded  ProposalState = "landed"
	ProposalExpired ProposalState = "expired"
)

// ProposalStates are all of the states.
var ProposalStates = []ProposalState{ProposalOpen, ProposalLanded, ProposalExpired}

// Proposals returns the IDs of the proposals that landed in the claim's change.
// Where several did, Claim.Proposal joins them with "+".
func (c Claim) Proposals() []string {
	if c.Proposal == "" {
		return nil
	}
	return strings.Split(c.Proposal, "+")
}

// Holds reports whether the proposal with this ID landed in the claim's change.
func (c Claim) Holds(proposal string) bool { return slices.Contains(c.Proposals(), proposal) }
