package judge

import (
	"cmp"
	"math"
	"slices"

	"afterword/internal/model"
	"afterword/stats"
)

const (
	leastWander = 0.06 // the least deviation of the logarithm of a page's share
	countNoise  = 2.0  // a count's variance, as a multiple of its mean
)

// A shift is an address's count in a window, and what was due to it.
type shift struct {
	url           string // empty for the addresses that match no page
	observed, due float64
	abrupt        bool // every week on one side of the landing lies well beyond every week on the other
}

func (s shift) size() float64 { return math.Abs(s.observed - s.due) }

func (s shift) logRatio() float64 { return math.Log((s.observed + 1) / (s.due + 1)) }

// deviations returns how far the shift stands out, where pages' shares wander by a given deviation.
func (s shift) deviations(wander float64) float64 {
	return s.logRatio() / math.Sqrt(wander*wander+2*countNoise/((s.observed+s.due)/2+1))
}

// firstDay returns the window's first day on which the edit had taken hold.
func (w *window) firstDay() model.Day { return w.landing + 1 + model.Day(w.metric(w.days).Lag) }

// shifts sets the window's count against the recent baseline's for every page that the edit did not touch, new and
// removed ones among them, and for the addresses that match no page. Each side is read by its median week, since a spike is no move.
func (w *window) shifts(days float64) (shifts []shift) {
	from := w.landing - recentDays
	before, after := w.weeksIn(from, w.landing-1), w.weeksIn(w.firstDay(), w.end)
	shiftOf := func(url string, count func(from, through model.Day) int) shift {
		observed, due := spreadOf(after, count, days), spreadOf(before, count, days*(1+w.result.SiteChange))
		gap := max(observed.least-due.most, due.least-observed.most)
		return shift{url, observed.median, due.median, gap > math.Abs(observed.median-due.median)/4}
	}
	touched := map[*page]bool{}
	for _, p := range w.touched {
		touched[p] = true
	}
	for _, p := range w.Site.pages {
		if touched[p] || len(p.between(from, w.end)) == 0 {
			continue
		}
		url, _ := p.address(w.end)
		former, _ := p.address(from)
		shifts = append(shifts, shiftOf(cmp.Or(url, former), func(from, through model.Day) int { return tally(p.between(from, through)).Visits }))
	}
	if w.matched == nil {
		return shifts
	}
	return append(shifts, shiftOf("", func(from, through model.Day) int {
		visits := -tally(stats.Between(w.matched, int32(from), int32(through))).Visits
		for _, d := range w.daysIn(from, through) {
			visits += d.visits
		}
		return visits
	}))
}

// A week is up to seven days, of which the source reported on so many.
type week struct {
	from, through model.Day
	covered       int
}

func (w *window) weeksIn(from, through model.Day) (weeks []week) {
	for ; from <= through; from += 7 {
		last := min(from+6, through)
		if covered := w.covered(from, last, w.daily); covered > 0 {
			weeks = append(weeks, week{from, last, covered})
		}
	}
	return weeks
}

type spread struct{ least, median, most float64 }

// spreadOf returns what a count would come to in so many days, at the pace of each of some weeks.
func spreadOf(weeks []week, count func(from, through model.Day) int, days float64) spread {
	if len(weeks) == 0 {
		return spread{}
	}
	paces := make([]float64, len(weeks))
	for i, k := range weeks {
		paces[i] = days * float64(count(k.from, k.through)) / float64(k.covered)
	}
	slices.Sort(paces)
	n := len(paces)
	return spread{paces[0], (paces[n/2] + paces[(n-1)/2]) / 2, paces[n-1]}
}

// wanderOf returns how far busy pages' shares typically moved: the median absolute deviation, as a standard deviation.
func wanderOf(shifts []shift) float64 {
	const busy, toDeviation, typical = 50, 1.4826, 0.12
	moves := []float64{typical, typical} // for a site with few such pages
	for _, s := range shifts {
		if s.due >= busy {
			moves = append(moves, math.Abs(s.logRatio()))
		}
	}
	slices.Sort(moves)
	return max(toDeviation*moves[len(moves)/2], leastWander)
}
