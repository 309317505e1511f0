package stats

import (
	"cmp"
	"math"
	"slices"
)

// A logarithm is the link for counts. A page's count is set against the visits that were due to it,
// its usual share of the site's volume, so weekends, holidays and missing days cancel. The logarithm
// is shifted, which keeps a week of none finite, and has a slope of 1 at the usual level:
//
//	value    = (1 + logShift) log((count/due + logShift) / (1 + logShift))
//	variance = sampling / due + weeklyNoise
type logarithm struct {
	volume   []float64 // of each day, as a multiple of an average one's
	sampling float64   // a count's variance as a multiple of its mean
}

// screenCounts gives every row a cell for each day that the source reported on, and caps its spikes.
// It sets aside the pages whose share of the site moved further than any edit moves one.
func (p *panel) screenCounts() []Admission {
	p.fillDays()
	pages := make([]Admission, len(p.edited))
	p.edited = slices.DeleteFunc(p.edited, func(r *row) bool {
		pages[r.index] = p.admitCount(r)
		return pages[r.index].Displaced
	})
	if steady := slices.DeleteFunc(slices.Clone(p.controls), func(r *row) bool { return p.admitCount(r).Displaced }); len(steady) > 0 {
		p.controls = steady
	}
	return pages
}

// fillDays sets the panel's daily volume. A day on which no control had a visit says nothing of any page's share.
func (p *panel) fillDays() {
	p.daily = p.evenVolume()
	rows := p.rows()
	cells := make([]cell, 0, len(rows)*p.days)
	for _, r := range rows {
		seen, steps := r.cells, r.steps
		for day := max(r.first, 0); day < min(r.end, p.days); day++ {
			c := cell{day: int32(day)}
			if len(seen) > 0 && seen[0].day == c.day {
				c, seen = seen[0], seen[1:]
			}
			for len(steps) > 0 && int(steps[0].Day)+p.Lag <= day {
				steps = steps[1:]
			}
			// The day before a step's first is the change's own, unless that was the landing day.
			c.changed = c.changed || len(steps) > 0 && int(steps[0].Day) <= day+1 && day+1 != p.landing
			if p.daily[day] > 0 {
				cells = append(cells, c)
			}
		}
		r.cells, cells = cells, cells[len(cells):]
		p.capSpikes(r)
	}
}

// evenVolume returns how busy the controls were on each day. Past busyPage visits a day a page
// gains little more say, since its own drift is then most of what it adds.
func (p *panel) evenVolume() []float64 {
	rows, cells := make([]*row, len(p.controls)), 0
	for _, r := range p.controls {
		cells += len(r.cells)
	}
	scaled := make([]cell, 0, cells)
	for i, r := range p.controls {
		weight := busyPage / (busyPage + r.visits()/float64(r.end-r.first))
		for _, c := range r.cells {
			scaled = append(scaled, cell{day: c.day, visits: weight * c.visits})
		}
		rows[i], scaled = &row{first: r.first, end: r.end, cells: scaled}, scaled[len(scaled):]
	}
	total := p.volume(rows)
	for day := range p.days {
		total[day] = total[day+1] - total[day]
	}
	return total[:p.days]
}

// logVolume returns the logarithm of each week's volume, or 0 for a week that is missing.
func (p *panel) logVolume() []float64 {
	weeks := make([]float64, p.days/7)
	for week := range weeks {
		weeks[week] = math.Log(cmp.Or(p.meanVolume(7*week, 7*week+7), 1))
	}
	return weeks
}

// capSpikes cuts each day down to what is ordinary for the few weeks around it. Those
// never span the landing, so a lasting gain is not cut, and the window cannot alter the past.
func (p *panel) capSpikes(r *row) {
	for rest := r.cells; len(rest) > 0; {
		end := (int(rest[0].day)/spikeDays + 1) * spikeDays // History is a multiple of spikeDays
		var block []cell
		block, rest = split(rest, end)
		for range 3 { // each round lowers the share that a huge spike had raised
			e, capped := p.exposure(block), false
			for i := range block {
				due := e.visits / e.volume * p.daily[block[i].day]
				if c := &block[i]; c.visits > surge*due+1 {
					ordinary := surge*due + spike*math.Sqrt(due) + 1
					c.visits, capped = min(c.visits, ordinary), capped || c.visits > ordinary
				}
			}
			if !capped {
				break
			}
		}
	}
}

func (p *panel) exposure(cells []cell) (e exposure) {
	for i := range cells {
		e = e.plus(exposure{cells[i].visits, p.daily[cells[i].day]})
	}
	return e
}

// lately returns a row's cells of so many days before the landing, and those before them.
func (p *panel) lately(r *row, days int) (earlier, recent []cell) {
	past, _ := split(r.cells, p.landing)
	return split(past, p.landing-days)
}

func (p *panel) admitCount(r *row) Admission {
	_, recent := p.lately(r, dipDays)
	_, window := split(r.cells, p.landing)
	usual := p.exposure(recent)
	usual.visits += 0.5 // a page may have had none
	ratio, z := p.exposure(window).against(usual)
	return Admission{Share: ratio, Displaced: math.Abs(z) > beyondChance && (ratio > countSurge || ratio < leastShare)}
}

// fitLogarithm sets each page's usual visits, and fits the noise to the differences between the controls' neighbouring days.
func (p *panel) fitLogarithm() logarithm {
	for _, r := range p.rows() {
		earlier, recent := p.lately(r, p.landing-p.recent)
		old, e := p.exposure(earlier), p.exposure(recent)
		r.level = (e.visits + oldWeight*old.visits + 0.5) / (e.volume + oldWeight*old.volume + 0.5)
	}
	var sampling mean
	sampling.add(1, poissonPairs)
	for _, r := range p.controls {
		for i := 1; i < len(r.cells); i += 2 {
			c, d := &r.cells[i-1], &r.cells[i]
			// Given their sum, one of two Poisson counts is binomial. Pearson's statistic says how much more they vary.
			if sum := c.visits + d.visits; sum > 1 && !c.changed && !d.changed {
				part := p.daily[c.day] / (p.daily[c.day] + p.daily[d.day])
				sampling.add(square(c.visits-sum*part)/(sum*part*(1-part)), 1/(1+sum/busyPage))
			}
		}
	}
	return logarithm{p.daily, max(sampling.value(), 1) * overdispersion}
}

func (l logarithm) series(r *row) *series {
	return &series{level: r.level, visits: 1, slope: 1, levelVariance: 1, memory: countMemory, walk: countWalk}
}

func (l logarithm) observe(s *series, c *cell, dayEffect float64) (value, weight float64) {
	due := s.level * l.volume[c.day] * max(1+dayEffect, leastShare)
	return c.visits / due, due
}

func (l logarithm) point(_ *series, days mean) (value, variance float64) {
	// A logarithm falls short, on average, by half the variance over 1 + logShift. Uncorrected, a quiet
	// page would seem to lose readers in every short stretch of days. With under one visit due, that levels off.
	shortfall := 1 / (2*(1+logShift)*days.weight + shortfallFloor)
	return (1+logShift)*math.Log((days.value()+logShift)/(1+logShift)) + shortfall, l.sampling/days.weight + weeklyNoise
}
