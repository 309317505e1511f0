package api

import (
	"cmp"
	"context"
	"fmt"

	"afterword/internal/model"
	"afterword/internal/query"
	"afterword/internal/wire"
)

const (
	defaultLimit = 100
	maxLimit     = 1000
)

// ListRequest holds what every list takes. It is exported only so that mapstructure can set its fields.
type ListRequest struct {
	Site   string `json:"site,omitempty" jsonschema:"Leave it out for all of the token's sites."`
	Skill  string `json:"skill,omitempty" jsonschema:"The skill's name."`
	Thread string `json:"thread,omitempty" jsonschema:"The thread that was given with the proposal."`
	Cursor string `json:"cursor,omitempty" jsonschema:"What the page before gave as next. Keep the other parameters as they were."`
	Limit  int    `json:"limit,omitempty" jsonschema:"The most items in a page: 1 to 1000, and by default 100."`
}

type editsRequest struct {
	ListRequest
	Since   model.Day `json:"since,omitempty" jsonschema:"The first day of landing, in the site's zone."`
	Until   model.Day `json:"until,omitempty" jsonschema:"The last day of landing, in the site's zone."`
	Page    string    `json:"page,omitempty" jsonschema:"A page that the edit touched: its path or its whole URL."`
	Verdict string    `json:"verdict,omitempty" jsonschema:"Any of improved, worsened, no_change, cannot_tell and waiting, with commas between."`
}

type proposalsRequest struct {
	ListRequest
	State model.ProposalState `json:"state,omitempty" jsonschema:"What has become of the proposal."`
}

type idRequest struct {
	ID   string `json:"id" jsonschema:"The whole id."`
	Site string `json:"site,omitempty" jsonschema:"Leave it out to look on all of the token's sites."`
}

type editPage struct {
	Edits []wire.ListedEdit `json:"edits"`
	Next  *string           `json:"next" jsonschema:"The cursor of the next page, or null on the last."`
}

type proposalPage struct {
	Proposals []wire.Proposal `json:"proposals"`
	Next      *string         `json:"next" jsonschema:"The cursor of the next page, or null on the last."`
}

type proposalDetail struct {
	wire.Proposal
	Edits []wire.ListedEdit `json:"edits" jsonschema:"The edits in which it landed."`
}

// listScope returns the sites and the page that a list is asked for.
func (c caller) listScope(ctx context.Context, r ListRequest) ([]string, query.Page, error) {
	if r.Limit < 0 || r.Limit > maxLimit {
		return nil, query.Page{}, fmt.Errorf("%w: limit is from 1 to %d", query.ErrBadQuestion, maxLimit)
	}
	sites, err := c.knownScope(ctx, r.Site)
	return sites, query.Page{Cursor: r.Cursor, Limit: cmp.Or(r.Limit, defaultLimit)}, err
}

func (c caller) listEdits(ctx context.Context, r editsRequest) (editPage, error) {
	sites, page, err := c.listScope(ctx, r.ListRequest)
	if err != nil {
		return editPage{}, err
	}
	edits, next, err := c.Edits(ctx, sites, query.EditFilter{
		Days: model.Days{Since: r.Since, Until: r.Until}, Skill: r.Skill, Page: r.Page, Verdicts: model.SplitOutcomes(r.Verdict), Thread: r.Thread,
	}, page)
	return editPage{wire.List(edits, query.Listed.Public), orNull(next)}, err
}

func (c caller) listProposals(ctx context.Context, r proposalsRequest) (proposalPage, error) {
	sites, page, err := c.listScope(ctx, r.ListRequest)
	if err != nil {
		return proposalPage{}, err
	}
	proposals, next, err := c.Proposals(ctx, sites, query.ProposalFilter{Skill: r.Skill, Thread: r.Thread, State: r.State}, page)
	return proposalPage{wire.List(proposals, wire.NewProposal), orNull(next)}, err
}

func (c caller) getEdit(ctx context.Context, r idRequest) (wire.Detail, error) {
	sites, err := c.scope(r.Site)
	if err != nil {
		return wire.Detail{}, err
	}
	detail, err := c.Edit(ctx, sites, r.ID)
	return detail.Public(), err
}

func (c caller) getProposal(ctx context.Context, r idRequest) (proposalDetail, error) {
	sites, err := c.scope(r.Site)
	if err != nil {
		return proposalDetail{}, err
	}
	p, edits, err := c.Proposal(ctx, sites, r.ID)
	return proposalDetail{wire.NewProposal(p), wire.List(edits, query.Listed.Public)}, err
}

func orNull(s string) *string {
	if s == "" {
		return nil
	}
	return &s
}
