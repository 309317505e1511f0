package api

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"afterword/gitwatch"
	"afterword/internal/model"
	"afterword/internal/query"
	"afterword/internal/wire"
)

type impactRequest struct {
	SHA        string `json:"sha,omitempty" jsonschema:"A commit's hash, whole or abbreviated. Leave it out to list the commits that can be measured."`
	WindowDays int    `json:"window_days,omitempty" jsonschema:"Whole weeks, from 7 to 112 days. Leave it out for the verdict: a window chosen by hand is only exploratory."`
	Site       string `json:"site,omitempty" jsonschema:"Needed only where there are several sites."`
}

type scorecardRequest struct {
	Site  string `json:"site,omitempty" jsonschema:"Leave it out to pool all sites."`
	Skill string `json:"skill,omitempty" jsonschema:"Leave it out for every skill."`
}

func (r impactRequest) site() string    { return r.Site }
func (r scorecardRequest) site() string { return r.Site }

// An impactReply is one commit's detail or, where none was asked for, a list.
type impactReply struct {
	*wire.Detail
	Measurable []wire.Candidate `json:"measurable,omitzero"`
}

type scorecardReply struct {
	Skills []wire.Score `json:"skills"`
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
