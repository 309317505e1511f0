package judge

import (
	"math"

	"afterword/internal/message"
	"afterword/internal/model"
	"afterword/stats"
)

// confoundedCount refuses a window in which something other than the edit decides a count's result.
func (w *window) confoundedCount() *refusal {
	r := &w.result
	switch {
	case r.P() >= stats.Alpha:
		return nil
	case r.Burst != nil:
		from, through := message.Date(model.Day(r.Burst.From)), message.Date(model.Day(r.Burst.Through))
		if r.Burst.Ratio > 1 {
			return refuse(model.AudienceChanged, "why.burst", args{"from": from, "through": through, "times": times(r.Burst.Ratio)})
		}
		return refuse(model.TrackingChanged, "why.outage", args{"from": from, "through": through, "fall": percent(1 - r.Burst.Ratio)})
	case r.OnlyTheSiteMoved():
		return refuse(model.AudienceChanged, "why.only_site_moved", args{"change": percent(math.Abs(r.SiteChange))})
	case r.AlreadyMoving():
		return w.alreadyMoving()
	}
	return w.transferred()
}

// countedTwice refuses a page whose old URLs' share of its count changed much across the landing. A redirect
// stub that loads the analytics tag counts a reader once there and once more at the new address.
func (p *page) countedTwice(landing, from, through model.Day) *refusal {
	const most = 0.05
	if len(p.atOldURLs) == 0 {
		return nil
	}
	oldShare := func(from, through model.Day) proportion {
		return proportion{tally(stats.Between(p.atOldURLs, int32(from), int32(through))).Visits, tally(p.between(from, through)).Visits}
	}
	before, after := oldShare(from, landing-1), oldShare(landing+1, through)
	if !after.differs(before) || math.Abs(after.value()-before.value()) <= most {
		return nil
	}
	return refuse(model.TrackingChanged, "why.counted_twice", args{
		"before": percent(before.value()), "after": percent(after.value()), "cure": message.Say("cure.redirect", nil),
	}).final()
}
