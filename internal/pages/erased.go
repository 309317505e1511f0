package pages

import (
	"slices"

	"afterword/internal/model"
)

// Restore adds to the pages the changes that a force-push erased from the
// history. Readers saw them, so they count like any others.
func Restore(pages []model.Page, erased []model.Commit) {
	if len(erased) == 0 {
		return
	}
	byFile := map[string]*model.Page{}
	for i, page := range pages {
		for _, event := range page.Events {
			if !event.Indirect {
				byFile[event.Change.Path] = &pages[i]
			}
		}
	}
	added := map[*model.Page][]model.PageEvent{}
	for _, commit := range erased {
		for i := range commit.Changes {
			if c := &commit.Changes[i]; byFile[c.Path] != nil {
				added[byFile[c.Path]] = append(added[byFile[c.Path]], model.PageEvent{Commit: commit.Hash, Change: c, Material: c.Diff.Material})
			}
		}
	}
	for page, events := range added {
		slices.SortStableFunc(events, func(a, b model.PageEvent) int { return a.Change.Arrived.Compare(b.Change.Arrived) })
		page.Events = interleave(page.Events, events)
	}
}

// interleave puts each added event after the last that arrived no later, with the address that the page had then.
func interleave(events, added []model.PageEvent) []model.PageEvent {
	merged := make([]model.PageEvent, len(events)+len(added))
	for at := len(merged) - 1; at >= 0; at-- {
		last := events[len(events)-1]
		if n := len(added); n == 0 || len(events) > 1 && last.Change.Arrived.After(added[n-1].Change.Arrived) {
			merged[at], events = last, events[:len(events)-1]
		} else {
			merged[at], added = added[n-1], added[:n-1]
			merged[at].URL, merged[at].Original = last.URL, last.Original
		}
	}
	return merged
}
