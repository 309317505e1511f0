package tally

import (
	"cmp"
	"fmt"
	"slices"

	"afterword/internal/model"
)

// A span is an export with its first and last days, either of which it may hold only in part.
type span struct {
	export
	first, last model.Day
}

// merge joins the exports into one, and lists the days that none of them is sure to hold whole.
func (t *Tally) merge() (merged export, partial []model.Day, err error) {
	spans := t.spans()
	merged = export{}
	for i, s := range spans {
		isNewer := i > 0 && s.last > spans[i-1].last
		for day, counts := range s.export {
			if counts, err = t.addUp(day, counts); err != nil {
				return nil, nil, err
			}
			merged[day] = overlay(merged[day], counts, isNewer && s.holdsWhole(day))
		}
		partial = append(partial, s.first, s.last)
	}
	slices.Sort(partial)
	return merged, slices.DeleteFunc(slices.Compact(partial), func(day model.Day) bool {
		return slices.ContainsFunc(spans, func(s span) bool { return s.holdsWhole(day) })
	}), nil
}

// spans lists the exports from the oldest to the newest, going by their last days.
func (t *Tally) spans() []span {
	var spans []span
	for _, e := range t.exports {
		if days := e.days(); len(days) > 0 {
			spans = append(spans, span{e, days[0], days[len(days)-1]})
		}
	}
	slices.SortStableFunc(spans, func(a, b span) int { return cmp.Compare(a.last, b.last) })
	return spans
}

func (s span) holdsWhole(day model.Day) bool { return s.first < day && day < s.last }

// overlay joins two exports' counts for a day, page by page, so that exports split by section lose
// nothing. The larger count wins, unless the newer one is sure to be a revision of the whole day.
func overlay(older, newer []model.Count, revises bool) []model.Count {
	if len(older) == 0 {
		return newer
	}
	joined := slices.Clone(newer)
	for _, old := range older {
		if i, found := slices.BinarySearchFunc(newer, old, byPage); !found {
			joined = append(joined, old)
		} else if !revises && old.Visits > newer[i].Visits {
			joined[i] = old
		}
	}
	return joined
}

// CheckDoubled refuses the current export if it has a day on which every row comes twice. That is
// two exports pasted together, and adding them up would overstate how sure a verdict is.
func (t *Tally) CheckDoubled() error {
	e := t.current()
	for _, day := range e.days() {
		if isDoubled(e[day]) {
			return fmt.Errorf("every row of %s comes twice: remove the repeats, or keep each export in its own file and name them with a glob", day)
		}
	}
	return nil
}

func isDoubled(counts []model.Count) bool {
	const minVisits = 60 // on a quieter day, rows split by device or country can pair up by chance
	if slices.ContainsFunc(counts, noVisits) {
		counts = slices.DeleteFunc(slices.Clone(counts), noVisits)
	}
	if len(counts) < 6 || (model.TrafficDay{Counts: counts}).Visits() < minVisits || !slices.Contains(counts[1:], counts[0]) {
		return false
	}
	times := map[model.Count]int{}
	for _, c := range counts {
		times[c]++
	}
	return !slices.ContainsFunc(counts, func(c model.Count) bool { return times[c] != 2 })
}
