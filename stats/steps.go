package stats

// A pageStep is one page's reading of a change's step.
type pageStep struct {
	series *series
	shock  *shock
	reading
}

// readSteps reads every shock of some series. atLanding is as for innovations.
func (m *model) readSteps(list []*series, atLanding float64) (pageSteps []pageStep) {
	for _, s := range list {
		if len(s.shocks) == 0 {
			continue
		}
		scores := m.scores(s, atLanding)
		for i := range s.shocks {
			k := &s.shocks[i]
			r := m.filter.read(scores, k.at, k.variance())
			pageSteps = append(pageSteps, pageStep{s, k, reading{r.value, r.variance * s.dispersion}})
		}
	}
	return pageSteps
}

// combine returns each change's reading: the mean of its pages', weighted by precision.
func combine(pageSteps []pageStep) map[*change]reading {
	means := map[*change]mean{}
	for _, s := range pageSteps {
		m := means[s.shock.change]
		m.add(s.value, 1/(s.variance+square(pageSpread)))
		means[s.shock.change] = m
	}
	readings := make(map[*change]reading, len(means))
	for c, m := range means {
		readings[c] = reading{m.value(), 1 / m.weight}
	}
	return readings
}

// fitSteps fits the prior of steps to the changes before a day, and gives each change its variance.
func (m *model) fitSteps(all []*series, before int32) {
	pageSteps := m.readSteps(all, 0)
	readings := combine(pageSteps)
	var earlier []reading
	for _, c := range m.changes {
		if r, ok := readings[c]; ok && c.day < before {
			earlier = append(earlier, r)
		}
	}
	m.steps = typicalSteps.fitted(earlier)
	for _, c := range m.changes {
		c.variance = m.steps.ordinaryVariance()
		if r, ok := readings[c]; ok {
			c.variance = m.stepVariance(r)
		}
		c.variance = max(c.variance, c.least)
	}
	markOutliers(pageSteps, readings)
}

// stepVariance returns the variance of the normal prior that stands in for the mixture, given a
// change's reading: the components' variances, weighted by the chance of each. A huge step counts
// only as far as the reading has made it likelier, or its mere possibility would double every
// neighbour's variance. So where the days show that a change was huge, it takes the credit.
func (m *model) stepVariance(r reading) float64 {
	likely := m.steps.given(r)
	likely[huge].share = max(likely[huge].share-m.steps[huge].share, 0)
	return max(likely.variance(), stepFloor*m.steps.ordinaryVariance())
}

// markOutliers frees a page's step from its change's, where they plainly differ.
func markOutliers(pageSteps []pageStep, readings map[*change]reading) {
	for _, s := range pageSteps {
		c := s.shock.change
		s.shock.outlier = 0
		if departure := square(s.value - readings[c].value); departure > square(outlier)*(s.variance+pageShare*c.variance) {
			s.shock.outlier = departure
		}
	}
}

// widenNeighbours reads the edited pages' other changes again, now with the window, and widens the
// prior of those that look large. Meanwhile the edit has the same prior as they do: were it free,
// a huge move that the days cannot place would go to the edit for being the cheaper explanation.
func (m *model) widenNeighbours(edited, controls []*series) {
	pageSteps := m.readSteps(edited, float64(len(edited))*m.steps.variance())
	if len(pageSteps) == 0 {
		return
	}
	elsewhere := m.readSteps(controls, 0)
	m.freeOverlaps(combine(pageSteps), combine(elsewhere))
	readings := combine(append(elsewhere, pageSteps...))
	for _, s := range pageSteps {
		c := s.shock.change
		c.variance = max(c.variance, m.stepVariance(readings[c]))
	}
	markOutliers(pageSteps, readings)
}
