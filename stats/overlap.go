package stats

import (
	"context"
	"math"
)

// Another change may cover the edited pages and some controls too. Those controls show its size, which tells it from the
// edit even if it came the next day. But it may have done more on the edited pages, and on all of them at once.

// addOwnTerms gives a term for that, held at 0, to each change that several edited pages share with controls.
func (m *model) addOwnTerms(edited []*series) {
	overlap := map[*change]int{}
	for _, s := range edited {
		for _, k := range s.shocks {
			overlap[k.change]++
		}
	}
	for _, c := range m.changes {
		if c.term != 0 && 1 < overlap[c] && overlap[c] < c.pages {
			c.ownTerm = m.newTerm(0)
		}
	}
}

// freeOverlaps frees the own term of each change that the days show to have differed on the edited pages.
func (m *model) freeOverlaps(edited, controls map[*change]reading) {
	for c, here := range edited {
		there := controls[c]
		if departure := square(here.value - there.value); c.ownTerm != 0 && departure > square(overlapZ)*(here.variance+there.variance) {
			m.priors[c.ownTerm] = departure
		}
	}
}

// confidence returns the chance that an effect is real and has its sign. Where the days cannot show whether a
// change differed on the edited pages, the range assumes that it did not. This does not, and it alters the model.
func (a *Analysis) confidence(ctx context.Context, e Estimate) (float64, error) {
	m, doubted := a.model, false
	chance := func(effect, deviation float64) float64 {
		return m.steps.sameSign(reading{effect / m.slope, square(deviation / m.slope)})
	}
	for _, c := range m.changes {
		if c.ownTerm != 0 {
			m.priors[c.ownTerm], doubted = max(m.priors[c.ownTerm], overlapShare*c.variance), true
		}
	}
	if !doubted {
		return chance(e.Effect, e.Error), nil
	}
	c, err := a.compare(ctx, a.edited)
	wary := a.estimate(c)
	return min(chance(e.Effect, e.Error), chance(max(math.Copysign(1, e.Effect)*wary.Effect, 0), wary.Error)), err
}
