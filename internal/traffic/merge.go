package traffic

import (
	"cmp"
	"maps"
	"slices"

	"afterword/internal/model"
)

// A Merged is a stored series with a read put in place of the days that it covers.
type Merged struct {
	Traffic model.Traffic      // the stored pages keep their numbers
	Changed []model.TrafficDay // the days that are not as stored, ascending; one that is gone has no counts

	stored    model.Traffic
	covered   []model.Days
	recounted bool
}

// Merge lays a read over a stored series, where the counts of both must be in order of page. The days that the
// read covers end with just its counts, and all others are kept, so history outlives the source's retention.
func Merge(stored model.Traffic, read Batch) Merged {
	m := Merged{Traffic: stored, stored: stored, covered: read.Covered, recounted: read.Recounted}
	if len(read.Covered) == 0 {
		return m
	}
	m.Traffic = model.Traffic{Pages: slices.Clone(stored.Pages)}
	old, fresh := byDay(stored.Days), byDay(renumber(read.Traffic, &m.Traffic.Pages))
	days := slices.AppendSeq(slices.Collect(maps.Keys(old)), maps.Keys(fresh))
	slices.Sort(days)
	for _, day := range slices.Compact(days) {
		counts := old[day]
		if replaces(read, stored.Span(), day, old, fresh) && !slices.Equal(counts, fresh[day]) {
			counts = fresh[day]
			m.Changed = append(m.Changed, model.TrafficDay{Day: day, Counts: counts})
		}
		if len(counts) > 0 {
			m.Traffic.Days = append(m.Traffic.Days, model.TrafficDay{Day: day, Counts: counts})
		}
	}
	return m
}

// replaces reports whether a read's counts for a day, which may be none, take the place of those stored.
func replaces(read Batch, ends model.Days, day model.Day, old, fresh dayCounts) bool {
	switch {
	case !covers(read.Covered, day):
		// In a new zone, the visits of the series' first or last day may all have moved to its neighbour.
		return read.Rezoned && (day == ends.Since && covers(read.Covered, day+1) || day == ends.Until && covers(read.Covered, day-1))
	case read.Rezoned || !slices.Contains(read.Partial, day) || total(fresh[day]).Visits >= total(old[day]).Visits:
		return true
	}
	// An export's first or last day has shrunk: it was cut short, or corrected.
	inner := day + 1
	if !covers(read.Covered, inner) {
		inner = day - 1
	}
	if read.Timed { // such an export can start at any minute, so it takes the next day's shrinking too to show a correction
		return total(fresh[inner]).Visits < total(old[inner]).Visits
	}
	return !slices.Equal(fresh[inner], old[inner]) || !mostlyShrunk(old[day], fresh[day])
}

func covers(covered []model.Days, day model.Day) bool {
	return slices.ContainsFunc(covered, func(d model.Days) bool { return d.Contains(day) })
}

// mostlyShrunk reports whether a day has lost visits on many pages, as a part of it would, rather than on a few.
func mostlyShrunk(old, fresh []model.Count) bool {
	shrunk := 0
	for _, c := range old {
		if i, found := slices.BinarySearchFunc(fresh, c, byPage); !found || fresh[i].Visits < c.Visits {
			shrunk++
		}
	}
	return 3*shrunk > len(old)
}

func byPage(a, b model.Count) int { return cmp.Compare(a.Page, b.Page) }

type dayCounts map[model.Day][]model.Count

func byDay(days []model.TrafficDay) dayCounts {
	counts := make(dayCounts, len(days))
	for _, d := range days {
		counts[d.Day] = d.Counts
	}
	return counts
}

// renumber returns a read's days with their pages numbered as in pages, to which it adds those that are new.
func renumber(read model.Traffic, pages *[]string) []model.TrafficDay {
	known := make(map[string]int32, len(*pages))
	for i, page := range *pages {
		known[page] = int32(i)
	}
	numbers, same := make([]int32, len(read.Pages)), true
	for i, page := range read.Pages {
		number, ok := known[page]
		if !ok {
			number, *pages = int32(len(*pages)), append(*pages, page)
		}
		numbers[i], same = number, same && int(number) == i
	}
	if same {
		return read.Days
	}
	days := slices.Clone(read.Days)
	for d := range days {
		counts := slices.Clone(days[d].Counts)
		for i := range counts {
			counts[i].Page = numbers[counts[i].Page]
		}
		slices.SortFunc(counts, byPage)
		days[d].Counts = counts
	}
	return days
}
