package traffic

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"afterword/internal/english"
	"afterword/internal/model"
)

// ErrContradiction is wrapped when a read differs from the stored series by more than a correction would.
var ErrContradiction = errors.New("the traffic that was just read contradicts what is stored")

const (
	// A settled day whose visits or bounces move by tolerance, as a share of its visits, is suspect. Late
	// events and bot filters move a day by a few percent; a filter on device or country, by more.
	tolerance   = 0.1
	suspectDays = 3   // so many suspect days are a contradiction
	drastic     = 0.5 // as is one day that moves by this much
	// noticeable is the fewest visits that can contradict anything, so that a quiet site's few do not.
	noticeable = 30

	minOverlap = 7  // days that the store and the read must share, for a page to be missed on them
	usualDays  = 28 // the stored days that say which pages are usual
	// A page has vanished if this many of its visits were due and none came. By chance, that is once in 150 times.
	dueVisits = 5
	// vanishedShare is how much of the usual traffic may vanish from new days, as when pages are deleted.
	vanishedShare = 0.2
)

// Check returns an error if the read should not be believed. A source takes settle days to finish counting one.
func (m Merged) Check(settle int) error {
	if len(m.stored.Days) == 0 || len(m.Changed) == 0 || m.recounted {
		return nil
	}
	// The last days stored may not have been complete when they were read, nor the first.
	ends := m.stored.Span()
	settled := model.Days{Since: ends.Since + 1, Until: ends.Until - model.Day(max(settle, 1))}
	return cmp.Or(m.checkTotals(settled), m.checkSettledPages(settled), m.checkNewDays())
}

// A shift is how the suspect days differ in one count, in all.
type shift struct {
	days          []model.Day
	before, after int
	visits        int // as stored
	drastic       bool
}

func (s *shift) add(day model.Day, before, after, visits int) {
	if moved := abs(after - before); float64(moved) > tolerance*float64(visits) {
		s.days, s.before, s.after, s.visits = append(s.days, day), s.before+before, s.after+after, s.visits+visits
		s.drastic = s.drastic || float64(moved) >= drastic*float64(visits)
	}
}

// contradicts goes by the net change, since a new time zone moves visits between days without making any.
func (s shift) contradicts() bool {
	moved := abs(s.after - s.before)
	return (len(s.days) >= suspectDays || s.drastic) && moved >= noticeable && float64(moved) > tolerance*float64(s.visits)
}

func (s shift) describe(noun string) string {
	return fmt.Sprintf("%s from %s to %s had %s %s, and now %s", english.Count(len(s.days), "settled day"),
		s.days[0], s.days[len(s.days)-1], english.Number(s.before), noun, english.Number(s.after))
}

// checkTotals looks for settled days that shrank or swelled.
func (m Merged) checkTotals(settled model.Days) error {
	stored := byDay(m.stored.Days)
	var visits, bounces shift
	for _, d := range m.Changed {
		if old := stored[d.Day]; settled.Contains(d.Day) && !completes(d.Counts, old) {
			before, after := total(old), total(d.Counts)
			visits.add(d.Day, before.Visits, after.Visits, before.Visits)
			bounces.add(d.Day, before.Bounces, after.Bounces, before.Visits)
		}
	}
	switch {
	case visits.contradicts() && visits.after < visits.before:
		return contradiction(visits.describe("visits"), "an export that is filtered by device, country or path, is cut short or still being written, or is of another property")
	case visits.contradicts():
		return contradiction(visits.describe("visits"), "an export that counts page views for visits, holds rows twice or more hosts, or is of another property; or the earlier one was filtered")
	case bounces.contradicts():
		return contradiction(bounces.describe("bounces"), "another column taken for bounces, or a new definition of one")
	}
	return nil
}

// completes reports whether a day's new counts only add pages to the old ones, which then came from a partial read.
func completes(fresh, old []model.Count) bool {
	return !slices.ContainsFunc(old, func(c model.Count) bool {
		i, found := slices.BinarySearchFunc(fresh, c, byPage)
		return !found || fresh[i] != c
	})
}

func total(counts []model.Count) (t model.Tally) {
	for _, c := range counts {
		t = t.Add(model.Tally{Visits: int(c.Visits), Bounces: int(c.Bounces)})
	}
	return t
}

// checkSettledPages looks for pages that settled days had, and that the read has on none.
// An export that is sorted by page and cut short loses them, however few.
func (m Merged) checkSettledPages(settled model.Days) error {
	kept, days, daysSeen := make([]bool, len(m.Traffic.Pages)), 0, make([]int, len(m.Traffic.Pages))
	for _, d := range m.Traffic.Days {
		if m.coversWhole(d.Day) {
			for _, c := range d.Counts {
				kept[c.Page] = true
			}
		}
	}
	for _, d := range m.stored.Days {
		if settled.Contains(d.Day) && m.coversWhole(d.Day) {
			days++
			for _, c := range d.Counts {
				daysSeen[c.Page]++
			}
		}
	}
	var gone []string
	for page, seen := range daysSeen {
		if !kept[page] && days >= minOverlap && 2*seen > days { // a usual page, and not a bot's of a few days
			gone = append(gone, m.Traffic.Pages[page])
		}
	}
	if len(gone) == 0 {
		return nil
	}
	return contradiction(fmt.Sprintf("it has nothing for %s that had visits on most of the same days, such as %s", english.Count(len(gone), "page"), model.OneLine(gone[0])),
		"an export that is cut short, limited to so many rows or still being written, or that is filtered by path")
}

// coversWhole reports whether a day is within the read, and not at an edge of it.
func (m Merged) coversWhole(day model.Day) bool {
	return slices.ContainsFunc(m.covered, func(d model.Days) bool { return d.Since < day && day < d.Until })
}

// checkNewDays looks for usual pages that vanish from the days after those stored, with no others taking their place.
func (m Merged) checkNewDays() error {
	last := m.stored.Span().Until
	usual, usualTotal := m.visitsByPage(m.stored.Days[max(len(m.stored.Days)-usualDays, 0):])
	fresh, freshTotal := m.visitsByPage(m.Traffic.Days[len(m.Traffic.Before(last+1).Days):])
	var usualOfKept, freshOfKept float64
	for page := range usual {
		if usual[page] > 0 && fresh[page] > 0 {
			usualOfKept, freshOfKept = usualOfKept+usual[page], freshOfKept+fresh[page]
		}
	}
	if freshOfKept == 0 { // no new days, or every address has changed
		return nil
	}
	// The pages that are still there say how busy the new days were.
	scale, missing, busiest := freshOfKept/usualOfKept, 0.0, -1
	for page, visits := range usual {
		if fresh[page] == 0 && visits*scale >= dueVisits {
			if missing += visits * scale; busiest < 0 || visits > usual[busiest] {
				busiest = page
			}
		}
	}
	missing -= freshTotal - freshOfKept // visits to new addresses, as after a move
	if missing < noticeable || missing < vanishedShare*usualTotal*scale {
		return nil
	}
	return contradiction(fmt.Sprintf("after %s it has nothing for pages that usually have %.0f%% of the visits, such as %s",
		last, 100*missing/(usualTotal*scale), model.OneLine(m.Traffic.Pages[busiest])),
		"an export that is cut short, still being written or filtered by path, or pages that have lost their analytics tag")
}

func (m Merged) visitsByPage(days []model.TrafficDay) (visits []float64, all float64) {
	visits = make([]float64, len(m.Traffic.Pages))
	for _, d := range days {
		for _, c := range d.Counts {
			visits[c.Page] += float64(c.Visits)
			all += float64(c.Visits)
		}
	}
	return visits, all
}

func contradiction(found, causes string) error {
	return fmt.Errorf("%w: %s. The likely cause is %s", ErrContradiction, found, causes)
}

func abs(n int) int { return max(n, -n) }
