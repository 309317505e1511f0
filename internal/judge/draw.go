package judge

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"afterword/internal/model"
)

// draw pairs each candidate, from the busiest down, with the most like of those that are left,
// and tosses a coin for which of the two to edit. Of an odd number, one is left over.
func (o *Outlook) draw(candidates []candidate, seed uint64) (toEdit, held, odd []candidate) {
	type unit struct {
		candidate
		traits [3]float64
	}
	left := make([]unit, len(candidates))
	for i, c := range candidates {
		left[i] = unit{c, o.traits(c)}
	}
	slices.SortStableFunc(left, func(a, b unit) int { return b.Visits - a.Visits })
	coin := rand.New(rand.NewPCG(seed, 0))
	for len(left) > 1 {
		nearest, least := 0, math.Inf(1)
		for i := 1; i < len(left); i++ {
			distance := 0.0
			for k, x := range left[i].traits {
				distance += (x - left[0].traits[k]) * (x - left[0].traits[k])
			}
			if distance < least {
				nearest, least = i, distance
			}
		}
		pair, side := [2]candidate{left[0].candidate, left[nearest].candidate}, coin.IntN(2)
		toEdit, held = append(toEdit, pair[side]), append(held, pair[1-side])
		left = slices.Delete(left, nearest, nearest+1)[1:]
	}
	for _, u := range left {
		odd = append(odd, u.candidate)
	}
	return toEdit, held, odd
}

// traits returns what makes pages alike, each on a log scale: their visits, their level, and how far that has moved of late.
func (o *Outlook) traits(c candidate) [3]float64 {
	level := func(t model.Tally) float64 {
		if o.settings.Metric.Count {
			return math.Log(float64(t.Visits + 1))
		}
		return math.Log(float64(t.Bounces+1) / float64(t.Visits-t.Bounces+1))
	}
	earlier := tally(c.page.between(o.last-3*recentDays+1, o.last-recentDays))
	return [3]float64{math.Log(float64(c.Visits + 1)), level(c.Tally), level(c.Tally) - level(earlier)}
}

// awaiting returns the skill's hold-out that a request asks for again, if its edit has yet to land.
// A second draw would only hold more pages out, and whoever draws until the halves please has chosen them.
func (o *Outlook) awaiting(r PlanRequest) *holdOut {
	for _, h := range o.holdOuts {
		among := func(address string) bool {
			url := model.PagePath(address)
			return slices.ContainsFunc(h.Pairs, func(p model.Pair) bool { return p.Edit == url || p.HeldOut == url })
		}
		if r.HoldOut && h.Skill == r.Skill && h.first == nil && h.Awaits(o.now) && (len(r.Pages) == 0 || slices.ContainsFunc(r.Pages, among)) {
			return h
		}
	}
	return nil
}

// planOf returns the plan of a hold-out that was drawn earlier.
func (o *Outlook) planOf(ctx context.Context, r PlanRequest, h *holdOut, ranked []candidate) (model.Plan, error) {
	find := func(arm []*page) (found []candidate) {
		for _, p := range arm {
			if i := slices.IndexFunc(ranked, func(c candidate) bool { return c.page == p }); i >= 0 {
				found = append(found, ranked[i])
			}
		}
		return found
	}
	toEdit, held := find(h.toEdit), find(h.held)
	if len(toEdit)+len(held) < 2*len(h.Pairs) {
		return model.Plan{}, fmt.Errorf("%w: plan %s has lost a page since it was drawn; cancel it with `afterword plan --cancel %[2]s`", ErrTooFewPages, h.ID)
	}
	plan, err := o.describePlan(ctx, r, toEdit, held)
	plan.HoldOut, plan.Repeat = &h.HoldOut, true
	return plan, err
}
