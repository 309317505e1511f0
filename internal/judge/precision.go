package judge

import (
	"context"
	"math"
	"slices"

	"afterword/internal/message"
	"afterword/internal/model"
	"afterword/stats"
)

// Whether a window is precise enough is decided here, by visits and by
// what came before. Nothing in this file reads how the edited pages bounced after the landing.

const (
	// ampleMargin is the share of max_margin under which a window is not worth prolonging.
	// At the default limit itself, an effect of 7 points is missed more often than not.
	ampleMargin = 2.0 / 3
	// marginGain is the share of a margin between the two that the next window must promise to come under.
	marginGain = 0.92
)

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
		return refuse(model.TooFewVisits, "why.thin_usable", args{
			"least": w.sample(minPageVisits), "before": w.sample(usable.Before.Visits), "after": number(usable.After.Visits),
			"days": dayCount(w.days), "needed": number(floor), "cure": w.cure(),
		})
	}
	return refuse(model.TooFewVisits, "why.thin", args{
		"before": w.sample(all.Before.Visits), "after": number(all.After.Visits), "days": dayCount(w.days), "needed": number(floor), "cure": w.cure(),
	})
}

// plainlyNoisy reports whether even coin flips, with no drift and a known past, would leave too wide a range. It spares a fit.
func (w *window) plainlyNoisy() bool {
	if w.settings.Metric.Count {
		return false
	}
	precision, scale := 0.0, 0.0
	for _, p := range w.studied {
		rate := float64(p.before.Bounces+1) / float64(p.before.Visits+2)
		precision += float64(w.compare(p, w.end).After.Visits) / (rate * (1 - rate))
		scale = max(scale, kindOfMetric(w.settings.Metric).Scale(rate))
	}
	const z = 1.75 // under 1.96, since the model's rates and noise differ a little from these
	return points(z/math.Sqrt(precision)) > scale*w.settings.MaxMargin
}

func (w *window) noisy() *refusal {
	if w.margin <= w.maxMargin() {
		return nil
	}
	if w.share < ampleShare && w.holdOut == nil {
		return refuse(model.NoControl, "why.quiet_controls", args{"share": number(int(points(w.share))), "over_limit": w.overLimit(w.margin)})
	}
	return refuse(model.TooNoisy, "why.noisy", args{
		"days": dayCount(w.days), "over_limit": w.overLimit(w.margin), "cure": w.cure(),
	})
}

// worthWaiting reports whether to go on to the next window. One that is not precise enough always does,
// until it is the last within usualWait. Otherwise the next must promise enough, if visits go on as they have.
func (w *window) worthWaiting(ctx context.Context, last bool) (bool, error) {
	i := slices.Index(w.windows, w.days)
	var wanted float64
	switch {
	case w.refusal != nil && !last:
		return true, nil
	case i == len(w.windows)-1 || w.lastDay() < w.end:
		return false, nil
	case w.refusal != nil:
		wanted = w.maxMargin()
	case !last && w.margin > ampleMargin*w.maxMargin():
		wanted = marginGain * w.margin
	default:
		return false, nil
	}
	next := w.windows[i+1]
	due, _ := w.counted()
	if due.After.Visits = due.After.Visits * next / w.days; !w.enough(due) {
		return false, nil
	}
	e, err := w.analysis.Projected(ctx, next)
	return err == nil && points(e.Margin(stats.Alpha)) <= wanted, err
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
func (w *window) cure() message.Phrase {
	if last := w.lastDay(); len(w.studied) > 0 && last < w.end {
		return message.Say("cure.keep", args{"days": dayCount(last - w.landing)})
	}
	for _, p := range w.studied {
		if len(stepsBetween(p.steps, w.landing-recentDays, w.end)) > 0 {
			return message.Say("cure.space", nil)
		}
	}
	return message.Say("cure.busier", nil)
}
