package judge

import (
	"cmp"
	"slices"

	"afterword/internal/model"
)

// nextPages returns the untouched pages that lose the most readers beyond the site's
// usual share or, for a count, that fell furthest behind the site; and that are free to work on by the day that the window is complete.
func (w *window) nextPages(site model.Tally, completed model.Day) []string {
	const count, minVisits = 3, 20
	type candidate struct {
		url  string
		lost float64
	}
	var candidates []candidate
	growth := float64(site.Visits) / float64(max(w.untouchedBefore(), 1))
	for _, s := range w.untouched {
		after := tally(s.within(w.landing+1, w.end))
		lost := float64(after.Visits) * (w.badness(after) - w.badness(site))
		if w.settings.Metric.Count {
			lost = float64(tally(s.within(w.landing-recentDays, w.landing-1)).Visits)*growth - float64(after.Visits)
		}
		if url, _ := s.address(completed - 1); url != "" && lost > 0 && after.Visits >= minVisits && !w.taken(s.page, completed) {
			candidates = append(candidates, candidate{url, lost})
		}
	}
	slices.SortFunc(candidates, func(a, b candidate) int { return cmp.Or(cmp.Compare(b.lost, a.lost), cmp.Compare(a.url, b.url)) })
	var urls []string
	for _, c := range candidates[:min(count, len(candidates))] {
		urls = append(urls, c.url)
	}
	return urls
}

func (w *window) untouchedBefore() (visits int) {
	for _, s := range w.untouched {
		visits += tally(s.within(w.landing-recentDays, w.landing-1)).Visits
	}
	return visits
}

// taken reports whether, before a day, the skill had worked on a page, or anyone had made an edit to it
// whose window could still be open. That day's own changes are not yet all known to a pass.
func (w *window) taken(p *page, day model.Day) bool {
	return slices.ContainsFunc(p.events, func(e event) bool {
		skill := e.Change.Claim.Skill
		open := (skill != "" || e.breaks && e.wasURL != "") && w.due(e.day, Lookahead) > day
		return e.day < day && (open || skill != "" && skill == w.skill)
	})
}

// badness is a rate in percent, with its sign turned so that more is worse.
func (s *Site) badness(t model.Tally) float64 {
	if s.settings.Metric.HigherIsBetter {
		return -t.Percent()
	}
	return t.Percent()
}
