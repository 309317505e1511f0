package api

import (
	"context"
	"errors"
	"fmt"
	"time"

	"afterword/internal/judge"
	"afterword/internal/model"
	"afterword/internal/query"
	"afterword/internal/store"
	"afterword/internal/wire"
)

// A PlanRequest asks which pages a skill should edit.
type PlanRequest struct {
	Skill   string   `json:"skill" jsonschema:"The name of the skill that will make the edit."`
	Pages   []string `json:"pages,omitempty" jsonschema:"The paths or URLs of the pages to plan for. Leave it out to have them chosen."`
	Effect  float64  `json:"effect,omitempty" jsonschema:"The size of the effect to be able to show: points for a rate, percent for a count. Leave it out for a typical one."`
	HoldOut bool     `json:"hold_out,omitempty" jsonschema:"Draws half of the pages at random to be left alone, and stores the plan."`
	Site    string   `json:"site,omitempty" jsonschema:"Needed only where there are several sites."`
}

// A PreviewRequest asks what would follow from a change.
type PreviewRequest struct {
	Patch string `json:"patch" jsonschema:"The change as a unified diff against the published branch, as git diff prints it."`
	Skill string `json:"skill,omitempty" jsonschema:"The name of the skill that made the change, which decides the metric."`
	Site  string `json:"site,omitempty" jsonschema:"Needed only where there are several sites."`
}

// A Cancellation names a plan whose edit will not land.
type Cancellation struct {
	ID   string `json:"id" jsonschema:"The plan's id."`
	Site string `json:"site,omitempty" jsonschema:"Needed only where there are several sites."`
}

func (r PlanRequest) site() string    { return r.Site }
func (r PreviewRequest) site() string { return r.Site }
func (r Cancellation) site() string   { return r.Site }

// A Planner answers before an edit, from the database that its site's passes use.
type Planner interface {
	Plan(context.Context, PlanRequest) (wire.Plan, error)
	Preview(context.Context, PreviewRequest) (wire.Preview, error)
	Cancel(context.Context, Cancellation) (Cancellation, error)
}

// A LocalPlanner is the Planner of a service's own database.
type LocalPlanner struct {
	Service query.Service
	// Admit, if set, may refuse to store a site's hold-out.
	Admit func(ctx context.Context, site string) error
}

// Plan answers a request, and stores its hold-out if it has a new one.
func (l LocalPlanner) Plan(ctx context.Context, r PlanRequest) (wire.Plan, error) {
	for {
		plan, err := l.Service.Plan(ctx, r.Site, judge.PlanRequest{Skill: r.Skill, Pages: r.Pages, Effect: r.Effect, HoldOut: r.HoldOut})
		if err != nil || plan.HoldOut == nil || plan.Repeat {
			return wire.NewPlan(plan), err
		}
		// If another plan was stored in the meantime, it may have taken some of these pages.
		if added, err := l.store(ctx, *plan.HoldOut); added || err != nil {
			return wire.NewPlan(plan), err
		}
	}
}

func (l LocalPlanner) store(ctx context.Context, h model.HoldOut) (added bool, err error) {
	if l.Admit != nil {
		if err := l.Admit(ctx, h.Site); err != nil {
			return false, err
		}
	}
	if _, err := l.writingTime(ctx, h.Site); err != nil { // a draw dated back could be chosen by what followed
		return false, err
	}
	return l.Service.DB.AddHoldOut(ctx, h)
}

func (l LocalPlanner) writingTime(ctx context.Context, site string) (time.Time, error) {
	row, err := l.Service.DB.Site(ctx, site)
	if err != nil {
		return time.Time{}, err
	}
	return l.Service.WritingTime(row)
}

// Preview answers a request.
func (l LocalPlanner) Preview(ctx context.Context, r PreviewRequest) (wire.Preview, error) {
	preview, err := l.Service.Preview(ctx, r.Site, r.Skill, r.Patch)
	return wire.NewPreview(preview), err
}

// Cancel frees a plan's pages. An edit that has landed already is still judged by it, so that no result can be wished away.
func (l LocalPlanner) Cancel(ctx context.Context, c Cancellation) (Cancellation, error) {
	if c.Site == "" {
		only, err := l.Service.Configured(ctx, "")
		if c.Site = only.Name; err != nil {
			return c, err
		}
	}
	now, err := l.writingTime(ctx, c.Site)
	if err == nil {
		err = l.Service.DB.ExpireHoldOut(ctx, c.Site, model.Storable(c.ID), now)
	}
	if errors.Is(err, store.ErrNotFound) {
		err = fmt.Errorf("plan %.50q: %w", c.ID, err)
	}
	return c, err
}

// plannerFor returns the caller's planner, and fills in the site of a request that it covers.
func (c caller) plannerFor(site *string) (_ Planner, err error) {
	if *site, err = c.oneSite(*site); c.planner != nil {
		return c.planner, err
	}
	return LocalPlanner{Service: c.Service}, err
}

func (c caller) plan(ctx context.Context, r PlanRequest) (wire.Plan, error) {
	planner, err := c.plannerFor(&r.Site)
	if err != nil {
		return wire.Plan{}, err
	}
	return planner.Plan(ctx, r)
}

func (c caller) preview(ctx context.Context, r PreviewRequest) (wire.Preview, error) {
	planner, err := c.plannerFor(&r.Site)
	if err != nil {
		return wire.Preview{}, err
	}
	return planner.Preview(ctx, r)
}

func (c caller) cancelPlan(ctx context.Context, r Cancellation) (Cancellation, error) {
	planner, err := c.plannerFor(&r.Site)
	if err != nil {
		return r, err
	}
	return planner.Cancel(ctx, r)
}
