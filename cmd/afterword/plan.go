package main

import (
	"context"

	"github.com/spf13/cobra"

	"afterword/internal/api"
)

func (a *app) planCommand() *cobra.Command {
	var r api.PlanRequest
	var cancel string
	cmd := &cobra.Command{
		Use:   "plan --skill NAME [--page PAGE...]",
		Short: "Say which pages a skill should edit next",
		Long: `Picks the pages with most to gain, and enough of them to show an effect. It skips those that are held out or being measured.
With --hold-out it pairs like pages, draws one of each pair, and stores the plan. The skill's edit to those is then judged
against the others, as a randomised test.`,
		Example: "  afterword plan --skill docs-title-rewriter\n  afterword plan --skill docs-title-rewriter --effect 5 --hold-out",
		RunE: func(cmd *cobra.Command, morePages []string) error {
			switch {
			case cancel != "":
				return a.cancelPlan(cmd.Context(), cancel)
			case r.Skill == "":
				return usagef("give --skill")
			case len(morePages) > 0 && len(r.Pages) == 0:
				return usagef("unexpected %q: name pages after --page", morePages[0])
			}
			planner, err := a.openPlanner(cmd.Context(), r.HoldOut)
			if err != nil {
				return err
			}
			r.Site, r.Pages = a.siteAsked(), append(r.Pages, morePages...)
			plan, err := planner.Plan(cmd.Context(), r)
			if err != nil {
				return err
			}
			return a.print(plan, func() { a.screenFor(cmd.Context(), plan.Site).Plan(plan) })
		},
	}
	set := cmd.Flags()
	set.StringVar(&r.Skill, "skill", "", "the skill's `name`")
	set.StringArrayVar(&r.Pages, "page", nil, "plan for just the page at this `path` or URL; repeat it for each")
	set.Float64Var(&r.Effect, "effect", 0, "the `size` of effect to be able to show (default 7 points of bounce rate, or 25 percent of a count)")
	set.BoolVar(&r.HoldOut, "hold-out", false, "hold half of the pages out at random, and store the plan")
	set.StringVar(&cancel, "cancel", "", "free the pages of the plan with this `id`, whose edit will not land")
	for _, other := range []string{"page", "effect", "hold-out"} {
		cmd.MarkFlagsMutuallyExclusive("cancel", other)
	}
	return a.withAPI(a.withAll(cmd))
}

func (a *app) cancelPlan(ctx context.Context, id string) error {
	planner, err := a.openPlanner(ctx, false)
	if err != nil {
		return err
	}
	cancelled, err := planner.Cancel(ctx, api.Cancellation{ID: id, Site: a.siteAsked()})
	if err != nil {
		return err
	}
	return a.print(cancelled, func() { a.screenFor(ctx, cancelled.Site).PlanCancelled(cancelled.ID, cancelled.Site) })
}

// openPlanner returns the worker, if there is one, or else this machine's database. Only to store a plan does it create that.
func (a *app) openPlanner(ctx context.Context, toStore bool) (_ api.Planner, err error) {
	if a.config, err = a.loadConfig(); err != nil {
		return nil, err
	}
	if worker, err := a.worker(); worker != nil || err != nil {
		return worker, err
	}
	if err := a.openDatabase(ctx, reading); err != nil {
		return nil, err
	}
	if toStore && isMissing(a.databaseAddress()) {
		if _, _, err := a.admit(ctx, a.site, aPlan); err != nil {
			return nil, err
		}
		err = a.openDatabase(ctx, writing)
	}
	return a.localPlanner(), err
}

// localPlanner stores a hold-out only where a pass will read it.
func (a *app) localPlanner() api.Planner {
	return api.LocalPlanner{Service: a.service(), Admit: func(ctx context.Context, site string) error {
		_, warning, err := a.admit(ctx, site, aPlan)
		if warning != "" {
			a.log.Warn().Msg(warning)
		}
		return err
	}}
}
