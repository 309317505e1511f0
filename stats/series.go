package stats

import (
	"math"
	"slices"
	"sort"
)

// A series is one page as the model reads it: an observation a week, and more
// where a step divides the week. Its values are on the model's scale.
type series struct {
	index   int // of its row
	section string
	isNew   bool // the page was first published as its days begin
	points  []point
	landing int // the first point in the window
	shocks  []shock

	level, visits float64 // its usual rate or daily count, and what that counts for among several pages'
	memory        float64 // the share of its drift that is left a week later
	walk          float64 // the variance that its lasting level gains in a week, as a share of the drift's
	traits        [traits]float64
	origin, slope float64    // a value v is the rate origin + slope v
	levelVariance float64    // of its first level around 0
	scaling       [2]float64 // how much further than the average page it would move, were the site's move of another kind
	dispersion    float64    // multiplies all its variances; at least 1
}

// A point is the weighted mean of some consecutive days.
type point struct {
	week            int
	elapsed         float64 // weeks since the previous point
	memory          float64 // the share of the drift that is left since then
	value, variance float64
}

// A shock is one page's part in a change: a step of its level just before a point.
type shock struct {
	at          int
	change      *change
	crowdedTerm int     // 0 if it has none; see model.addCrowdedTerms
	outlier     float64 // the variance of its departure from the change's other pages, where that is plain to see
}

// newSeries gathers a row's days into points. It leaves out the days of changes,
// and the changes that lack a point on either side. changeOf says which change a step is part of.
func (p *panel) newSeries(r *row, l link, changeOf func(Step) *change) *series {
	s := l.series(r)
	s.index, s.section, s.isNew, s.dispersion = r.index, r.section, r.isNew, 1
	s.points = make([]point, 0, p.days/7+len(r.steps))
	steps, previous := r.steps, 0.0
	for cells := r.cells; len(cells) > 0; {
		if cells[0].changed {
			cells = cells[1:]
			continue
		}
		week := cells[0].week()
		from, end := int32(7*week), int32(7*week+7)
		for ; len(steps) > 0 && steps[0].Day <= cells[0].day; steps = steps[1:] {
			if from = max(from, steps[0].Day); len(s.points) > 0 {
				s.shocks = append(s.shocks, shock{at: len(s.points), change: changeOf(steps[0])})
			}
		}
		if len(steps) > 0 {
			end = min(end, steps[0].Day)
		}
		var m mean
		for ; len(cells) > 0 && cells[0].day < end; cells = cells[1:] {
			if !cells[0].changed {
				m.add(l.observe(s, &cells[0], r.dayEffects[cells[0].day]))
			}
		}
		middle := float64(from+end) / 14
		value, variance := l.point(s, m)
		s.addPoint(week, middle-previous, value, variance)
		previous = middle
		if 7*week < p.landing {
			s.landing = len(s.points)
		}
	}
	return s
}

func (s *series) addPoint(week int, elapsed, value, variance float64) {
	s.points = append(s.points, point{})
	p := &s.points[len(s.points)-1]
	p.week, p.elapsed, p.memory, p.value, p.variance = week, elapsed, s.memory, value, variance
	if elapsed != 1 {
		p.memory = math.Pow(s.memory, elapsed)
	}
}

// lastChanged returns the week of the series' last shock before the landing, if it has one.
func (s *series) lastChanged() (week int, ok bool) {
	for _, k := range slices.Backward(s.shocks) {
		if k.at < s.landing {
			return s.points[k.at].week, true
		}
	}
	return 0, false
}

// shocksAround returns the shocks that no point tells from one, and those of so many days before it.
func (s *series) shocksAround(k shock, days int32) []shock {
	from := sort.Search(len(s.shocks), func(i int) bool { return s.shocks[i].at >= k.at || s.shocks[i].change.day > k.change.day-days })
	return s.shocks[from:sort.Search(len(s.shocks), func(i int) bool { return s.shocks[i].at > k.at })]
}

// straddles reports whether the series has points on both sides of the landing.
func (s *series) straddles() bool { return 0 < s.landing && s.landing < len(s.points) }

// past returns the series up to the landing.
func (s *series) past() *series {
	past := *s
	past.points = s.points[:s.landing]
	past.shocks = slices.DeleteFunc(slices.Clone(s.shocks), func(k shock) bool { return k.at >= s.landing })
	return &past
}

// masked returns the series with nothing of how it bounced in the window:
// there it keeps its old distance from the site's path.
func (s *series) masked(site []float64) *series {
	var distance mean
	for _, p := range s.points[:s.landing] {
		distance.add(p.value-site[p.week], 1/p.variance)
	}
	masked := *s
	masked.points = slices.Clone(s.points)
	for i := s.landing; i < len(s.points); i++ {
		masked.points[i].value = site[s.points[i].week] + distance.value()
	}
	return &masked
}

// window returns the weighted mean of the points in the window.
func (s *series) window() (m mean) {
	for _, p := range s.points[s.landing:] {
		m.add(p.value, 1/p.variance)
	}
	return m
}

// extended returns the series with the weeks from..until-1 added, each as precise as the
// average of those since week start. Their values mean nothing.
func (s *series) extended(start, from, until int) *series {
	longer, variance := *s, float64(from-start)/s.window().weight
	longer.points = slices.Grow(slices.Clip(s.points), until-from)
	for week := from; week < until; week++ {
		last := longer.points[len(longer.points)-1]
		longer.addPoint(week, float64(week-last.week), last.value, variance)
	}
	return &longer
}

// subtractAuthors takes from a series' values the steps that its changes would have, were each its author's mean.
func (s *series) subtractAuthors(values []float64) {
	shocks, level := s.shocks, 0.0
	for at := range values {
		for ; len(shocks) > 0 && shocks[0].at == at; shocks = shocks[1:] {
			level += shocks[0].change.author.mean
		}
		values[at] -= level
	}
}
