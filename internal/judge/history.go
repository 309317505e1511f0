package judge

import (
	"slices"

	"afterword/internal/model"
	"afterword/stats"
)

// Span returns the first and the last day that have traffic, or the zero Days if none has.
func (s *Site) Span() model.Days {
	if len(s.days) == 0 {
		return model.Days{}
	}
	return model.Days{Since: s.days[0].day, Until: s.days[len(s.days)-1].day}
}

// Histories returns the history of each page that was ever published, oldest page first.
func (s *Site) Histories() (all []model.PageHistory) {
	for _, p := range s.pages {
		var h model.PageHistory
		for _, e := range p.events {
			if h.Published = e.url != ""; h.Published {
				h.URLs = append(slices.DeleteFunc(h.URLs, func(url string) bool { return url == e.url }), e.url)
			}
			if !e.Indirect {
				h.File = e.Change.Path
			}
			if e.Commit != "" && (e.isStep || e.Change.Edit != "") {
				h.Changes = append(h.Changes, model.PageChange{Day: e.day, Commit: e.Commit, Edit: e.Change.Edit})
			}
		}
		if len(h.URLs) > 0 {
			h.Changes = slices.Compact(h.Changes) // one commit may change both a page and what it includes
			h.Start, h.Weeks = weekly(p.counts, s.Span().Until)
			all = append(all, h)
		}
	}
	return all
}

// weekly sums counts by whole weeks, the last of which ends on a given day.
func weekly(counts []stats.Count, last model.Day) (start model.Day, weeks []model.Tally) {
	if len(counts) == 0 {
		return 0, nil
	}
	weeks = make([]model.Tally, (last+1-model.Day(counts[0].Day))/7)
	start = last + 1 - model.Day(7*len(weeks))
	for i := range weeks {
		from := int32(start) + int32(7*i)
		weeks[i] = tally(stats.Between(counts, from, from+6))
	}
	return start, weeks
}
