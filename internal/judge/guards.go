package judge

import (
	"math"

	"afterword/internal/model"
	"afterword/stats"
)

// silent says why a page had no visits in the window: it is a quiet one, or no longer counted.
func (w *window) silent(s *editedPage) *refusal {
	through := min(s.through, w.end)
	due := s.before.Visits * w.covered(w.landing+1, through, w.daily) / min(w.history, int(w.landing-s.from))
	if due < dueVisits {
		return refuse(model.TooFewVisits, "the page had no visits in the %d days after the edit", through-w.landing)
	}
	return refuse(model.TrackingChanged, "the page had no visits in the %d days after the edit, where about %d were due; "+
		"check that it still loads the analytics tag, and that its address is still %s", through-w.landing, due, s.url)
}

// dropUnadmitted leaves out the pages that the analysis could not use, and returns how many are left.
func (w *window) dropUnadmitted() (left int) {
	for i, r := range w.analysis.Pages {
		switch {
		case r.Displaced && r.Share > 1 && w.settings.Metric.Count:
			w.studied[i].leftOut = refuse(model.AudienceChanged, "the page's share of the site's %s grew %.1f-fold after the edit, "+
				"which is more than an edit brings; look in its referrers for a bot, a campaign or a new link", w.settings.Metric, r.Share)
		case r.Displaced && r.Share > 1:
			w.studied[i].leftOut = refuse(model.AudienceChanged, "the page's share of the site's visits grew %.1f-fold after the edit, "+
				"and how newcomers bounce is not the page's doing; look in its referrers for a bot, a campaign or a new link", r.Share)
		case r.Displaced:
			w.studied[i].leftOut = refuse(model.TrackingChanged, "the page's share of the site's visits fell by %.0f%% after the edit; "+
				"check that it still loads the analytics tag, and that links to it still work", points(1-r.Share))
		case r.Confounded:
			w.studied[i].leftOut = refuse(model.ChangedAgain, "before the edit or after it, the page changed on every day that it had visits; "+
				"leave more days between changes")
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

// misleading refuses a window in which something other than the edit decides the result.
func (w *window) misleading() *refusal {
	switch margin := points(w.result.Margin(stats.Alpha)); {
	case w.result.Collapse != nil:
		return w.collapsed(w.result.Collapse)
	case w.refusal != nil:
		return w.mostlyLeftOut()
	case w.settings.Metric.Count:
		return w.misleadingCount()
	case w.uncounted():
		return refuse(model.TrackingChanged, "the rate on the untouched pages never left 0%% or 100%%; check that the source records it")
	case margin > w.maxMargin():
		return refuse(model.ChangedAgain, "another change to these pages may have moved them too, which leaves this one known only to %s; "+
			"leave more days between changes", w.overLimit(margin))
	case w.result.SiteAudienceChanged():
		return refuse(model.AudienceChanged, "about %.0f%% of the untouched pages' audience came or went after the edit, "+
			"which could explain how they moved and the edited pages did not; look in the site's referrers for a crawler, a campaign or a new bot filter", points(w.result.Turnover))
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
	where := "the edited pages"
	if c.Page == stats.WholeSite {
		where = "the untouched pages"
	} else if c.Page != stats.AllEdited {
		where = w.studied[c.Page].url
	}
	return refuse(model.TrackingChanged, "from %s the rate on %s was %.0f%%, against %.0f%% before, a change too large to come from readers; "+
		"check whether the analytics tag or its events changed that day", model.Day(c.From), where, points(c.After), points(c.Before))
}

func (w *window) alreadyMoving() *refusal {
	trend, way := w.result.Trend, "falling"
	subject := "the rate on these pages was"
	if w.settings.Metric.Count {
		subject = "these pages' " + w.settings.Metric.String() + " were"
	}
	if trend.Weekly > 0 {
		way = "rising"
	}
	return refuse(model.AlreadyMoving, "%s already %s by %s a week against the rest of the site, "+
		"which could explain what followed the edit; try the same edit on pages that are steady", subject, way, amount(w.settings.Metric, w.result.Scale, math.Abs(points(trend.Weekly))))
}
