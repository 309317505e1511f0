package stats

// A sighting is one page's reading of a change's step.
type sighting struct {
	shock *shock
	reading
}

// sight reads every shock of some series. atLanding is as for innovations.
func (m *model) sight(list []*series, atLanding float64) (sightings []sighting) {
	for _, s := range list {
		if len(s.shocks) == 0 {
			continue
		}
		scores := m.scores(s, atLanding)
		for i := range s.shocks {
			k := &s.shocks[i]
			r := m.filter.read(scores, k.at, k.variance())
			sightings = append(sightings, sighting{k, reading{r.value, r.variance * s.dispersion}})
		}
	}
	return sightings
}

// combine returns each change's reading: the mean of its pages', weighted by precision.
func combine(sightings []sighting) map[*change]reading {
	means := map[*change]mean{}
	for _, s := range sightings {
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
	sightings := m.sight(all, 0)
	readings := combine(sightings)
	var earlier []reading
	for _, c := range m.changes {
		if r, ok := readings[c]; ok && c.day < before {
			earlier = append(earlier, r)
		}
	}
	m.steps = typicalSteps.fitted(earlier)
	for _, c := range m.changes {
		c.variance = m.ordinaryVariance()
		if r, ok := readings[c]; ok {
			c.variance = m.stepVariance(r)
		}
		c.variance = max(c.variance, c.least)
	}
	markOutliers(sightings, readings)
}

// stepVariance returns the variance of the normal prior that stands in for the mixture, given a
// change's reading: the components' variances, weighted by the chance of each. A huge step counts
// only as far as the reading has made it likelier, or its mere possibility would double every
// neighbour's variance. So where the days show that a change was huge, it takes the credit.
func (m *model) stepVariance(r reading) float64 {
	likely := m.steps.given(r)
	likely[huge].share = max(likely[huge].share-m.steps[huge].share, 0)
	return max(likely.variance(), stepFloor*m.ordinaryVariance())
}

// ordinaryVariance returns the variance of a step of which nothing is known, less the huge ones' part.
func (m *model) ordinaryVariance() float64 {
	return m.steps[ordinary].share * square(m.steps[ordinary].deviation)
}

// markOutliers frees a page's step from its change's, where they plainly differ.
func markOutliers(sightings []sighting, readings map[*change]reading) {
	for _, s := range sightings {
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
	sightings := m.sight(edited, float64(len(edited))*m.steps.variance())
	if len(sightings) == 0 {
		return
	}
	readings := combine(append(m.sight(controls, 0), sightings...))
	for _, s := range sightings {
		c := s.shock.change
		c.variance = max(c.variance, m.stepVariance(readings[c]))
	}
	markOutliers(sightings, readings)
}
