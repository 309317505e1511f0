package stats

import (
	"context"
	"maps"
	"math"
	"slices"
)

// A comparison is the effect in two independent parts: the effect is pages less site.
type comparison struct {
	pages     reading // the edited pages' step, were the site standing still
	site      reading // what the site's movement adds to that
	sectional float64 // the part of the variance that is the sections' drift
	edited    *normal // the edited pages' equations
	equations *normal // with the controls'
	solution  *solution
}

// compare adds the edited pages to the controls' equations, and solves them with the site free and with it held.
func (a *Analysis) compare(ctx context.Context, edited []*series) (c comparison, err error) {
	m := a.model
	var slope meanSlope
	for _, s := range edited {
		slope.add(s, m.landingPrecision(s))
	}
	m.slope, c.edited = slope.value(), newNormal(len(m.priors))
	if err := m.equations(ctx, c.edited, edited, true); err != nil {
		return c, err
	}
	c.equations = c.edited.plus(a.base)
	held, err := c.equations.solve(m.variances(0))
	if err != nil {
		return c, err
	}
	if c.solution, err = c.equations.solve(m.variances(siteFree)); err != nil {
		return c, err
	}
	covariance := c.solution.covariance(m.effect)
	c.pages = held.reading(m.effect)
	c.site = reading{c.pages.value - c.solution.mean[m.effect], max(covariance[m.effect]-c.pages.variance, 1e-12)}
	for _, term := range slices.Sorted(maps.Values(m.sections)) {
		c.sectional += square(covariance[term]) / m.priors[term]
	}
	return c, nil
}

// estimate shrinks the site's part of a comparison. A move within its noise is mostly noise, and
// would only blur the effect; one far beyond it, or on a busy site, is taken whole. The error uses
// the move as the controls alone show it, so that it does not depend on the edited pages' bounces.
func (a *Analysis) estimate(c comparison) Estimate {
	site := c.site
	if !a.study.FewControls && a.study.Kind != Counts { // a count is already a share of the controls'
		moves := siteMoves.times(a.Scale)
		site = reading{moves.posterior(site).value, moves.posterior(reading{a.siteMove, site.variance}).variance}
	}
	variance := c.pages.variance + site.variance
	// Satterthwaite's rule: the sections' part of the variance rests on few of them.
	base := float64(baseFreedom)
	if a.study.Kind == Counts {
		base = countFreedom
	}
	freedom := 1 / (1/base + square(min(c.sectional/variance, 1))/float64(a.sections+2))
	if len(a.study.HeldOut) > 0 {
		freedom = min(freedom, a.armFreedom())
	}
	return Estimate{Effect: c.pages.value - site.value, Error: math.Sqrt(variance), Freedom: freedom}
}

// Result reads the window. Its error is the planned one, unless another change to the edited pages
// turns out to have been large. At least one page must have been admitted.
func (a *Analysis) Result(ctx context.Context) (Result, error) {
	m := a.model
	m.widenNeighbours(a.edited, a.controls)
	c, err := a.compare(ctx, a.edited)
	if err != nil {
		return Result{}, err
	}
	r := Result{Estimate: a.estimate(c), Kind: a.study.Kind, Scale: a.Scale}
	if len(a.study.HeldOut) > 0 {
		a.widenByArms(&r, c.solution)
	}
	if r.SiteChange, err = m.siteChange(c); err != nil {
		return Result{}, err
	}
	r.SiteChange += c.solution.mean[m.effect] - r.Effect // less what was shrunk away
	r.Pages = a.byPage(c.solution, r.Effect)
	if a.study.Kind == Counts {
		a.readCounts(&r, c.solution)
	} else {
		r.Skew = a.study.Kind.skew(levelOf(a.edited), r.Effect)
		r.VisitsChange, r.Turnover, r.Collapse = a.share-1, turnover(a.growth), a.panel.collapse(a.study.Landing, r)
	}
	if r.P() >= Alpha {
		return r, nil
	}
	if r.Trend, err = m.fitTrend(c.equations); err != nil {
		return Result{}, err
	}
	r.Confidence, err = a.confidence(ctx, r.Estimate)
	return r, err
}

// siteChange returns the step that the edited pages alone would seem to have, had they only followed
// the fitted site and their sections. It is the bias from leaving those terms out: A⁻¹ X'V⁻¹Z b.
func (m *model) siteChange(c comparison) (change float64, err error) {
	omitted, priors := slices.Concat(m.weeks[1:], m.scaling[:], m.traits, slices.Sorted(maps.Values(m.sections))), m.variances(0)
	if m.bothArms != 0 {
		omitted = append(omitted, m.bothArms)
	}
	for _, term := range omitted {
		priors[term] = 0
	}
	alone, err := c.edited.solve(priors)
	if err != nil {
		return 0, err
	}
	for kept, covariance := range alone.covariance(m.effect) {
		for _, term := range omitted {
			change += covariance * c.edited.at(kept, term) * c.solution.mean[term]
		}
	}
	return change, nil
}

// byPage returns each edited page's part in the effect. A page's own step is what it shows
// once all the other terms are taken out; by the normal equations, their mean is the effect.
func (a *Analysis) byPage(fit *solution, effect float64) []PageResult {
	m, pages := a.model, make([]PageResult, len(a.Pages))
	var steps mean
	for _, s := range a.edited {
		own := m.residualStep(s, fit.mean)
		step, weight := s.slope*(effect/m.slope+own.value), 1/(own.variance*s.dispersion*s.slope)
		observed := s.origin + s.slope*s.window().value()
		pages[s.index] = PageResult{Weight: weight, Observed: observed, Expected: observed - step}
		steps.add(step, weight)
	}
	for _, s := range a.edited {
		pages[s.index].Weight /= steps.weight
		pages[s.index].Expected += steps.value() - effect
	}
	return pages
}

// landingPrecision returns how much a series says about a step at the landing.
func (m *model) landingPrecision(s *series) float64 {
	m.prepare(s)
	return m.filter.stages[s.landing].onLevel / s.dispersion
}

// residualStep returns the step at the landing that is left in an edited series, less the fitted terms.
func (m *model) residualStep(s *series, terms []float64) reading {
	m.prepare(s)
	curves := m.curvesOf(s, true)
	values, steps, level := curves[0].values, m.stepsOf(s, true), 0.0
	for at := range values {
		for ; len(steps) > 0 && steps[0].at == at; steps = steps[1:] {
			level += steps[0].size * terms[steps[0].term]
		}
		values[at] -= level
		for _, c := range curves[1:] {
			values[at] -= c.values[at] * terms[c.term]
		}
	}
	m.filter.innovate(values)
	m.filter.score(values)
	return m.filter.read(values, s.landing, 0)
}
