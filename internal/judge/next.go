package judge

import (
	"cmp"
	"slices"

	"afterword/internal/message"
	"afterword/internal/model"
)

// minCandidateVisits is the least that a page needs of late, to be worth recommending.
const minCandidateVisits = 20

// A candidate is a page that a skill could edit.
type candidate struct {
	model.Candidate
	page *page
	gain float64 // see rank
}

// An availability says which pages are free to edit on a day, by the changes before it.
type availability struct {
	*Site
	day  model.Day
	open func(*event) bool // whether a change's measurement is still going on
}

// rank returns the published pages by their counts in from..through, those with most to gain first. For a rate
// that is the readers whom a page loses beyond the site's usual share; those that lose none follow, busiest
// first. An effect on a count is in percent, so the busiest gain most.
func (a availability) rank(from, through model.Day) []candidate {
	var all []candidate
	var site model.Tally
	for _, p := range a.pages {
		if url, _ := p.address(a.day - 1); url != "" {
			all = append(all, candidate{Candidate: model.Candidate{Page: url, Tally: tally(p.between(from, through))}, page: p})
			site = site.Add(all[len(all)-1].Tally)
		}
	}
	for i, c := range all {
		if all[i].gain = float64(c.Visits); !a.settings.Metric.Count {
			all[i].gain *= max(a.badness(c.Tally)-a.badness(site), 0)
		}
	}
	slices.SortFunc(all, func(c, d candidate) int {
		return cmp.Or(cmp.Compare(d.gain, c.gain), d.Visits-c.Visits, cmp.Compare(c.Page, d.Page))
	})
	return all
}

// pick returns the first so many candidates that have readers, are free, and that the skill has not worked on.
func (a availability) pick(ranked []candidate, skill string, count int) (picked []candidate) {
	for _, c := range ranked {
		if len(picked) == count {
			break
		}
		tried := slices.ContainsFunc(c.page.events, func(e event) bool { return e.day < a.day && skill != "" && e.Change.Claim.Skill == skill })
		if c.Visits >= minCandidateVisits && !tried && a.taken(c.page) == nil {
			picked = append(picked, c)
		}
	}
	return picked
}

// taken says why a page is not free, or nothing if it is.
func (a availability) taken(p *page) message.Phrase {
	for _, h := range a.holdOuts {
		switch {
		case slices.Contains(h.held, p) && a.holds(h):
			return message.Say("plan.skip.held_out", args{"plan": message.Verbatim(h.ID)})
		case slices.Contains(h.toEdit, p) && a.holds(h):
			return message.Say("plan.skip.drawn", args{"plan": message.Verbatim(h.ID)})
		}
	}
	for i := range p.events {
		if e := &p.events[i]; e.day < a.day && a.open(e) {
			return message.Say("plan.skip.measuring", args{"edit": message.Verbatim(e.Change.Edit)})
		}
	}
	return nil
}

// holds reports whether a hold-out awaits its edit, or that edit's verdict.
func (a availability) holds(h *holdOut) bool {
	if h.first != nil && h.first.day < a.day {
		return a.open(h.first)
	}
	start := a.day.Start(a.settings.Zone)
	return h.Created.Before(start) && !h.Expires.Add(a.settings.DeployDelay).Before(start)
}

// nextPages returns where to try a win next: on the pages that were held out from it, or else on those with most to gain.
//
// It is part of the verdict, and so cannot depend on when other edits were judged, or on which changes the
// settings make edits. So any change that could be one counts as measured for the longest window. The changes
// of the day on which the window is complete are not yet all known to a pass.
func (w *window) nextPages(completed model.Day) (urls []string) {
	const count = 3
	a := availability{w.Site, completed, func(e *event) bool {
		return (e.Change.Claim.Skill != "" || e.isStep && e.wasURL != "") && w.due(e.day, Lookahead) > completed
	}}
	ranked := a.rank(w.landing+1, w.end)
	if w.holdOut != nil {
		ranked = slices.DeleteFunc(ranked, func(c candidate) bool { return !slices.Contains(w.holdOut.held, c.page) })
	} else {
		ranked = a.pick(slices.DeleteFunc(ranked, func(c candidate) bool { return c.gain == 0 || slices.Contains(w.touched, c.page) }), w.skill, count)
	}
	for _, c := range ranked {
		urls = append(urls, c.Page)
	}
	return urls
}

// badness is a rate in percent, with its sign turned so that more is worse.
func (s *Site) badness(t model.Tally) float64 {
	if s.settings.Metric.HigherIsBetter {
		return -t.Percent()
	}
	return t.Percent()
}
