package stats

import (
	"context"
	"math"
	"slices"
)

// MaxAuthors is the most authors that one call of Score can score.
const MaxAuthors = 500

// Score estimates the mean step of each author's scored changes, from pages with visits in from..through:
// those that the scored changes touched, and a Sample of up to MaxControls others.
// An author's edits differ around that mean as the site's changes do, so its variance allows for
// how few they are, and no one edit can stand in for the rest. The site's movement is taken at
// face value, so that a move common to many quiet sites cannot add up to an effect.
// An author none of whose steps has visits on both sides is left out of the result.
func Score(ctx context.Context, metric Metric, pages []Page, from, through int32) (map[string]Mean, error) {
	days := int(through-from)/7*7 + 7
	p := newPanel(metric, nil, pages, through+1, days, 0)
	defer p.close()
	if metric.Kind == Counts {
		p.fillDays()
	} else {
		p.screenControls(p.volume(p.controls))
	}

	type group struct {
		author string
		scored bool
	}
	type key struct {
		group
		edit string
	}
	m, changes, authors := newModel(metric.Kind, days/7), map[key]*change{}, map[group]*author{}
	changeOf := func(s Step) *change {
		k := key{group{s.Author, s.Scored}, s.Edit}
		if authors[k.group] == nil {
			if authors[k.group] = (&author{scored: s.Scored}); len(authors) <= maxScoreAuthors || s.Scored {
				authors[k.group].term = m.newTerm(square(scoredMean))
			}
		}
		if changes[k] == nil {
			changes[k] = m.newChange(s.Day, authors[k.group])
		}
		return changes[k]
	}
	var all []*series
	link := p.fitLink()
	for _, r := range p.controls {
		if s := p.newSeries(r, link, changeOf); len(s.points) > 0 {
			all = append(all, s)
		}
	}
	m.share(all, maxScoreChanges)
	m.addCrowdedTerms(metric, all)
	m.centred = true
	if err := m.fit(ctx, all, all, math.MaxInt32); err != nil {
		return nil, err
	}
	for _, c := range m.changes { // each edit counts, those near the mean no more than the rest
		c.variance = max(c.variance, m.steps.ordinaryVariance())
	}
	n := newNormal(len(m.priors))
	if err := m.equations(ctx, n, all, false); err != nil {
		return nil, err
	}
	for g, a := range authors {
		if g.scored {
			m.priors[a.term] = flat
		}
	}
	fit, err := n.solve(m.variances(siteFree))
	if err != nil {
		return nil, err
	}
	summaries, means := m.summarise(metric.Kind, all), map[string]Mean{}
	for g, a := range authors {
		if g.scored {
			r, s := fit.reading(a.term), summaries[a]
			// How much of a dip comes back is in doubt, and that does not average out over a skill that always picks pages which slipped.
			r.variance += square(ownRebound * s.move.value())
			means[g.author] = Mean{r.value * s.slope.value(), r.variance * square(s.slope.value()), s.changes, metric.Kind.Scale(s.level.value())}
		}
	}
	return means, nil
}

// addCrowdedTerms gives each scored author a second mean, for its steps that no day tells from another author's. What follows a
// skill's edits so closely, such as a person's repairs, need not be like that person's other changes, and is no credit to the skill.
func (m *model) addCrowdedTerms(metric Metric, all []*series) {
	terms, days := map[*author]int{}, int32(0)
	if metric.slow() { // an earlier change may still be taking hold
		days = slowDays
	}
	for _, s := range all {
		for i, k := range s.shocks {
			by := k.change.author
			if !by.scored || !slices.ContainsFunc(s.shocksAround(k, days), func(other shock) bool { return other.change.author != by }) {
				continue
			}
			if terms[by] == 0 {
				terms[by] = m.newTerm(square(scoredMean))
			}
			s.shocks[i].crowdedTerm = terms[by]
		}
	}
}

// A summary is an author's changes and their pages, each weighted about as it is in the author's mean.
type summary struct {
	changes int
	level   mean
	slope   meanSlope
	move    mean // for a count, how far the pages had lately moved
}

func (m *model) summarise(kind Kind, all []*series) map[*author]*summary {
	summaries := map[*author]*summary{}
	for _, c := range m.changes {
		if summaries[c.author] == nil {
			summaries[c.author] = new(summary)
		}
		summaries[c.author].changes++
	}
	for _, step := range m.readSteps(all, 0) {
		c := step.shock.change
		s, weight := summaries[c.author], 1/(step.variance+float64(c.pages)*c.variance)
		s.level.add(step.series.level, weight)
		s.slope.add(step.series, weight)
		if at := step.shock.at; kind == Counts {
			s.move.add(m.recentMove(step.series, at, step.series.points[at].week), weight)
		}
	}
	return summaries
}

// A Mean is the mean step of an author's edits on one site.
type Mean struct {
	Effect, Variance float64
	Edits            int     // those with visits on both sides
	Scale            float64 // Kind.Scale, at their pages' level
}

// EditSpread returns the deviation of one edit's effect around its author's mean on a typical site, at a Kind.Scale.
func EditSpread(scale float64) float64 {
	const slope = 0.25 // of a rate at 50%, where the scale is 1
	return scale * slope * math.Sqrt(typicalSteps.ordinaryVariance())
}

// Pool estimates an author's mean step from that on each of one or more sites. The
// sites' true means may differ, by a variance found by DerSimonian and Laird's method.
// It also returns their scale, weighted as the means are.
func Pool(sites []Mean) (e Estimate, scale float64) {
	between, means := 0.0, make([]mean, len(sites))
	for i, s := range sites {
		means[i].add(s.Effect, 1/s.Variance)
	}
	if len(sites) > 1 {
		excess, _ := excessVariance(means)
		between = max(excess, 0)
	}
	var effect, scales mean
	for _, s := range sites {
		effect.add(s.Effect, 1/(s.Variance+between))
		scales.add(s.Scale, 1/(s.Variance+between))
	}
	differing, variance := 0.0, 1/effect.weight+square(pooledBias*scales.value())
	for _, s := range sites {
		differing += between / square((s.Variance+between)*effect.weight)
	}
	// Satterthwaite's rule: how the sites differ is learnt from the sites alone.
	freedom := 1 / (1.0/baseFreedom + square(differing/variance)/float64(max(len(sites)-1, 1)))
	return Estimate{Effect: effect.value(), Error: math.Sqrt(variance), Freedom: freedom}, scales.value()
}
