package judge

import (
	"afterword/internal/message"
	"afterword/internal/model"
	"afterword/stats"
)

// When a move spoils the comparison of a page's rate.
const (
	// recentDays is the end of the baseline, which weighs most in an estimate.
	recentDays = 28
	// stubLogOdds is how far an old URL's rate must be from the page's to be some other
	// page's, such as a redirect stub's or an error page's. It is 10 points at a rate of 50%.
	stubLogOdds = 0.4
	// maxStubShift is how far a change in such visits' share may move the page's rate, in points.
	maxStubShift = 0.5
	// maxStubShare is the share of them beyond which they hide too much of an effect.
	maxStubShare = 1.0 / 3
	// minKeptShare is how much of its share of the visits a renamed page must keep.
	minKeptShare = 0.75
)

// allowForMoves returns a span without the days on which a move made its page's rate another, or
// refuses it if those reach the recent baseline or the window.
//
// Visits that enter at an old URL count as the page's, which is right where the page is still
// served there. A redirect stub or an error page has a rate of its own. Leaving its visits out
// is no cure: they come by old links, and the readers who remain are not the ones there were.
func (w *window) allowForMoves(s span) (span, *refusal) {
	through, recent := min(s.through, w.end), max(s.from, w.landing-recentDays)
	for _, e := range s.moves {
		if recent < e.day && e.day < through && e.renames() {
			if r := w.lostInMove(s.page, e, max(s.from, e.day-recentDays), through); r != nil {
				return s, r.final()
			}
		}
	}
	if w.settings.Metric.Count {
		return s, s.countedTwice(w.landing, recent, through)
	}
	stub := s.findStub(s.from, through)
	if stub == nil {
		return s, nil
	}
	after := stub.share(w.landing+1, through)
	if after.value() > maxStubShare || stub.shifts(stub.share(recent, w.landing-1), after) {
		return s, refuse(model.TrackingChanged, "why.stub", args{
			"visits": w.sample(stub.atOld.Visits), "old": percent(stub.atOld.Percent() / 100), "new": percent(stub.atNew.Percent() / 100),
			"cure": message.Say("cure.redirect", nil),
		}).final()
	}
	if stub.shifts(stub.share(s.from, w.landing-1), after) && len(s.within(recent, w.landing-1)) > 0 {
		s.from = recent
	}
	return s, nil
}

// hasMoved reports whether a page's address has ever changed since it was first published.
func (p *page) hasMoved() bool { return len(p.moves) > 1 }

// renames reports whether a change of the page's own moved it to another URL.
func (e *event) renames() bool {
	return e.url != e.wasURL && e.url != "" && e.wasURL != "" && !e.Indirect
}

// replacedNear refuses a page if another copy of the site took over too near the landing to leave a comparison.
func (t *trial) replacedNear(s *span) *refusal {
	for _, e := range []*event{s.first, s.last} {
		if e != nil && e.Change == hostChange && t.landing-minAge < e.day && e.day <= t.landing+minAfter {
			return refuse(model.TrackingChanged, "why.other_copy", args{"date": message.Date(e.day)})
		}
	}
	return nil
}

// lostInMove refuses a page whose readers did not follow it to a new URL, as when old links break.
func (s *Site) lostInMove(p *page, move *event, from, through model.Day) *refusal {
	share := func(from, through model.Day) proportion {
		return proportion{tally(p.between(from, through)).Visits, tally(stats.Between(s.matched, int32(from), int32(through))).Visits}
	}
	before, after := share(from, move.day-1), share(move.day+1, through)
	if !after.differs(before) || after.value() >= minKeptShare*before.value() {
		return nil
	}
	return refuse(model.TrackingChanged, "why.lost_in_move", args{
		"fall": percent(1 - after.value()/before.value()), "page": message.Verbatim(move.wasURL), "date": message.Date(move.day),
	})
}

// unmatched refuses a window if, in some week of it or of the recent baseline, most of the pages'
// visits were at URLs that match no page. What still matches is then a remnant, such as an error page's.
func (s *Site) unmatched(landing, end model.Day) *refusal {
	type week struct {
		start model.Day
		proportion
	}
	var best, worst week
	for start := landing - recentDays + 1; start+6 <= end; start += 7 {
		w := week{start: start}
		w.part = tally(stats.Between(s.matched, int32(start), int32(start+6))).Visits
		for _, d := range s.daysIn(start, start+6) {
			w.whole += d.visits
		}
		if w.whole > 0 && (best.whole == 0 || w.part > best.part) {
			best = w
		}
		if w.whole > 0 && (worst.whole == 0 || w.value() < worst.value()) {
			worst = w
		}
	}
	// The visits must have gone elsewhere, and be many: a holiday or a busy blog post is no move.
	lost, gained := best.part-worst.part, (worst.whole-worst.part)-(best.whole-best.part)
	if 3*worst.part >= best.part || 2*gained < lost || lost < max(50, best.whole/10) {
		return nil
	}
	return refuse(model.TrackingChanged, "why.unmatched", args{
		"date": message.Date(worst.start), "share": percent(worst.value()), "usual": percent(best.value()), "usual_date": message.Date(best.start),
	}).final()
}
