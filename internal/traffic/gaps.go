package traffic

import (
	"fmt"
	"maps"
	"slices"

	"afterword/internal/model"
	"afterword/internal/traffic/service"
)

// longGap is the shortest run of empty days that is asked for until it fills. A shorter one is
// more likely a quiet spell, and is believed once it is lateDays old.
const longGap = 7

// gapsBefore returns the parts of the gaps that come before a day.
func (f Fetched) gapsBefore(day model.Day) (gaps []service.Span) {
	for _, gap := range f.Gaps {
		if gap.Last = min(gap.Last, day-1); gap.First <= gap.Last {
			gaps = append(gaps, gap)
		}
	}
	return gaps
}

// noteGaps records the days for which a source that may withhold some gave nothing, so that they
// are asked for again and not remembered as days without visits. It warns of a new long gap, and
// fails if the source has never given a visit.
func (f *Fetched) noteGaps(source service.Service, asked []service.Span, got model.Traffic) (warnings []string, err error) {
	w, ok := source.(service.Withholder)
	if !ok || w.Withholds() == "" || len(asked) == 0 {
		return nil, nil
	}
	if f.Latest == 0 {
		return nil, fmt.Errorf("no day has any visits: %s", w.Withholds())
	}
	known := f.Gaps
	f.Gaps = slices.DeleteFunc(emptyRuns(slices.Concat(known, asked), got), func(gap service.Span) bool {
		return !isLong(gap) && gap.Last < f.On-lateDays
	})
	for _, gap := range f.Gaps {
		if isLong(gap) && !slices.ContainsFunc(known, func(old service.Span) bool { return isLong(old) && old.Contains(gap.First) }) {
			warnings = append(warnings, fmt.Sprintf("no visits from %s, which will be asked for again daily: %s", gap, w.Withholds()))
		}
	}
	return warnings, nil
}

func isLong(gap service.Span) bool { return gap.Last-gap.First+1 >= longGap }

// emptyRuns returns, in order, the runs of the spans' days that have no traffic.
func emptyRuns(spans []service.Span, traffic model.Traffic) (runs []service.Span) {
	empty := map[model.Day]bool{}
	for _, span := range spans {
		for day := span.First; day <= span.Last; day++ {
			empty[day] = true
		}
	}
	for _, d := range traffic.Days {
		delete(empty, d.Day)
	}
	for _, day := range slices.Sorted(maps.Keys(empty)) {
		if last := len(runs) - 1; last >= 0 && runs[last].Last == day-1 {
			runs[last].Last = day
		} else {
			runs = append(runs, service.Span{First: day, Last: day})
		}
	}
	return runs
}
