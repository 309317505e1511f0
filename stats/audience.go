package stats

import (
	"math"
	"slices"
)

// An exposure is a page's visits, and how busy the site was over the same days.
type exposure struct {
	visits, volume float64
}

func (e exposure) plus(f exposure) exposure {
	return exposure{e.visits + f.visits, e.volume + f.volume}
}

func (e exposure) minus(f exposure) exposure {
	return exposure{e.visits - f.visits, e.volume - f.volume}
}

// against returns e's share of the site as a multiple of usual's, and how many
// standard deviations of counting noise that lies from 1: the conditional
// binomial test of two Poisson rates.
func (e exposure) against(usual exposure) (ratio, z float64) {
	if e.volume <= 0 || usual.volume <= 0 || usual.visits <= 0 {
		return 1, 0
	}
	both := e.plus(usual)
	part := e.volume / both.volume
	return e.visits / e.volume / (usual.visits / usual.volume), (e.visits - both.visits*part) / math.Sqrt(both.visits*part*(1-part))
}

// crowding returns a week's share as a multiple of the usual one if it had another audience, and otherwise 0.
func (e exposure) crowding(usual exposure) float64 {
	if e.visits*usual.volume <= crowded*usual.visits*e.volume {
		return 0
	}
	if ratio, z := e.against(usual); z > beyondChance {
		return ratio
	}
	return 0
}

// An audience is a page's exposure in its ordinary recent weeks, and in the window.
type audience struct {
	usual, window exposure
}

// with adds a page to some pages' audience, on a scale on which their usual share is 1.
func (a audience) with(page audience) audience {
	if page.usual.volume <= 0 {
		return a
	}
	due := page.window.volume * page.usual.visits / page.usual.volume
	return audience{a.usual.plus(exposure{page.usual.visits, page.usual.visits}), a.window.plus(exposure{page.window.visits, due})}
}

// admission leaves out a page whose share fell to under leastShare, or grew beyond a limit.
func (a audience) admission(limit float64) Admission {
	ratio, z := a.window.against(a.usual)
	return Admission{Share: ratio, Displaced: math.Abs(z) > beyondChance && (ratio > limit || ratio < leastShare)}
}

// screenEdited sets aside the edited pages' days and weeks whose visits show another
// audience, and whole pages likewise: how that one bounces is not the page's doing.
// It returns the remaining pages' share of the site as a multiple of the usual. It reads no bounces.
func (p *panel) screenEdited(volume []float64, limit float64) (pages []Admission, share float64) {
	pages, weeks := make([]Admission, len(p.edited)), make([]exposure, p.days/7)
	var all, kept audience
	var surged vote
	crowdedWeeks := make([]vote, len(weeks))
	for _, r := range p.edited {
		a := p.screen(r, volume, weeks)
		pages[r.index] = a.admission(limit)
		if all = all.with(a); !pages[r.index].Displaced {
			kept = kept.with(a)
		}
		surged.add(pages[r.index].Displaced && pages[r.index].Share > 1, a.usual.visits)
		for k := p.landing / 7; k < len(weeks); k++ {
			crowdedWeeks[k].add(weeks[k].crowding(a.usual) > 0, a.usual.visits)
		}
	}
	// What came to most of the pages came to the rest too, even if they are too quiet to show it singly.
	together := kept.admission(surge)
	if surged.carried() {
		together = Admission{Share: all.admission(surge).Share, Displaced: true}
	}
	p.edited = slices.DeleteFunc(p.edited, func(r *row) bool {
		if together.Displaced && !pages[r.index].Displaced {
			pages[r.index] = together
		}
		for k, v := range crowdedWeeks {
			if v.carried() {
				p.drop(r, k)
			}
		}
		return pages[r.index].Displaced
	})
	return pages, together.Share
}

// A vote counts the pages that show something, and weighs them by their visits against those that do not.
type vote struct {
	pages int
	lead  float64
}

func (v *vote) add(yes bool, visits float64) {
	if yes {
		v.pages, v.lead = v.pages+1, v.lead+visits
	} else {
		v.lead -= visits
	}
}

// carried reports whether several pages show it, and they have most of the visits.
func (v vote) carried() bool { return v.pages > 1 && v.lead > 0 }

// screenControls does the same for the controls, unless none would be left. It returns the limit on a
// single page's share: where the controls' shares wander a lot, a larger one is still nothing unusual.
func (p *panel) screenControls(volume []float64) (limit float64) {
	weeks, audiences := make([]exposure, p.days/7), make([]audience, len(p.controls))
	var moves []float64
	for i, r := range p.controls {
		audiences[i] = p.screen(r, volume, weeks)
		if a := audiences[i]; a.window.visits >= wanderVisits {
			ratio, _ := a.window.against(a.usual)
			moves = append(moves, math.Abs(math.Log(ratio)))
		}
	}
	limit = surge
	if len(moves) >= wanderPages {
		slices.Sort(moves)
		const toDeviation = 1.4826 // of a median absolute deviation
		limit = min(max(math.Exp(wanderLimit*toDeviation*moves[len(moves)/2]), surge), widestSurge)
	}
	var steady []*row
	for i, r := range p.controls {
		if !audiences[i].admission(limit).Displaced {
			steady = append(steady, r)
		}
	}
	if len(steady) > 0 {
		p.controls = steady
	}
	return limit
}

// screen marks a page's spikes and drops its crowded weeks. Each side of the landing keeps some visits.
func (p *panel) screen(r *row, volume []float64, weeks []exposure) (a audience) {
	r.markSpikes(volume, weeks)
	from, to := p.recent/7, p.landing/7
	for _, w := range weeks[from:to] {
		a.usual = a.usual.plus(w)
	}
	for _, w := range weeks[to:] {
		a.window = a.window.plus(w)
	}
	for range (to - from) / 3 { // the most crowded first, so that it cannot hide the next
		worst, most := 0, 0.0
		for k := from; k < to; k++ {
			if ratio := weeks[k].crowding(a.usual.minus(weeks[k])); ratio > most {
				worst, most = k, ratio
			}
		}
		if most == 0 || !p.drop(r, worst) {
			break
		}
		a.usual, weeks[worst] = a.usual.minus(weeks[worst]), exposure{}
	}
	for k, w := range weeks {
		if (k < from || k >= to) && w.crowding(a.usual) > 0 {
			p.drop(r, k)
		}
	}
	return a
}

// markSpikes notes the excess on days far above a page's ordinary traffic,
// and fills in each week's exposure, in which no one day can count for much.
func (r *row) markSpikes(volume []float64, weeks []exposure) {
	clear(weeks)
	daily := r.visits() / max(volume[r.end]-volume[r.first], 1)
	for i := range r.cells {
		c := &r.cells[i]
		visits, expected := c.visits, daily*max(volume[c.day+1]-volume[c.day], 0.5)
		if visits > surge*expected { // which spares most days the square root
			ordinary := surge*expected + spike*math.Sqrt(expected) + 1
			c.excess, visits = max(1-ordinary/visits, 0), min(visits, ordinary+expected)
		}
		weeks[c.week()].visits += visits
	}
	own := func(day int) int { return min(max(day, r.first), r.end) }
	for k := range weeks {
		weeks[k].volume = volume[own(7*k+7)] - volume[own(7*k)]
	}
}

func (r *row) visits() (total float64) {
	for i := range r.cells {
		total += r.cells[i].visits
	}
	return total
}

// drop removes a week of a row, unless it is all that its side of the landing has.
func (p *panel) drop(r *row, week int) bool {
	side, window := split(r.cells, p.landing)
	if 7*week >= p.landing {
		side = window
	}
	if side[0].week() == week && side[len(side)-1].week() == week {
		return false
	}
	earlier, _ := split(r.cells, 7*week)
	through, _ := split(r.cells, 7*week+7)
	r.cells = slices.Delete(r.cells, len(earlier), len(through))
	return true
}
