package stats

import (
	"math"

	"gonum.org/v1/gonum/stat"
)

// How a page's count moves at a landing may depend on what could be seen of it before. How much of a dip comes
// back differs by site and by season, and a crawler adds more, in proportion, to a quiet page. So each trait is
// a regressor, whose coefficient the controls show: they are placebos, picked in every way that a skill might pick.
const (
	dip   = iota // how far its last weeks lay under the earlier ones, on the model's scale
	rise         // or over them
	quiet        // from 0 for the busiest page to 1 for the quietest
	traits
)

// addRateTraits is like addCountTraits. A rate's traits are its scalings: however gradually the site
// moved across the landing, that may have been a change in counting, which moves unlike pages unequally.
func (m *model) addRateTraits(all []*series) {
	const landing, recent = History / 7, dipDays / 7
	move := stat.Mean(m.site[landing:], nil) - stat.Mean(m.site[landing-recent:landing], nil)
	variance := square(scalingSD) * max(square(move)-square(siteJump), 0) // less than that is the site's ordinary wandering
	m.traits = []int{m.newTerm(variance), m.newTerm(variance)}
	for _, s := range all {
		copy(s.traits[:], s.scaling[:])
	}
}

// addCountTraits gives the series their traits, and the model their terms. It follows the first fit of the site's path.
func (m *model) addCountTraits(edited, controls []*series) {
	m.traits = []int{dip: m.newTerm(square(reboundSD)), rise: m.newTerm(square(reboundSD)), quiet: m.newTerm(crawlers.variance())}
	var typical mean
	for _, s := range controls {
		typical.add(math.Log(s.level), s.level/(s.level+busyPage))
	}
	for _, list := range [][]*series{edited, controls} {
		for _, s := range list {
			move := m.recentMove(s, s.landing, History/7)
			s.traits = [traits]float64{dip: max(-move, 0), rise: max(move, 0), quiet: 1 / (1 + s.level/math.Exp(typical.value()))}
		}
	}
	// No control says what follows a jolt that only these pages had, such as a crawler's visit or an outage: all of it may be undone, or none.
	m.rebound = m.newTerm(square(ownRebound) + square(min(max(m.jointResidual(edited)/jointResidualZ-1, 0), 1)))
}

// jointResidual returns the most, in standard deviations, by which some series together missed their forecast in one of the weeks just before the landing.
func (m *model) jointResidual(list []*series) (most float64) {
	var weeks [dipDays / 7]mean
	for _, s := range list {
		for i, v := range m.innovations(s, 0)[:s.landing] {
			if week := s.points[i].week - (History-dipDays)/7; week >= 0 {
				weeks[week].add(v, m.filter.stages[i].precision)
			}
		}
	}
	for _, w := range weeks {
		most = max(most, math.Abs(w.value())*math.Sqrt(w.weight))
	}
	return most
}

// recentMove returns how far a series lay from its earlier weeks in the last dipDays before a point in some week, against the site.
func (m *model) recentMove(s *series, at, week int) float64 {
	var earlier, recent mean
	for _, p := range s.points[:at] {
		if ago := week - p.week; ago <= dipDays/7 {
			recent.add(p.value-m.site[p.week], 1/p.variance)
		} else if ago <= recentWeeks {
			earlier.add(p.value-m.site[p.week], 1/p.variance)
		}
	}
	if earlier.weight == 0 || recent.weight == 0 {
		return 0
	}
	return recent.value() - earlier.value()
}

// fitCrawler widens the prior of the quiet pages' own move as far as the controls' equations show one.
func (m *model) fitCrawler(controls *normal) error {
	if len(m.traits) <= quiet {
		return nil
	}
	term, priors := m.traits[quiet], m.variances(siteFree)
	priors[term] = flat
	fit, err := controls.solve(priors)
	if err != nil {
		return err
	}
	m.priors[term] = crawlers.given(fit.reading(term)).variance()
	return nil
}

// traitSteps appends a series' traits as steps at its landing. Pages that slipped together may have done so for
// a reason that no control shares, so the edited pages' rebound has a term of its own, which only widens the range.
func (m *model) traitSteps(steps []step, s *series, edited bool) []step {
	for i, term := range m.traits {
		steps = append(steps, step{s.landing, term, s.traits[i]})
	}
	if edited && m.rebound != 0 {
		steps = append(steps, step{s.landing, m.rebound, s.traits[dip] - s.traits[rise]})
	}
	return steps
}
