package judge

import (
	"math"

	"afterword/internal/message"
	"afterword/internal/model"
	"afterword/stats"
)

// silent says why a page had no visits in the window: it is a quiet one, or no longer counted.
func (w *window) silent(s *editedPage) *refusal {
	through := min(s.through, w.end)
	due := s.before.Visits * w.covered(w.landing+1, through, w.daily) / min(w.history, int(w.landing-s.from))
	if due < dueVisits {
		return refuse(model.TooFewVisits, "why.page_silent", args{"days": dayCount(through - w.landing)})
	}
	return refuse(model.TrackingChanged, "why.page_uncounted", args{
		"days": dayCount(through - w.landing), "due": number(due), "page": message.Verbatim(s.url),
	})
}

// dropUnadmitted leaves out the pages that the analysis could not use, and returns how many are left.
func (w *window) dropUnadmitted() (left int) {
	for i, r := range w.analysis.Pages {
		switch {
		case r.Displaced && r.Share > 1 && w.settings.Metric.Count:
			w.studied[i].leftOut = refuse(model.AudienceChanged, "why.count_surged", args{"metric": message.Metric(w.settings.Metric), "times": times(r.Share)})
		case r.Displaced && r.Share > 1:
			w.studied[i].leftOut = refuse(model.AudienceChanged, "why.share_surged", args{"times": times(r.Share)})
		case r.Displaced:
			w.studied[i].leftOut = refuse(model.TrackingChanged, "why.share_fell", args{"fall": percent(1 - r.Share)})
		case r.Confounded:
			w.studied[i].leftOut = refuse(model.ChangedAgain, "why.always_changing", nil)
		default:
			left++
		}
	}
	return left
}

func (w *window) leftOutByAnalysis() (pages []editedPage) {
	for _, p := range w.studied {
		if p.leftOut != nil {
			pages = append(pages, *p)
		}
	}
	return pages
}

// confounded refuses a window in which something other than the edit decides the result.
func (w *window) confounded() *refusal {
	switch margin := points(w.result.Margin(stats.Alpha)); {
	case w.result.Collapse != nil:
		return w.collapsed(w.result.Collapse)
	case w.refusal != nil:
		return w.mostlyLeftOut()
	case w.settings.Metric.Count:
		return w.confoundedCount()
	case w.uncounted():
		return refuse(model.TrackingChanged, "why.rate_stuck", nil)
	case margin > w.maxMargin() && w.holdOut != nil:
		return refuse(model.TooNoisy, "plan.unlike", args{"over_limit": w.overLimit(margin)})
	case margin > w.maxMargin():
		return refuse(model.ChangedAgain, "why.blurred", args{"over_limit": w.overLimit(margin)})
	case w.result.SiteAudienceChanged():
		return refuse(model.AudienceChanged, "why.site_audience", args{"share": percent(w.result.Turnover)})
	case w.result.AlreadyMoving():
		return w.alreadyMoving()
	}
	return nil
}

// mostlyLeftOut names the pages that the analysis left out as the cause, if they are why too little is left.
func (w *window) mostlyLeftOut() *refusal {
	lead := 0
	for _, p := range w.studied {
		if p.leftOut != nil {
			lead += p.before.Visits
		} else {
			lead -= p.before.Visits
		}
	}
	if lead <= 0 {
		return nil
	}
	return mainReason(w.leftOutByAnalysis(), len(w.pages))
}

// uncounted reports whether no visit bounced, or all did. That would otherwise be a very precise "no change".
func (w *window) uncounted() bool {
	var all model.Tally
	for _, s := range w.untouched {
		if all = all.Add(tally(s.within(s.from, w.end))); 0 < all.Bounces && all.Bounces < all.Visits {
			return false
		}
	}
	return true
}

func (w *window) collapsed(c *stats.Collapse) *refusal {
	where := message.Say("why.where.edited", nil)
	if c.Page == stats.WholeSite {
		where = message.Say("why.where.untouched", nil)
	} else if c.Page != stats.AllEdited {
		where = message.Verbatim(w.studied[c.Page].url)
	}
	return refuse(model.TrackingChanged, "why.rate_jumped", args{
		"date": message.Date(model.Day(c.From)), "where": where, "after": percent(c.After), "before": percent(c.Before),
	})
}

func (w *window) alreadyMoving() *refusal {
	weekly, _, _ := w.settings.Metric.Gain(points(w.result.Trend.Weekly), 0, 0)
	weekly = math.Copysign(roundUp(w.settings.Metric, w.result.Scale, math.Abs(weekly)), weekly)
	return refuse(model.AlreadyMoving, "why.already_moving", args{"gain": message.Gain(w.settings.Metric, weekly)})
}
