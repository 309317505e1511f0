package stats

// A placebo is a control read as if the edit had touched it. Placebos say how
// large a step chance makes at the landing, and how far sections move as one.
type placebo struct {
	section string
	reading
}

func (m *model) placebo(s *series) placebo {
	r := m.filter.read(m.scores(s, 0), s.landing, 0)
	return placebo{s.section, reading{r.value, r.variance * s.dispersion}}
}

// sectionVariance returns the variance of a section's own move at the landing, the mean
// of those moves, and how many sections show it.
func (m *model) sectionVariance(placebos []placebo) (variance, common float64, count int) {
	var sections []mean
	index := map[string]int{}
	for _, p := range placebos {
		i, ok := index[p.section]
		if !ok {
			i, index[p.section], sections = len(sections), len(sections), append(sections, mean{})
		}
		sections[i].add(p.value, 1/p.variance)
	}
	variance = sectionShare * m.drift
	if len(sections) > 2 { // or more, as far as the sections show it beyond doubt
		excess, itsVariance := excessVariance(sections)
		variance += max(excess-variance, 0) / (1 + itsVariance/square(sectionSD*variance))
	}
	var site mean
	for _, s := range sections {
		site.add(s.value(), 1/(variance+1/s.weight))
	}
	return variance, site.value(), len(sections)
}

// inflation returns how much more than foretold the placebos of about a given variance
// lie from their common move. It is never under 1, and a few placebos cannot move it far.
func inflation(placebos []placebo, common, variance float64) float64 {
	var like mean
	like.add(1, inflationPriorPages)
	stride := (len(placebos)-1)/MaxControls + 1 // so that an edit of thousands of pages takes linear time
	for i := 0; i < len(placebos); i += stride {
		p := placebos[i]
		like.add(min(square(p.value-common)/p.variance, maxSquaredResidual), min(p.variance/variance, variance/p.variance))
	}
	return max(like.value(), 1)
}
