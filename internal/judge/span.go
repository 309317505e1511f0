package judge

import (
	"cmp"
	"path"
	"slices"

	"afterword/internal/message"
	"afterword/internal/model"
	"afterword/stats"
)

// What a site and its pages need.
const (
	minHistory    = 28 // days of traffic; with fewer, a page picked for a bad spell seems to improve
	minAge        = 7  // days for which a page was published before the landing
	minAfter      = 7  // and after it
	minCountAge   = 28 // minAge for an edited page's count, which a launch swells for weeks
	minPageVisits = 10 // before the landing
)

// minEditedAge returns for how many days an edited page must have been published.
func (s *Site) minEditedAge() int {
	if s.settings.Metric.Count {
		return minCountAge
	}
	return minAge
}

// A span is a page over the days around a landing on which it was published.
type span struct {
	*page
	url           string
	from, through model.Day
	first, last   *event       // the changes that bound it, if any do
	steps         []stats.Step // of other changes, on any day
}

// spanAround finds a page's days around a landing, as far as they are known by a horizon.
// They lie between those of the given events that bound them.
func (p *page) spanAround(landing, horizon model.Day, url string, events []*event, bounds func(*event) bool) span {
	s := span{page: p, url: url, from: landing - Lookback, through: landing + Lookahead, steps: p.steps}
	for _, e := range events {
		switch {
		case e.day < s.from || e.day > min(s.through, horizon) || !bounds(e):
		case e.day < landing || e.day == landing && e.wasURL == "":
			s.from, s.first = e.day, e
		default:
			s.through, s.last = e.day-1, e
		}
	}
	return s
}

// ends reports whether another change bounds an edited page's days: it publishes or removes the page, or leaves nothing of the edit.
func (t *trial) ends(p *page, e *event) bool {
	return !t.owns(e) && (e.publishes() || e.day >= t.landing && (t.undoes(p, e) || e.overwrites()))
}

// within returns the span's counts in from..through.
func (s *span) within(from, through model.Day) []stats.Count {
	if from, through = max(from, s.from), min(through, s.through); from > through {
		return nil
	}
	return s.between(from, through)
}

// until returns the span as stats reads it, for a window that ends on a day.
func (s *span) until(end model.Day) stats.Page {
	end = min(s.through, end)
	return stats.Page{
		From: int32(s.from), Through: int32(end), Section: path.Dir(s.url), New: s.first != nil && s.first.isLaunch,
		Counts: s.within(s.from, end), Steps: stepsBetween(s.steps, s.from+1, end),
	}
}

// An editedPage is a touched page, with the reason if it is left out.
type editedPage struct {
	span
	before  model.Tally
	sameDay *event // another change on the landing day, a skill's if there is one
	leftOut *refusal
}

// admit sorts the touched pages into those that can be measured and those left out.
func (t *trial) admit() {
	for _, p := range t.touched {
		url, blocked := t.ownChange(p)
		e := editedPage{span: p.spanAround(t.landing, t.horizon, url, p.byBranch(), func(e *event) bool { return t.ends(p, e) })}
		e.before = tally(e.within(e.from, t.landing-1))
		rivals := t.rivals(p)
		for _, r := range rivals {
			if r.day == t.landing && r != e.last && (e.sameDay == nil || r.Change.Claim.Skill != "") {
				e.sameDay = r
			}
		}
		e.steps, e.leftOut = stepsOf(rivals), cmp.Or(blocked, t.unmeasurable(&e))
		t.edited = append(t.edited, e)
	}
	// Touch-ups are measured only where they are all there is, or they would dilute the real change.
	if slices.ContainsFunc(t.edited, func(p editedPage) bool { return p.leftOut == nil && t.sizeOn(p.page).material }) {
		for i, p := range t.edited {
			if p.leftOut == nil && !t.sizeOn(p.page).material {
				t.edited[i].leftOut = refuse(model.TouchUp, "why.touch_up", nil)
			}
		}
	}
	// A page that someone else changed on the same day shows only the sum of the two steps.
	// It can add to what the edit's other pages show, but cannot stand without them.
	if !slices.ContainsFunc(t.edited, func(p editedPage) bool { return p.leftOut == nil && p.sameDay == nil }) {
		for i, p := range t.edited {
			if p.leftOut == nil {
				t.edited[i].leftOut = inseparable(p.sameDay)
			}
		}
	}
	slices.SortStableFunc(t.edited, func(a, b editedPage) int { return cmp.Compare(a.url, b.url) })
}

func inseparable(other *event) *refusal {
	return refuse(model.ChangedAgain, "why.same_day", args{"commit": shortHash(other.Commit)})
}

// ownChange names a touched page, and refuses it if the edit's own change rules it out.
func (t *trial) ownChange(p *page) (url string, r *refusal) {
	url, _ = p.address(t.landing)
	for i := range p.events {
		switch e := &p.events[i]; {
		case !t.owns(e) || !e.visible():
		case e.url == "":
			return e.wasURL, refuse(model.NoPages, "why.page_removed", nil)
		case e.wasURL == "":
			return e.url, refuse(model.NoBaseline, "why.page_new", nil)
		case t.undoes(p, e):
			return e.url, refuse(model.Reverted, "why.ended_at_once", args{"commit": shortHash(e.Commit), "did": message.Say("why.did.reverted", nil)})
		case e.Change.Claim.Mixed && t.skill != "":
			return e.url, refuse(model.ChangedAgain, "why.mixed_commit", args{"commit": shortHash(e.Commit)})
		case url == "":
			url = e.url
		}
	}
	return url, nil
}

// unmeasurable refuses a page whose step no traffic could show. It takes the causes
// in the order in which they become known, so that an early refusal is the final one.
func (t *trial) unmeasurable(p *editedPage) *refusal {
	if r := t.replacedNear(&p.span); r != nil {
		return r
	}
	if age, needed := int(t.landing-p.from), t.minEditedAge(); age < needed {
		return refuse(model.NoBaseline, "why.page_young", args{
			"date": message.Date(p.first.day), "commit": shortHash(p.first.Commit), "days": dayCount(age), "needed": number(needed),
		})
	}
	if t.baselineKnown() && t.history >= minHistory && len(p.between(t.landing-Lookback, t.landing-1)) == 0 {
		if p.bare != "" {
			return refuse(model.NoPages, "why.address_unseen", args{"page": message.Verbatim(p.url), "days": dayCount(t.history)})
		}
		return refuse(model.NoPages, "why.page_unseen", args{"page": message.Verbatim(p.url), "days": dayCount(t.history)})
	}
	if e := p.sameDay; e != nil && t.skill != "" && e.Change.Claim.Skill != "" {
		return inseparable(e)
	}
	after := int(p.through - t.landing)
	if after >= minAfter {
		return nil
	}
	reason, did := model.ChangedAgain, message.Say("why.did.removed", nil)
	if t.undoes(p.page, p.last) {
		reason, did = model.Reverted, message.Say("why.did.reverted", nil)
	} else if p.last.url != "" {
		did = message.Say("why.did.replaced", nil)
	}
	commit := shortHash(p.last.Commit)
	if after < 0 {
		return refuse(reason, "why.ended_at_once", args{"commit": commit, "did": did})
	}
	return refuse(reason, "why.ended_early", args{
		"commit": commit, "did": did, "date": message.Date(p.last.day), "days": dayCount(after), "needed": number(minAfter),
	})
}
