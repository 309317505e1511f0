package stats

// A logit is the link for rates. It is linear around each page's usual rate,
// so days of 0% and 100% need no correction:
//
//	value    = (rate - centre) / slope, where slope = level (1 - level)
//	variance = sampling / (slope visits) + daily + (otherAudience excess / slope)²
type logit struct {
	centre, spread  float64 // the mean and variance of the pages' usual rates
	sampling, daily float64
}

// fitLogit sets each page's level, and fits the noise to the given pages.
func (p *panel) fitLogit(reference []*row) logit {
	rows := p.rows()
	var site, centre, spread mean
	pasts := make([]mean, len(rows))
	for i, r := range rows {
		past, _ := split(r.cells, p.landing)
		old, recent := split(past, p.recent)
		earlier := usualRate(old)
		pasts[i] = usualRate(recent)
		pasts[i].add(earlier.value(), oldWeight*earlier.weight)
		site.add(pasts[i].value(), pasts[i].weight)
	}
	scale := p.Kind.Scale(site.value())
	for i, r := range rows {
		pasts[i].add(min(max(site.value(), 0.02*scale), 1-0.02*scale), priorVisits/scale)
		r.level = pasts[i].value()
	}
	for _, r := range reference {
		centre.add(r.level, 1)
	}
	spread.add(square(levelSpread*scale), levelPages)
	for _, r := range reference {
		spread.add(square(r.level-centre.value()), 1)
	}
	l := logit{centre: centre.value(), spread: spread.value()}
	l.sampling, l.daily = fitDailyNoise(reference)
	return l
}

func (l logit) series(r *row) *series {
	slope := r.level * (1 - r.level)
	// To scale all bounces moves a page's log-odds by 1/(1-level), and to scale all other visits by 1/level.
	scaling := [2]float64{(1-l.centre)/(1-r.level) - 1, l.centre/r.level - 1}
	return &series{
		level: r.level, visits: r.visits(), origin: l.centre, slope: slope,
		levelVariance: l.spread / square(slope), memory: driftMemory, walk: levelWalk, scaling: scaling,
	}
}

func (l logit) observe(s *series, c *cell, dayEffect float64) (value, weight float64) {
	variance := l.sampling*s.slope + c.visits*(l.daily*square(s.slope)+square(otherAudience*c.excess))
	return (c.rate-l.centre)/s.slope - dayEffect, c.visits * square(s.slope) / variance
}

func (l logit) point(_ *series, days mean) (value, variance float64) {
	return days.value(), 1 / days.weight
}

// ordinaryVisits returns a day's visits, with a spike counting for less the larger it is.
func (c cell) ordinaryVisits() float64 { return c.visits * square(1-c.excess) }

func usualRate(cells []cell) (rate mean) {
	for _, c := range cells {
		rate.add(c.rate, c.ordinaryVisits())
	}
	return rate
}

// fitDailyNoise splits the squared differences between neighbouring days into a
// part that shrinks with visits, as a multiple of a coin's, and a part that does not,
// as a variance of log-odds. It is a reweighted regression with two terms and a prior.
func fitDailyNoise(rows []*row) (sampling, daily float64) {
	sampling, daily = 1, dailyTypical
	for range 2 {
		aa, ab, bb := 2/square(samplingSD), 0.0, 2/square(dailyTypical)
		ay, by := aa, bb*dailyTypical
		for _, r := range rows {
			slope := r.level * (1 - r.level)
			for i := 1; i < len(r.cells); i += 2 {
				c, d := &r.cells[i-1], &r.cells[i]
				if c.excess+d.excess > 0 || c.changed || d.changed {
					continue
				}
				a, b := slope*(c.visits+d.visits)/(c.visits*d.visits), 2*slope*slope
				w, y := 1/square(sampling*a+daily*b), square(c.rate-d.rate)
				aa, ab, bb, ay, by = aa+w*a*a, ab+w*a*b, bb+w*b*b, ay+w*a*y, by+w*b*y
			}
		}
		daily = max((aa*by-ab*ay)/(aa*bb-ab*ab), dailyLeast)
		sampling = max((ay-ab*daily)/aa, samplingLeast)
	}
	return sampling, daily
}
