// Package api offers afterword's operations to programs: to agents as MCP tools,
// and to a host platform as JSON over HTTP. Both are thin skins on the same operations.
package api

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"afterword/gitwatch"
	"afterword/internal/model"
	"afterword/internal/proposal"
	"afterword/internal/query"
	"afterword/internal/wire"
)

var errForbidden = errors.New("this token does not cover that site")

// A caller is a service as one token or agent may use it.
type caller struct {
	query.Service
	sites    []string // nil means all
	recorder Recorder // nil for the service's own database
	planner  Planner  // likewise
}

type impactRequest struct {
	SHA        string `json:"sha,omitempty" jsonschema:"A commit's hash, whole or abbreviated. Leave it out to list the commits that can be measured."`
	WindowDays int    `json:"window_days,omitempty" jsonschema:"Whole weeks, from 7 to 112 days. Leave it out for the verdict: a window chosen by hand is only exploratory."`
	Site       string `json:"site,omitempty" jsonschema:"Needed only where there are several sites."`
}

type scorecardRequest struct {
	Site  string `json:"site,omitempty" jsonschema:"Leave it out to pool all sites."`
	Skill string `json:"skill,omitempty" jsonschema:"Leave it out for every skill."`
}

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

func (r impactRequest) site() string    { return r.Site }
func (r scorecardRequest) site() string { return r.Site }
func (r proposalRequest) site() string  { return r.Site }

// An impactReply is one commit's detail or, where none was asked for, a list.
type impactReply struct {
	*wire.Detail
	Measurable []wire.Candidate `json:"measurable,omitzero"`
}

type scorecardReply struct {
	Skills []wire.Score `json:"skills"`
}

// A Receipt says that a proposal is stored.
type Receipt struct {
	wire.Proposal
	Repeat  bool          `json:"repeat"` // it was stored already
	Warning string        `json:"warning,omitempty"`
	Preview *wire.Preview `json:"preview,omitempty"`
}

// A Recorder stores a proposal where its site's passes will find it.
type Recorder func(context.Context, model.Proposal) (Receipt, error)

// scope returns the sites that a request naming site is about, or nil for all.
func (c caller) scope(site string) ([]string, error) {
	switch {
	case site == "" && (c.sites == nil || len(c.sites) > 0):
		return c.sites, nil
	case c.sites == nil || slices.Contains(c.sites, site):
		return []string{model.Storable(site)}, nil
	}
	return nil, errForbidden
}

// knownScope is scope, where a mistyped name would otherwise be answered with an empty list.
func (c caller) knownScope(ctx context.Context, site string) ([]string, error) {
	sites, err := c.scope(site)
	if err == nil && site != "" {
		err = c.CheckSite(ctx, sites[0])
	}
	return sites, err
}

func (c caller) impact(ctx context.Context, r impactRequest) (reply impactReply, err error) {
	sites, err := c.scope(r.Site)
	if err != nil {
		return reply, err
	}
	if r.SHA == "" {
		reply.Measurable, err = c.Candidates(ctx, sites)
		return reply, err
	}
	detail, err := c.Explain(ctx, sites, r.SHA, r.WindowDays)
	return impactReply{Detail: new(detail.Public())}, err
}

func (c caller) scorecard(ctx context.Context, r scorecardRequest) (reply scorecardReply, err error) {
	sites, err := c.knownScope(ctx, r.Site)
	if err != nil {
		return reply, err
	}
	if r.Skill != "" {
		if r.Skill, err = gitwatch.SkillName(r.Skill); err != nil {
			return reply, fmt.Errorf("%w: %w", query.ErrBadQuestion, err)
		}
	}
	scores, err := c.Scorecard(ctx, sites)
	scores = slices.DeleteFunc(scores, func(s model.Score) bool { return s.Skill != cmp.Or(r.Skill, s.Skill) })
	reply.Skills = wire.List(scores, wire.NewScore)
	return reply, err
}

func (c caller) propose(ctx context.Context, r proposalRequest) (Receipt, error) {
	return c.record(ctx, model.Proposal{Site: r.Site, Skill: r.Skill, Thread: r.Thread, Patch: r.Patch})
}

func (c caller) nameEdit(ctx context.Context, r editRequest) (Receipt, error) {
	if r.SHA == "" {
		return Receipt{}, fmt.Errorf("%w: sha is missing", query.ErrBadQuestion)
	}
	return c.record(ctx, model.Proposal{Site: r.Site, Skill: r.Skill, Thread: r.Thread, Commit: r.SHA})
}

// oneSite is scope for a request that is about one site. It returns "" for the only one.
func (c caller) oneSite(site string) (string, error) {
	sites, err := c.scope(site)
	switch {
	case len(sites) > 1:
		return "", fmt.Errorf("%w: name the site", query.ErrBadQuestion)
	case len(sites) == 1:
		return sites[0], err
	}
	return "", err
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
