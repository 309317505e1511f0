package wire

import (
	"time"

	"afterword/internal/model"
)

// A Proposal is a recorded patch or commit, and what became of it.
type Proposal struct {
	ID       string              `json:"id"`
	Site     string              `json:"site"`
	Skill    string              `json:"skill"`
	Thread   string              `json:"thread,omitempty"`
	Recorded time.Time           `json:"recorded"`
	State    model.ProposalState `json:"state"`
	Files    []string            `json:"files,omitempty"`
	Commit   string              `json:"commit,omitempty"`
	Reverted bool                `json:"reverted,omitempty"`
}

// NewProposal returns a proposal's public form, which leaves out its patch.
func NewProposal(p model.Proposal) Proposal {
	return Proposal{p.ID, p.Site, p.Skill, p.Thread, p.Recorded, p.State, p.Files, p.Commit, p.Reverted}
}
