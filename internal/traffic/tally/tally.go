// Package tally turns the rows of any traffic source into one site's daily counts. It decides what
// is a page and a visit, which host is the site's, and which of two overlapping exports to believe.
package tally

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"afterword/internal/model"
)

// A Tally collects counts. Rows of one export add up; rows of different exports never do.
type Tally struct {
	pages   pages
	exports []export
	places  []int // for addUp: where each page's sum is

	hostsMerged bool
}

// An export holds the rows of one file, table or service, by day.
type export map[model.Day][]model.Count

// New returns an empty tally, with its first export open.
func New() *Tally {
	return &Tally{pages: newPages(), exports: []export{{}}}
}

// NextExport starts an export that may overlap the earlier ones.
func (t *Tally) NextExport() {
	if len(t.current()) > 0 {
		t.exports = append(t.exports, export{})
	}
}

// MergeHosts notes that the source has added up each path's visits on all hosts, and has labelled
// the sum with any one of them. Leaving out a host would then lose the site's own visits.
func (t *Tally) MergeHosts() { t.hostsMerged = true }

func (t *Tally) current() export { return t.exports[len(t.exports)-1] }

// Add counts visits that entered on a page.
func (t *Tally) Add(day model.Day, page Page, visits, bounces int64) error {
	switch {
	case visits < 0 || bounces < 0:
		return fmt.Errorf("a negative count (%d of %d visits)", bounces, visits)
	case bounces > visits:
		return fmt.Errorf("more bounces (%d) than visits (%d)", bounces, visits)
	case visits > math.MaxInt32:
		return tooMany(day)
	}
	e := t.current() // a row of no visits is kept for now, since it may correct an older export's
	e[day] = append(e[day], model.Count{Page: int32(page), Visits: int32(visits), Bounces: int32(bounces)})
	return nil
}

// Share returns how many of the visits a rate from 0 to 1 stands for.
func Share(visits int64, rate float64) int64 {
	return int64(math.Round(float64(visits) * rate))
}

func tooMany(day model.Day) error {
	return fmt.Errorf("a page has over %d visits on %s", math.MaxInt32, day)
}

// addUp leaves one of a day's counts for each page, in order of page. It sorts
// only the sums, since a day of sessions has many counts for each.
func (t *Tally) addUp(day model.Day, counts []model.Count) ([]model.Count, error) {
	if len(t.places) < len(t.pages.list) {
		t.places = make([]int, len(t.pages.list))
	}
	sums := counts[:0]
	for _, c := range counts {
		place := t.places[c.Page]
		if place >= len(sums) || sums[place].Page != c.Page { // it is left from another day
			t.places[c.Page], sums = len(sums), append(sums, c)
			continue
		}
		sum := &sums[place]
		if sum.Visits > math.MaxInt32-c.Visits {
			return nil, tooMany(day)
		}
		sum.Visits += c.Visits
		sum.Bounces += c.Bounces
	}
	slices.SortFunc(sums, byPage)
	return sums, nil
}

func byPage(a, b model.Count) int { return cmp.Compare(a.Page, b.Page) }

// days returns those that had visits, in order.
func (e export) days() []model.Day {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(e)), func(day model.Day) bool { return !slices.ContainsFunc(e[day], hasVisits) })
}

func hasVisits(c model.Count) bool { return c.Visits > 0 }
func noVisits(c model.Count) bool  { return c.Visits == 0 }
