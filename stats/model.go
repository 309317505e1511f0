package stats

import (
	"cmp"
	"context"
	"math"
	"slices"
)

// A model is the terms that pages share, and the variances fitted to the site.
type model struct {
	priors      []float64 // each term's variance
	weeks       []int     // the terms of the site's step at the start of each week
	scaling     [2]int    // the terms by which the site's move may be other than of the odds
	sections    map[string]int
	effect      int   // the term of the step in question, if there is one
	bothArms    int   // that of the step which edited and held-out pages share; 0 if none are held out
	trend       int   // that of a trend on the edited pages
	traits      []int // the terms of the pages' traits, in a study
	rebound     int   // for a count, that of the edited pages' own rebound
	settling    int   // that by which new pages start away from their lasting level
	ownSettling int   // and the edited ones further
	slowGain    int   // that by which their last change was still taking hold; 0 unless the metric is slow
	season      int   // for a count, that by which they follow the site's volume more than others do; 0 if pages are held out

	centred bool // steps are read as departures from their author's mean
	changes []*change
	steps   mixture   // the prior of a change's step
	slope   float64   // turns the step in question into a fraction; see meanSlope
	drift   float64   // the variance of a page's drift in the long run
	site    []float64 // the site's path by week, as first fitted
	jumps   []float64 // the part of it that came in large steps, or nil
	volume  []float64 // for season: the logarithm of the site's volume by week

	filter  filter // this and the rest are buffers
	regress []step
	values  [8][]float64
}

// A change is some steps that are of one size, or nearly: their difference has pageShare of its variance.
type change struct {
	day      int32
	author   *author
	pages    int     // how many series have a shock of it
	nearness int32   // 0 unless it touched an edited page; greater the nearer to the landing
	variance float64 // of its prior
	least    float64 // the least that variance may be
	term     int     // 0 if it has none
	ownTerm  int     // of what it did on the edited pages alone, or 0; see overlap.go
}

// An author is a set of changes with a mean of their own.
type author struct {
	term   int     // 0 if it has none
	mean   float64 // as first fitted
	scored bool
}

func newModel(kind Kind, weeks int) *model {
	m := &model{steps: typicalSteps, drift: square(driftTypical)}
	m.weeks = []int{m.newTerm(1)} // the first is the mean of the pages' levels
	m.addWeeks(weeks)
	m.scaling = [2]int{m.newTerm(0), m.newTerm(0)}
	m.settling = m.newTerm(square(kind.settling()))
	return m
}

func (m *model) addWeeks(total int) {
	for len(m.weeks) < total {
		m.weeks = append(m.weeks, m.newTerm(0))
	}
}

// extended returns a fitted model with more weeks, for its variances alone.
func (m *model) extended(weeks int) *model {
	longer := *m
	longer.priors, longer.weeks = slices.Clone(m.priors), slices.Clone(m.weeks)
	longer.addWeeks(weeks)
	return &longer
}

func (m *model) newTerm(variance float64) int {
	m.priors = append(m.priors, variance)
	return len(m.priors) - 1
}

func (m *model) newChange(day int32, by *author) *change {
	c := &change{day: day, author: by, variance: m.steps.variance()}
	m.changes = append(m.changes, c)
	return c
}

// share gives a term to each change of several pages, up to a limit: first those near the
// edit in question, then the widest. The others jump on each page apart; see pageVariance.
func (m *model) share(all []*series, limit int) {
	for _, s := range all {
		for _, k := range s.shocks {
			k.change.pages++
		}
	}
	wide := slices.DeleteFunc(slices.Clone(m.changes), func(c *change) bool { return c.pages < 2 })
	slices.SortStableFunc(wide, func(a, b *change) int { return cmp.Or(cmp.Compare(b.nearness, a.nearness), b.pages-a.pages) })
	for _, c := range wide[:min(limit, len(wide))] {
		c.term = m.newTerm(0)
	}
}

// variance returns the prior variance of a shock, taken alone.
func (k shock) variance() float64 { return (1+pageShare)*k.change.variance + k.outlier }

// pageVariance returns the part of a shock's variance that no term stands for. A change of n
// pages that has no term jumps by n times its variance v on each, which errs on the safe
// side of their moving together, since n v I - v 11' is positive semidefinite.
func (k shock) pageVariance() float64 {
	own := pageShare*k.change.variance + k.outlier
	if k.change.term == 0 {
		own += float64(k.change.pages) * k.change.variance
	}
	return own
}

// variances returns the terms' priors, with the site's weekly step of a given deviation.
func (m *model) variances(site float64) []float64 {
	priors := slices.Clone(m.priors)
	for _, term := range m.weeks[1:] {
		priors[term] = square(site)
	}
	if m.jumps != nil {
		priors[m.scaling[0]], priors[m.scaling[1]] = square(scalingSD), square(scalingSD)
	}
	for _, c := range m.changes {
		if c.term != 0 {
			priors[c.term] = c.variance
		}
	}
	return priors
}

// equations adds some series to normal equations. Edited ones have the step in question.
func (m *model) equations(ctx context.Context, n *normal, list []*series, edited bool) error {
	for _, s := range list {
		if err := ctx.Err(); err != nil {
			return err
		}
		m.prepare(s)
		n.add(&m.filter, m.stepsOf(s, edited), m.curvesOf(s, edited), 1/s.dispersion)
	}
	return nil
}

// prepare runs the filter over the variances of a series that no term stands for.
func (m *model) prepare(s *series) {
	m.filter.reset(s)
	for _, k := range s.shocks {
		m.filter.jumps[k.at] += k.pageVariance()
	}
	m.filter.forward(s, m.drift)
	m.filter.backward()
}

// stepsOf returns a series' regressors that are steps. Those that compete for the credit are each of one size on
// all their pages. Were one the same in fractions and another in log-odds, a step would go to whichever suited the
// way that it varied from page to page, though only the days can say whose it was.
func (m *model) stepsOf(s *series, edited bool) []step {
	steps, shocks, week := m.regress[:0], s.shocks, 0
	for at := range s.points {
		for ; week <= s.points[at].week; week++ {
			steps = append(steps, step{at, m.weeks[week], 1})
		}
		for ; len(shocks) > 0 && shocks[0].at == at; shocks = shocks[1:] {
			c := shocks[0].change
			if c.term != 0 {
				steps = append(steps, step{at, c.term, 1})
			}
			if c.ownTerm != 0 && edited {
				steps = append(steps, step{at, c.ownTerm, 1})
			}
			if term := shocks[0].crowdedTerm; term != 0 {
				steps = append(steps, step{at, term, 1})
			}
			if c.author.term != 0 {
				steps = append(steps, step{at, c.author.term, 1})
			}
		}
		if at != s.landing {
			continue
		}
		if term, ok := m.sections[s.section]; ok {
			steps = append(steps, step{at, term, 1})
		}
		steps = m.traitSteps(steps, s, edited)
		if m.bothArms != 0 {
			steps = append(steps, step{at, m.bothArms, 1 / s.slope})
		}
		if edited {
			steps = append(steps, step{at, m.effect, 1 / m.slope})
		}
	}
	m.regress = steps
	return steps
}

// curvesOf returns a series' values and its other regressors. The site's jumps times the page's
// scaling is Tukey's term for non-additivity: where the controls' levels differ it learns what
// kind of move the site made, and where they do not it widens the range of pages unlike them.
func (m *model) curvesOf(s *series, edited bool) []curve {
	curves := make([]curve, 0, len(m.values))
	add := func(term int, value func(*point) float64) {
		values := m.values[len(curves)][:0]
		for i := range s.points {
			values = append(values, value(&s.points[i]))
		}
		m.values[len(curves)], curves = values, append(curves, curve{term, values})
	}
	// Each curve starts from 0, or it would be fitted to how far the page's level is from the others'.
	first := s.points[0].week
	add(len(m.priors), func(p *point) float64 { return p.value })
	if m.jumps != nil {
		for i, term := range m.scaling {
			add(term, func(p *point) float64 { return s.scaling[i] * (m.jumps[min(p.week, len(m.jumps)-1)] - m.jumps[first]) })
		}
	}
	settling := func(from int) func(*point) float64 {
		return func(p *point) float64 { return math.Expm1(float64(min(from-p.week, 0)) / settlingWeeks) }
	}
	if s.isNew {
		add(m.settling, settling(first))
	}
	if !edited {
		return curves
	}
	add(m.trend, func(p *point) float64 { return float64(p.week-first) / m.slope })
	if s.isNew {
		add(m.ownSettling, settling(first))
	}
	if week, ok := s.lastChanged(); ok && m.slowGain != 0 {
		add(m.slowGain, settling(week))
	}
	if m.season != 0 {
		add(m.season, func(p *point) float64 { return m.volume[min(p.week, len(m.volume)-1)] - m.volume[first] })
	}
	return curves
}
