package api

import (
	"context"
	"fmt"
	"time"

	"afterword/internal/model"
	"afterword/internal/proposal"
	"afterword/internal/query"
	"afterword/internal/wire"
)

type proposalRequest struct {
	Skill  string `json:"skill" jsonschema:"The name of the skill that made the change."`
	Patch  string `json:"patch" jsonschema:"The change as a unified diff, as git diff prints it."`
	Thread string `json:"thread,omitempty" jsonschema:"The chat thread that asked for the change, for the follow-up to reply in."`
	Site   string `json:"site,omitempty" jsonschema:"Needed only where there are several sites."`
}

type editRequest struct {
	Skill  string `json:"skill"`
	SHA    string `json:"sha"`
	Thread string `json:"thread,omitempty"`
	Site   string `json:"site,omitempty"`
}

func (r proposalRequest) site() string { return r.Site }

// A Receipt says that a proposal is stored.
type Receipt struct {
	wire.Proposal
	Repeat  bool          `json:"repeat"` // it was stored already
	Warning string        `json:"warning,omitempty"`
	Preview *wire.Preview `json:"preview,omitempty"`
}

// A Recorder stores a proposal where its site's passes will find it.
type Recorder func(context.Context, model.Proposal) (Receipt, error)

func (c caller) propose(ctx context.Context, r proposalRequest) (Receipt, error) {
	return c.record(ctx, model.Proposal{Site: r.Site, Skill: r.Skill, Thread: r.Thread, Patch: r.Patch})
}

func (c caller) nameEdit(ctx context.Context, r editRequest) (Receipt, error) {
	if r.SHA == "" {
		return Receipt{}, fmt.Errorf("%w: sha is missing", query.ErrBadQuestion)
	}
	return c.record(ctx, model.Proposal{Site: r.Site, Skill: r.Skill, Thread: r.Thread, Commit: r.SHA})
}

func (c caller) record(ctx context.Context, p model.Proposal) (reply Receipt, err error) {
	if p.Site, err = c.oneSite(p.Site); err != nil {
		return reply, err
	}
	if c.recorder != nil {
		return c.recorder(ctx, p)
	}
	site, err := c.Configured(ctx, p.Site)
	if err != nil {
		return reply, err
	}
	p.Site = site.Name
	stored, added, err := proposal.Record(ctx, c.Loader, p)
	if err != nil {
		return reply, err
	}
	return NewReceipt(ctx, c.Service, stored, added, p.Patch), nil
}

// receiptWait is how long a skill's receipt waits for its preview.
const receiptWait = 5 * time.Second

// NewReceipt returns the receipt for a proposal that has just been stored. It has a preview if one is to be had
// in time: there is none of a patch that has landed already, or of a site whose repository or traffic cannot be read.
func NewReceipt(ctx context.Context, service query.Service, stored model.Proposal, added bool, patch string) Receipt {
	receipt := Receipt{Proposal: wire.NewProposal(stored), Repeat: !added}
	if patch == "" || stored.Landed {
		return receipt
	}
	ctx, cancel := context.WithTimeout(ctx, receiptWait)
	defer cancel()
	if preview, err := service.Preview(ctx, stored.Site, stored.Skill, patch); err == nil {
		receipt.Preview = new(wire.NewPreview(preview))
	}
	return receipt
}
