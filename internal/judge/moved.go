package judge

import (
	"math"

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

// miscounted refuses a page whose rate in from..through reflects a move more than its readers.
//
// Visits that enter at an old URL count as the page's, which is right where the page is still
// served there. A redirect stub or an error page has a rate of its own. Leaving its visits out
// is no cure: they come by old links, and the readers who remain are not the ones there were.
func (s *Site) miscounted(p *page, landing, from, through model.Day) *refusal {
	if old := stats.Between(p.atOldURLs, int32(from), int32(through)); len(old) > 0 {
		if r := p.stubbed(old, landing, from, through); r != nil {
			return r
		}
	}
	for i := range p.events {
		e := &p.events[i]
		renamed := !e.Indirect && e.url != e.wasURL && e.url != "" && e.wasURL != ""
		if renamed && max(from, landing-recentDays) < e.day && e.day < through {
			if r := s.lostInMove(p, e, max(from, e.day-recentDays), through); r != nil {
				return r
			}
		}
	}
	return nil
}

// stubbed refuses a page if the visits to its old URLs have a rate of their own, and are enough to matter.
func (p *page) stubbed(old []stats.Count, landing, from, through model.Day) *refusal {
	atOld, all := tally(old), tally(p.between(model.Day(old[0].Day), through))
	atNew := model.Tally{Visits: all.Visits - atOld.Visits, Bounces: all.Bounces - atOld.Bounces}
	oldRate, newRate := proportion{atOld.Bounces, atOld.Visits}, proportion{atNew.Bounces, atNew.Visits}
	if !oldRate.differs(newRate) || math.Abs(oldRate.logOdds()-newRate.logOdds()) < stubLogOdds {
		return nil
	}
	oldShare := func(from, through model.Day) proportion {
		return proportion{tally(stats.Between(old, int32(from), int32(through))).Visits, tally(p.between(from, through)).Visits}
	}
	after := oldShare(landing+1, through)
	shifted := func(before proportion) bool {
		return after.differs(before) && math.Abs((after.value()-before.value())*(atOld.Percent()-atNew.Percent())) > maxStubShift
	}
	if after.value() <= maxStubShare && !shifted(oldShare(from, landing-1)) && !shifted(oldShare(max(from, landing-recentDays), landing-1)) {
		return nil
	}
	return refuse(model.TrackingChanged, "since the page moved, %d visits entered at its old address with a rate of %.0f%%, against %.0f%% at the new one, "+
		"as they do on a redirect stub or an error page; have the server redirect old addresses, and do not rename a page in an edit that is to be measured",
		atOld.Visits, atOld.Percent(), atNew.Percent())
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
	return refuse(model.TrackingChanged, "the page's share of the site's visits fell by %.0f%% when it moved from %s on %s, so its readers are not "+
		"the ones that it had; check that the old address redirects", points(1-after.value()/before.value()), move.wasURL, move.day)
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
	return refuse(model.TrackingChanged, "in the week from %s the repository's pages got %.0f%% of the visits, against %.0f%% in the week from %s, "+
		"so the site was at addresses that match no page; `afterword check` shows them, for pages.root and pages.prefix",
		worst.start, points(worst.value()), points(best.value()), best.start)
}

// A proportion is a count out of a total.
type proportion struct{ part, whole int }

func (p proportion) value() float64 { return float64(p.part) / float64(max(p.whole, 1)) }

// logOdds adds a half to each side, which keeps 0% and 100% finite.
func (p proportion) logOdds() float64 {
	return math.Log((float64(p.part) + 0.5) / (float64(p.whole-p.part) + 0.5))
}

// differs is the two-proportion z-test, at two standard errors.
func (p proportion) differs(q proportion) bool {
	if p.whole == 0 || q.whole == 0 {
		return false
	}
	pooled := proportion{p.part + q.part, p.whole + q.whole}.value()
	variance := pooled * (1 - pooled) * (1/float64(p.whole) + 1/float64(q.whole))
	return math.Abs(p.value()-q.value()) > 2*math.Sqrt(variance)
}
