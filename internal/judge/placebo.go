package judge

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"afterword/internal/model"
	"afterword/stats"
)

// A placebo is an edit that never happened.
type placebo struct {
	site    *Site
	rng     *rand.Rand
	landing model.Day
	pages   []*page
	verdict model.Verdict
}

// newPlacebo picks pages as a skill might, from the past alone: any that people
// read, or those of them that just did worst.
func (s *Site) newPlacebo(rng *rand.Rand, landing model.Day, count int, worst bool) placebo {
	type candidate struct {
		*page
		recent  model.Tally
		badness float64
	}
	var candidates []candidate
	read := 0
	for _, p := range s.pages {
		if url, _ := p.address(landing); url != "" {
			c := candidate{page: p, recent: tally(p.between(landing-14, landing-1))}
			if c.badness = s.badness(c.recent); s.settings.Metric.Count { // how far it slipped
				c.badness = float64(tally(p.between(landing-84, landing-15)).Visits+minPageVisits) / float64(c.recent.Visits+minPageVisits/5)
			}
			if candidates = append(candidates, c); c.recent.Visits >= minPageVisits {
				read++
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return b.recent.Visits - a.recent.Visits })
	count = min(count, len(candidates))
	candidates = candidates[:max(read, count)]
	rng.Shuffle(len(candidates), func(i, j int) { candidates[i], candidates[j] = candidates[j], candidates[i] })
	if worst {
		candidates = candidates[:min(3*count, len(candidates))]
		slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.badness, a.badness) })
	}
	e := placebo{site: s, rng: rng, landing: landing}
	for _, c := range candidates[:count] {
		e.pages = append(e.pages, c.page)
	}
	return e
}

// judge gives the placebo the verdict that it would have, had it moved its pages' metric by so much, in its unit.
func (e *placebo) judge(ctx context.Context, effect float64) error {
	t := e.site.newTrial(e.landing, 0)
	t.touched = e.pages
	t.admit()
	if effect != 0 {
		plant := e.plant
		if e.site.settings.Metric.Count {
			plant = e.plantCount
		}
		for i := range t.edited {
			planted := *t.edited[i].page
			planted.counts = plant(&t.edited[i], effect)
			t.edited[i].page = &planted
		}
	}
	j, err := t.decide(ctx)
	e.verdict = j.Verdict
	return err
}

// plant returns a page's counts with visits after the landing turned over at random.
func (e *placebo) plant(s *editedPage, effect float64) []stats.Count {
	counts, rate := slices.Clone(s.between(e.landing-Lookback, e.landing+Lookahead)), s.before.Percent()
	for i, c := range counts {
		pool, share, way := c.Bounces, rate, int32(-1)
		if effect > 0 {
			pool, share, way = c.Visits-c.Bounces, 100-rate, 1
		}
		if model.Day(c.Day) > e.landing && pool > 0 {
			chance := min(math.Abs(effect)/share, 0.99)
			counts[i].Bounces += way * int32(distuv.Binomial{N: float64(pool), P: chance, Src: e.rng}.Rand())
		}
	}
	return counts
}

// plantCount returns a page's counts with so many percent more after the landing, each visit bringing others at random.
func (e *placebo) plantCount(s *editedPage, percent float64) []stats.Count {
	counts := slices.Clone(s.between(e.landing-Lookback, e.landing+Lookahead))
	whole, chance := math.Modf(percent / points(1))
	for i, c := range counts {
		if model.Day(c.Day) > e.landing {
			more := whole*float64(c.Visits) + distuv.Binomial{N: float64(c.Visits), P: min(max(chance, 0.001), 0.999), Src: e.rng}.Rand()
			counts[i].Visits = int32(min(float64(c.Visits)+more, math.MaxInt32))
		}
	}
	return counts
}
