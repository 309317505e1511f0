package store

import (
	"context"
	"time"

	"afterword/internal/model"
)

type proposalRecord struct {
	header
	ID       string    `json:"id"`
	Site     string    `json:"site"`
	Skill    string    `json:"skill"`
	Thread   string    `json:"thread,omitempty"`
	Recorded time.Time `json:"recorded"`
	Files    []string  `json:"files,omitempty"`
	OldFiles []string  `json:"old_files,omitempty"`
	Commit   string    `json:"commit,omitempty"`
}

func newProposalRecord(p model.Proposal) proposalRecord {
	return proposalRecord{current, p.ID, p.Site, p.Skill, p.Thread, p.Recorded, p.Files, p.OldFiles, p.Commit}
}

func (r proposalRecord) value() model.Proposal {
	return model.Proposal{ID: r.ID, Site: r.Site, Skill: r.Skill, Thread: r.Thread, Recorded: r.Recorded, Files: r.Files, OldFiles: r.OldFiles, Commit: r.Commit}
}

const selectProposals = `SELECT body, sought, landed, reverted FROM proposals WHERE site = $1`

func proposalFields(p *model.Proposal) []any {
	return []any{scan[proposalRecord](p), &p.Sought, &p.Landed, &p.Reverted}
}

// AddProposal records a proposal once, and returns the stored one and whether it is new.
// One that has expired is recorded afresh.
func (q Queries) AddProposal(ctx context.Context, p model.Proposal) (stored model.Proposal, added bool, err error) {
	if err := q.insertSite(ctx, newSite(p.Site), Progress{}, `DO NOTHING`); err != nil {
		return stored, false, err
	}
	n, err := q.exec(ctx, `
		INSERT INTO proposals (site, id, recorded, body, patch) VALUES ($1, $2, $3, $4, $5)
		ON CONFLICT (site, id) DO UPDATE SET recorded = $3, body = $4, sought = FALSE
		WHERE NOT proposals.landed AND proposals.recorded < $6`,
		p.Site, p.ID, p.Recorded.Unix(), asJSON{newProposalRecord(p)}, append([]byte{}, p.Patch...), p.Recorded.Add(-model.ProposalLife).Unix())
	if err != nil {
		return stored, false, err
	}
	stored, err = q.Proposal(ctx, p.Site, p.ID)
	return stored, n > 0, err
}

// Proposal returns one proposal, without its patch.
func (q Queries) Proposal(ctx context.Context, site, id string) (model.Proposal, error) {
	return one(ctx, q, proposalFields, selectProposals+` AND id = $2`, site, id)
}

// Proposals returns a site's proposals, oldest first, without their patches.
func (q Queries) Proposals(ctx context.Context, site string) ([]model.Proposal, error) {
	return list(ctx, q, proposalFields, selectProposals+` ORDER BY recorded, id`, site)
}

// Patch returns a proposal's patch.
func (q Queries) Patch(ctx context.Context, site, id string) (string, error) {
	return one(ctx, q, plain[string], `SELECT patch FROM proposals WHERE site = $1 AND id = $2`, site, id)
}

// AnyUnsought reports whether a proposal has been recorded that no pass has looked for.
func (q Queries) AnyUnsought(ctx context.Context, site string) (bool, error) {
	return one(ctx, q, plain[bool], `SELECT EXISTS (SELECT 1 FROM proposals WHERE site = $1 AND NOT sought)`, site)
}

// UpdateProposals stores what a pass found out about proposals.
func (q Queries) UpdateProposals(ctx context.Context, proposals []model.Proposal) error {
	return execEach(ctx, q, `UPDATE proposals SET sought = $3, landed = $4, reverted = $5 WHERE site = $1 AND id = $2`, proposals,
		func(_ int, p model.Proposal) []any { return []any{p.Site, p.ID, p.Sought, p.Landed, p.Reverted} })
}
