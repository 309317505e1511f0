package stats

import (
	"slices"
	"sort"
	"sync"
)

// A panel is pages' daily counts in working form. Its days are numbered from
// the first, without the landing day, so day/7 is a week on either side.
type panel struct {
	Metric
	recent           int // the first day of those that say what is usual
	landing          int // the first day of the window
	days             int
	edited, controls []*row
	buffer           *[]cell   // that the rows' cells are cut from
	daily            []float64 // for counts: how busy the site was on each day
}

// A row is one page of a panel.
type row struct {
	index      int // in the list that the panel was made from
	section    string
	first, end int // its days: first, up to but not including end
	cells      []cell
	steps      []Step  // each dated by the first of the panel's days after it
	level      float64 // its usual rate, or visits on an average day
	isNew      bool
	dayEffects []float64 // by day, on the model's scale
}

// A cell is one day with visits or, for counts, any day that the source reported on.
type cell struct {
	day          int32
	changed      bool // the page changed during the day
	visits, rate float64
	excess       float64 // the share of the visits that is beyond the page's usual audience
}

// cellBuffers are used again, since cells would otherwise be a third of all that a backfill allocates.
var cellBuffers = sync.Pool{New: func() any { return new([]cell) }}

// close gives up the panel's cells.
func (p *panel) close() { cellBuffers.Put(p.buffer) }

// newPanel arranges the given days before a landing and after it. Both are whole weeks.
func newPanel(metric Metric, edited, controls []Page, landing int32, before, after int) *panel {
	pages := slices.Concat(edited, controls)
	p, size := &panel{Metric: metric, landing: before, days: before + after}, 0
	for _, page := range pages {
		size += len(page.Counts)
	}
	lag := int32(metric.Lag)
	number := func(day int32) int32 {
		if day > landing {
			day--
		}
		return day - landing + int32(before)
	}
	p.buffer = cellBuffers.Get().(*[]cell)
	*p.buffer = slices.Grow((*p.buffer)[:0], size)
	rows, cells := make([]*row, len(pages)), (*p.buffer)[:size]
	for i, page := range pages {
		steps, n := page.Steps, 0
		for _, count := range page.Counts {
			for len(steps) > 0 && steps[0].Day+lag < count.Day {
				steps = steps[1:]
			}
			if count.Day != landing {
				c := &cells[n] // set field by field, which is three times as fast as copying a literal
				c.day, c.changed = number(count.Day), len(steps) > 0 && steps[0].Day <= count.Day
				c.visits, c.rate, c.excess = float64(count.Visits), float64(count.Bounces)/float64(count.Visits), 0
				n++
			}
		}
		r := &row{index: i, section: page.Section, isNew: page.New, first: int(number(page.From)), end: int(number(page.Through + 1)), cells: cells[:n:n], steps: slices.Clone(page.Steps)}
		for j, s := range r.steps {
			r.steps[j].Day = number(s.Day + 1)
		}
		rows[i], cells = r, cells[n:]
	}
	p.edited, p.controls = rows[:len(edited)], rows[len(edited):]
	return p
}

// skipLag leaves out the edited pages' days on which the edit had not yet taken hold.
func (p *panel) skipLag() {
	for _, r := range p.edited {
		_, window := split(r.cells, p.landing)
		early, _ := split(window, p.landing+p.Lag)
		for i := range early {
			early[i].changed = true
		}
	}
}

func (p *panel) rows() []*row { return slices.Concat(p.edited, p.controls) }

func (c cell) week() int { return int(c.day / 7) }

// split returns the cells before a day, and the rest.
func split(cells []cell, day int) (before, rest []cell) {
	i := sort.Search(len(cells), func(i int) bool { return int(cells[i].day) >= day })
	return cells[:i], cells[i:]
}
