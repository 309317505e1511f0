package judge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"afterword/internal/english"
	"afterword/internal/message"
	"afterword/internal/model"
)

// ErrTooFewPages is wrapped when a hold-out is asked for, and too few pages are free for one.
var ErrTooFewPages = errors.New("too few pages for a hold-out")

// planSizes are the numbers of pages to edit that a plan tries in turn. The last is about as many as a review can take.
var planSizes = []int{1, 2, 3, 4, 5, 6, 8, 10, 13, 16, 20, 25, 32, 40, 50}

const (
	// The effects that a plan is made to show, unless another is asked for.
	usualPoints  = 7 // of bounce rate
	usualPercent = 25
	// minPairs is the fewest that a hold-out takes, and usualPairs the fewest that it chooses where there are more.
	minPairs, usualPairs = 3, 5
)

// A PlanRequest says what to plan.
type PlanRequest struct {
	Skill   string
	Pages   []string // URLs or paths; if there are any, the plan is of just these
	Effect  float64  // in the metric's unit; 0 is a typical one
	HoldOut bool
	Seed    uint64 // of the hold-out's draw
}

// Plan returns the fewest of the pages with most to gain that would show an effect or, if none would, those that come closest.
// A hold-out has only its Pairs, for the caller to store. If one of the skill's still awaits its edit, that is returned instead.
func (o *Outlook) Plan(ctx context.Context, r PlanRequest) (model.Plan, error) {
	if o.stale != nil {
		return o.describePlan(ctx, r, nil, nil)
	}
	ranked := o.rank(o.last-recentDays+1, o.last)
	if h := o.awaiting(r); h != nil {
		return o.planOf(ctx, r, h, ranked)
	}
	perEdit := 1 // candidates to each page that is edited
	if r.HoldOut {
		perEdit = 2
	}
	candidates, skipped := o.named(ranked, r.Pages)
	if len(r.Pages) == 0 {
		candidates = o.pick(slices.DeleteFunc(ranked, o.justChanged), r.Skill, perEdit*slices.Max(planSizes))
	}
	most := len(candidates) / perEdit
	if r.HoldOut && most < minPairs {
		return model.Plan{}, tooFewPages(len(candidates), skipped)
	}
	if len(r.Pages) > 0 {
		plan, err := o.try(ctx, r, candidates)
		plan.Skipped = append(skipped, plan.Skipped...)
		return plan, err
	}
	var best model.Plan
	for i, size := range sizesUpTo(most, r.HoldOut) {
		plan, err := o.try(ctx, r, candidates[:perEdit*size])
		if err != nil || plan.Enough() {
			return plan, err
		}
		if i == 0 || plan.Measurable && !best.Measurable || plan.Measurable == best.Measurable && imprecision(plan) <= marginGain*imprecision(best) {
			best = plan
		}
	}
	return best, nil
}

func sizesUpTo(most int, holdOut bool) []int {
	return append(slices.DeleteFunc(slices.Clone(planSizes), func(n int) bool { return n >= most || holdOut && n < usualPairs }), most)
}

func imprecision(p model.Plan) float64 { return cmp.Or(p.Margin, math.Inf(1)) }

func tooFewPages(free int, skipped []model.Skipped) error {
	err := fmt.Errorf("%w: it takes %d that are free and have readers, and found %s", ErrTooFewPages, 2*minPairs, english.Count(free, "page"))
	if len(skipped) > 0 {
		return fmt.Errorf("%w. It skipped %d, such as %s: %s", err, len(skipped), skipped[0].Page, skipped[0].Why)
	}
	return err
}

// justChanged reports whether a page has too few days since its last material change to tell an edit from that, or is too new.
func (o *Outlook) justChanged(c candidate) bool {
	earlierURL, _ := c.page.address(o.landing - model.Day(o.minEditedAge()))
	return earlierURL == "" || len(stepsBetween(c.page.steps, o.landing-minAge, o.landing)) > 0
}

// named returns the candidates that were asked for, and why the other names are none.
func (o *Outlook) named(ranked []candidate, addresses []string) (found []candidate, skipped []model.Skipped) {
	missing := map[string]bool{}
	for _, address := range addresses {
		missing[model.PagePath(address)] = true
	}
	for _, c := range ranked {
		if !missing[c.Page] {
			continue
		}
		delete(missing, c.Page)
		why := o.taken(c.page)
		if why == nil && tally(c.page.between(o.landing-Lookback, o.last)).Visits < minPageVisits {
			why = message.Say("plan.skip.thin", args{"counted": message.Counted(o.settings.Metric)})
		}
		if why == nil {
			found = append(found, c)
		} else {
			skipped = append(skipped, o.skip(c.Page, why))
		}
	}
	for url := range missing {
		skipped = append(skipped, o.skip(url, message.Say("plan.skip.unknown", nil)))
	}
	slices.SortFunc(skipped, func(a, b model.Skipped) int { return cmp.Compare(a.Page, b.Page) })
	return found, skipped
}

func (o *Outlook) skip(page string, why message.Phrase) model.Skipped {
	return model.Skipped{Page: page, Why: why.In(o.settings.Language)}
}

// try returns the plan to edit some candidates or, with a hold-out, a random half of them.
func (o *Outlook) try(ctx context.Context, r PlanRequest, candidates []candidate) (model.Plan, error) {
	if !r.HoldOut {
		return o.describePlan(ctx, r, candidates, nil)
	}
	toEdit, held, odd := o.draw(candidates, r.Seed)
	plan, err := o.describePlan(ctx, r, toEdit, held)
	plan.HoldOut = &model.HoldOut{Skill: r.Skill, Seed: r.Seed}
	for i := range toEdit {
		plan.HoldOut.Pairs = append(plan.HoldOut.Pairs, model.Pair{Edit: toEdit[i].Page, HeldOut: held[i].Page})
	}
	for _, c := range odd {
		plan.Skipped = append(plan.Skipped, o.skip(c.Page, message.Say("plan.skip.unpaired", nil)))
	}
	return plan, err
}

func (o *Outlook) describePlan(ctx context.Context, r PlanRequest, toEdit, held []candidate) (plan model.Plan, err error) {
	t := o.newTrial(nil)
	plan.Skill = r.Skill
	plan.Edit, t.touched = unzip(toEdit)
	if held != nil {
		t.holdOut = &holdOut{toEdit: t.touched}
		plan.HeldOut, t.holdOut.held = unzip(held)
	}
	plan.Forecast, err = o.forecast(ctx, t)
	plan.Randomised, plan.Effect = held != nil, cmp.Or(r.Effect, usualPoints*cmp.Or(t.expected.Scale, 1))
	if o.settings.Metric.Count {
		plan.Effect = cmp.Or(r.Effect, usualPercent)
	}
	if len(toEdit) == 0 && o.stale == nil {
		plan.Explanation = message.Say("plan.no_page_free", nil).In(o.settings.Language)
	}
	return plan, err
}

func unzip(candidates []candidate) (shown []model.Candidate, pages []*page) {
	for _, c := range candidates {
		shown, pages = append(shown, c.Candidate), append(pages, c.page)
	}
	return shown, pages
}
