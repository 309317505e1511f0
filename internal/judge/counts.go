package judge

import (
	"math"

	"afterword/internal/message"
	"afterword/internal/model"
	"afterword/stats"
)

// misleadingCount refuses a window in which something other than the edit decides a count's result.
func (w *window) misleadingCount() *refusal {
	r, metric := &w.result, w.settings.Metric
	switch {
	case r.P() >= stats.Alpha:
		return nil
	case r.Burst != nil && r.Burst.Ratio > 1:
		return refuse(model.AudienceChanged, "from %s to %s the edited pages had %.1f times their share of the %s on the window's other days, "+
			"and most of the rise is those days'; look in their referrers for a bot, a campaign or a link", model.Day(r.Burst.From), model.Day(r.Burst.Through), r.Burst.Ratio, metric)
	case r.Burst != nil:
		return refuse(model.TrackingChanged, "from %s to %s the edited pages had %.0f%% less of the %s than on the window's other days, "+
			"and most of the fall is those days'; check that they were up and being counted", model.Day(r.Burst.From), model.Day(r.Burst.Through), points(1-r.Burst.Ratio), metric)
	case r.OnlyTheSiteMoved():
		return refuse(model.AudienceChanged, "the untouched pages' %s changed by %+.0f%% after the edit while the edited pages' hardly did, "+
			"which is not the edit's doing; look for a crawler, a bot filter or a missing analytics tag", metric, points(r.SiteChange))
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
