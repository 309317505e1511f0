package judge

import (
	"context"
	"math"

	"afterword/internal/english"
	"afterword/internal/model"
	"afterword/stats"
)

// Whether a window is precise enough is decided here, by visits and by
// what came before. Nothing in this file reads how the edited pages bounced after the landing.

// reserve is the share of max_margin that a wait past patience must promise to come under, since visits vary.
const reserve = 0.97

// counted returns the counts of the pages that are still in the window, and of those with the ones too quiet to be.
func (w *window) counted() (usable, all model.Comparison) {
	for i := range w.pages {
		p := &w.pages[i]
		c := w.compare(p, w.end)
		if p.leftOut == nil {
			usable = add(usable, c)
		}
		if p.leftOut == nil || p.leftOut.reason == model.TooFewVisits {
			all = add(all, c)
		}
	}
	return usable, all
}

func (w *window) enough(c model.Comparison) bool {
	return min(c.Before.Visits, c.After.Visits) >= max(w.settings.MinVisits, 1)
}

// visits returns the counts that a refusal for too few visits quotes.
func (w *window) visits() model.Comparison {
	usable, all := w.counted()
	if w.enough(all) {
		return usable
	}
	return all
}

// thin refuses edited pages that are under the floor of visits.
func (w *window) thin() *refusal {
	usable, all := w.counted()
	floor := max(w.settings.MinVisits, 1)
	switch {
	case w.enough(usable):
		return nil
	case w.enough(all):
		return refuse(model.TooFewVisits, "the pages with at least %d visits before the edit and one after had %d before and %d in the %d days after, "+
			"and %d are needed on each side (min_visits)", minPageVisits, usable.Before.Visits, usable.After.Visits, w.days, floor)
	}
	return refuse(model.TooFewVisits, "the edited pages had %s before the edit and %d in the %d days after, and %d are needed on each side (min_visits); %s",
		english.Count(all.Before.Visits, "visit"), all.After.Visits, w.days, floor, w.cure())
}

// plainlyNoisy reports whether even coin flips, with no drift and a known past, would leave too wide a range. It spares a fit.
func (w *window) plainlyNoisy() bool {
	precision := 0.0
	for _, p := range w.studied {
		rate := float64(p.before.Bounces+1) / float64(p.before.Visits+2)
		precision += float64(w.compare(p, w.end).After.Visits) / (rate * (1 - rate))
	}
	const z = 1.75 // under 1.96, since the model's rates and noise differ a little from these
	return points(z/math.Sqrt(precision)) > w.settings.MaxMargin
}

func (w *window) noisy() *refusal {
	margin := points(w.analysis.Planned.Margin(stats.Alpha))
	if margin <= w.settings.MaxMargin {
		return nil
	}
	if w.share < ampleShare {
		return refuse(model.NoControl, "the pages that the edit left untouched have %d%% of the site's visits, so chance alone could move the comparison "+
			"by %.1f points either way, and the limit is %g (max_margin); change fewer of the busy pages at a time",
			int(points(w.share)), roundUp(margin), w.settings.MaxMargin)
	}
	return refuse(model.TooNoisy, "after %d days, chance alone could move these pages by %.1f points either way, and the limit is %g (max_margin); %s",
		w.days, roundUp(margin), w.settings.MaxMargin, w.cure())
}

// worthWaiting reports whether the longest window will be enough, if visits go on as they have.
func (w *window) worthWaiting(ctx context.Context) (bool, error) {
	longest := w.windows[len(w.windows)-1]
	due, _ := w.counted()
	due.After.Visits = due.After.Visits * longest / w.days
	if longest == w.days || !w.enough(due) || w.lastDay() < w.end {
		return false, nil
	}
	e, err := w.analysis.Projected(ctx, longest)
	return err == nil && points(e.Margin(stats.Alpha)) <= reserve*w.settings.MaxMargin, err
}

// lastDay returns the window's last day on which a studied page was still published with the edit.
func (w *window) lastDay() model.Day {
	last := w.landing
	for _, p := range w.studied {
		last = max(last, p.through)
	}
	return min(last, w.end)
}

// cure says what would give a thin edit more to go on.
func (w *window) cure() string {
	if last := w.lastDay(); len(w.studied) > 0 && last < w.end {
		return "the edit was undone after " + english.Count(int(last-w.landing), "day") + ", so leave it in place for longer"
	}
	for _, p := range w.studied {
		if len(stepsBetween(p.steps, w.landing-recentDays, w.end)) > 0 {
			return "other changes to these pages blur this one, so leave more days between changes, or edit more pages at once"
		}
	}
	return "edit busier pages, or more at once"
}
