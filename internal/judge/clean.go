package judge

import (
	"cmp"
	"path"
	"slices"

	"afterword/internal/document"
	"afterword/internal/english"
	"afterword/internal/model"
	"afterword/stats"
)

// What a page needs, as edited or as control.
const (
	minBefore     = 28 // clean days; with fewer, a page picked for a bad spell seems to improve
	minAfter      = 7  // clean days
	minPageVisits = 10 // before the landing
)

// A span is a page over its clean days: those around the landing with no other change that matters.
type span struct {
	*page
	url           string
	from, through model.Day
	last, next    *event        // the changes that bound it, if any do
	counts        []stats.Count // from..through
	before        model.Tally
}

// cleanSpan finds a page's clean days. A change on the landing day is its next.
func (t *trial) cleanSpan(p *page, url string, spoils func(*event) bool) span {
	s := span{page: p, url: url, from: t.landing - Lookback, through: t.landing + Lookahead}
	for i := range p.events {
		e := &p.events[i]
		switch {
		case e.day < s.from || e.day > min(s.through, t.horizon) || !spoils(e):
		case e.day < t.landing:
			s.from, s.last = e.day+1, e
		default:
			s.through, s.next = e.day-1, e
		}
	}
	s.counts = p.counts
	s.narrow(s.from, s.through, t.landing)
	return s
}

// narrow keeps only the clean days in from..through.
func (s *span) narrow(from, through, landing model.Day) {
	s.from, s.through = max(s.from, from), min(s.through, through)
	s.counts = s.within(s.from, s.through)
	s.before = tally(s.within(s.from, landing-1))
}

// within returns the counts of the clean days in from..through.
func (s *span) within(from, through model.Day) []stats.Count {
	return stats.Between(s.counts, int32(from), int32(through))
}

// until returns the span as stats reads it, for a window that ends on a day.
func (s *span) until(end model.Day) stats.Page {
	return stats.Page{From: int32(s.from), Through: int32(min(s.through, end)), Counts: s.within(s.from, end), Section: path.Dir(s.url)}
}

// A size is how much a change did to a page.
type size struct {
	material bool
	words    int
}

// sizeOn returns the size of the trial's own changes to a page.
func (t *trial) sizeOn(p *page) (s size) {
	for i := range p.events {
		if e := &p.events[i]; t.owns(e) {
			s = size{s.material || e.breaks, s.words + e.Change.Diff.Words}
		}
	}
	return s
}

// spoiler returns the test of whether a change ends an edited page's clean days.
// It must be given the changes in order, since small ones after the edit add up to a rewrite.
func (t *trial) spoiler(p *page) func(*event) bool {
	own, rewritten := t.sizeOn(p), 0
	return func(e *event) bool {
		if t.owns(e) {
			return false
		}
		// An edit with no skill is its whole day's work.
		if !e.Indirect && (e.day > t.landing || e.day == t.landing && t.skill != "") {
			if rewritten += e.Change.Diff.Body; document.Material(rewritten, e.Change.Document.Words) {
				return true
			}
		}
		rival := t.skill != "" && e.Change.Claim.Skill != "" && (e.Change.Claim.Skill != t.skill || e.day == t.landing) // or another edit of the same day
		return e.breaks || t.undoes(p, e) || (rival && !own.material && e.Change.Diff.Words >= own.words)
	}
}

// undoes reports whether a change reverts one of the trial's own.
func (t *trial) undoes(p *page, revert *event) bool {
	if revert.Change.Reverts == "" {
		return false
	}
	for i := range p.events {
		if e := &p.events[i]; e.Commit == revert.Change.Reverts && t.owns(e) {
			return true
		}
	}
	return false
}

// admit sorts the touched pages into those that can be measured and those left out.
func (t *trial) admit() {
	for _, p := range t.touched {
		url, blocked := t.ownChange(p)
		s := t.cleanSpan(p, url, t.spoiler(p))
		if blocked == nil {
			blocked = t.unclean(&s)
		}
		t.edited = append(t.edited, editedPage{s, blocked})
	}
	slices.SortStableFunc(t.edited, func(a, b editedPage) int { return cmp.Compare(a.url, b.url) })
}

// ownChange names a touched page, and refuses it if the edit's own change rules it out.
func (t *trial) ownChange(p *page) (url string, r *refusal) {
	url, _ = p.address(t.landing)
	for i := range p.events {
		switch e := &p.events[i]; {
		case !t.owns(e) || (e.url == "" && e.wasURL == ""):
		case e.url == "":
			return e.wasURL, refuse(model.NoPages, "the edit removed the page, so it has no visits to compare")
		case e.wasURL == "":
			return e.url, refuse(model.NoBaseline, "the page is new, so it has no past to compare with")
		case t.undoes(p, e):
			return e.url, refuse(model.Reverted, "commit %s reverted the edit on the day that it landed", model.ShortHash(e.Commit))
		case e.Change.Claim.Mixed && t.skill != "":
			return e.url, refuse(model.ChangedAgain, "commit %s also holds someone else's change to the page, and the two cannot be told apart",
				model.ShortHash(e.Commit))
		case url == "":
			url = e.url
		}
	}
	return url, nil
}

// unclean refuses a page with too few clean days. It takes the causes in the
// order in which they become known, so that an early refusal is the final one.
func (t *trial) unclean(s *span) *refusal {
	before, after := int(t.landing-s.from), int(s.through-t.landing)
	switch {
	case before < minBefore:
		verb := "changed"
		if s.last.wasURL == "" {
			verb = "was first published"
		}
		return refuse(model.NoBaseline, "the page %s on %s (commit %s), which leaves %s before the edit, and %d are needed",
			verb, s.last.day, model.ShortHash(s.last.Commit), english.Count(before, "clean day"), minBefore)
	case t.baselineKnown() && t.history >= minBefore && len(s.between(t.landing-Lookback, t.landing-1)) == 0:
		settings := " (pages.root and pages.prefix)"
		if s.bare != "" {
			settings = ""
		}
		return refuse(model.NoPages, "the traffic never shows %s in the %d days before the edit; "+
			"if people do read the page, check that address against the traffic's%s", s.url, t.history, settings)
	case after >= minAfter:
		return nil
	}
	reason, verb := model.ChangedAgain, "changed the page again"
	if t.undoes(s.page, s.next) {
		reason, verb = model.Reverted, "reverted the edit"
	} else if s.next.url == "" {
		verb = "removed the page"
	}
	commit := model.ShortHash(s.next.Commit)
	if after < 0 {
		return refuse(reason, "commit %s %s on the day that the edit landed", commit, verb)
	}
	return refuse(reason, "commit %s %s on %s, which leaves %s after the edit, and %d are needed",
		commit, verb, s.next.day, english.Count(after, "clean day"), minAfter)
}
