package judge

import (
	"fmt"
	"slices"

	"afterword/internal/english"
	"afterword/internal/model"
	"afterword/stats"
)

// A window is one look at a trial, with nothing known of the days after its end.
type window struct {
	*trial
	days  int
	end   model.Day
	final bool // no longer window follows

	pages     []editedPage  // the trial's, with those left out of this window marked
	studied   []*editedPage // those that stats was given
	untouched []*span
	result    *stats.Result // nil if there is no estimate, not even a thin one
	refusal   *refusal
}

// look studies the window, and reports whether its verdict stands.
func (w *window) look() bool {
	study := w.study()
	if w.refusal = w.unfit(); w.refusal != nil {
		return w.final || (w.refusal.reason == model.NoControl && w.noControl(len(w.controls)) != nil)
	}
	if !w.final && w.thin() != nil {
		return false
	}
	result := stats.Compare(study)
	w.result = &result
	left := w.dropDisplaced()
	if w.refusal = w.thin(); w.refusal == nil {
		w.refusal = w.noisy()
	}
	if w.refusal != nil && !w.final && left > 0 {
		return false
	}
	// Only now that the window is fixed may the edited pages' bounces have a say.
	if r := w.misleading(); r != nil {
		w.refusal, w.result = r, nil
	}
	return true
}

// study gathers the pages that have visits on both sides of the landing.
func (w *window) study() stats.Study {
	study := stats.Study{Landing: int32(w.landing), Window: w.days}
	w.pages = slices.Clone(w.edited)
	for i := range w.pages {
		switch p := &w.pages[i]; {
		case p.leftOut != nil:
		case p.before.Visits < minPageVisits:
			p.leftOut = refuse(model.TooFewVisits, "the page had %s before the edit, and %d are needed", english.Count(p.before.Visits, "visit"), minPageVisits)
		case len(p.within(w.landing+1, w.end)) == 0:
			p.leftOut = w.silent(&p.span)
		default:
			if p.leftOut = w.miscounted(p.page, w.landing, p.from, min(p.through, w.end)); p.leftOut == nil {
				w.studied, study.Edited = append(w.studied, p), append(study.Edited, p.until(w.end))
			}
		}
	}
	w.untouched, study.Controls = make([]*span, 0, len(w.controls)), make([]stats.Page, 0, len(w.controls))
	for i := range w.controls {
		c := &w.controls[i]
		if p := c.until(w.end); p.Counts[len(p.Counts)-1].Day > study.Landing && w.miscounted(c.page, w.landing, c.from, min(c.through, w.end)) == nil {
			w.untouched, study.Controls = append(w.untouched, &w.controls[i]), append(study.Controls, p)
		}
	}
	return study
}

// unfit refuses a window that can give no estimate at all.
func (w *window) unfit() *refusal {
	if covered, needed := w.covered(w.landing+1, w.end, w.daily), min(minAfter, w.days/2); covered < needed {
		return refuse(model.TrackingChanged, "the traffic covers only %d of the window's %d days, and %d are needed; "+
			"load the missing days if the source has them", covered, w.days, needed)
	}
	if r := w.unmatched(w.landing, w.end); r != nil {
		return r
	}
	if len(w.studied) == 0 {
		gone := slices.DeleteFunc(slices.Clone(w.pages), func(p editedPage) bool { return p.leftOut.reason != model.TrackingChanged })
		if len(gone) > 0 {
			return chief(gone, len(w.pages))
		}
		return w.thin()
	}
	return w.noControl(len(w.untouched))
}

// thin refuses edited pages that are under the floor of visits.
func (w *window) thin() *refusal {
	var usable, all model.Comparison
	for _, p := range w.pages {
		c := w.compare(&p.span, w.end)
		if p.leftOut == nil {
			usable = add(usable, c)
		}
		if p.leftOut == nil || p.leftOut.reason == model.TooFewVisits {
			all = add(all, c)
		}
	}
	floor := max(w.settings.MinVisits, 1)
	if min(usable.Before.Visits, usable.After.Visits) >= floor {
		return nil
	}
	if min(all.Before.Visits, all.After.Visits) >= floor {
		return refuse(model.TooFewVisits, "the pages with at least %d visits before the edit and one after had %d before and %d in the %d days after, "+
			"and %d are needed on each side (min_visits)", minPageVisits, usable.Before.Visits, usable.After.Visits, w.days, floor)
	}
	return refuse(model.TooFewVisits, "the edited pages had %s before the edit and %d in the %d days after, and %d are needed on each side (min_visits); %s",
		english.Count(all.Before.Visits, "visit"), all.After.Visits, w.days, floor, w.cure())
}

// noisy refuses an estimate whose range is too wide.
func (w *window) noisy() *refusal {
	margin := points(w.result.Margin(stats.Alpha))
	if margin <= w.settings.MaxMargin {
		return nil
	}
	return refuse(model.TooNoisy, "after %d days, chance alone could move these pages by %.1f points either way, and the limit is %g (max_margin); %s",
		w.days, roundUp(margin), w.settings.MaxMargin, w.cure())
}

// cure says what would give a thin edit more to go on.
func (w *window) cure() string {
	longest := w.landing
	for _, p := range w.studied {
		longest = max(longest, p.through)
	}
	if len(w.studied) > 0 && longest < w.end {
		return fmt.Sprintf("later changes left only %d clean days, so leave pages alone for longer after an edit", longest-w.landing)
	}
	return "edit busier pages, or more at once"
}

// judgement writes up a window whose verdict stands.
func (w *window) judgement(completed model.Day) model.Judgement {
	j := w.describe(w.pages, w.untouched, w.end)
	j.Completed, j.Verdict.WindowDays = completed, w.days
	j.Evidence.MissingDays = w.days - w.covered(w.landing+1, w.end, w.daily)
	r, v := w.result, &j.Verdict
	if r != nil {
		j.Estimate = &model.Estimate{
			Landing: w.landing, WindowDays: w.days,
			Effect: points(r.Unbiased.Effect), Variance: squarePoints(r.Unbiased.Variance), Shared: squarePoints(r.Unbiased.Shared),
		}
	}
	if w.refusal != nil {
		v.Outcome, v.Reason, v.Explanation = model.CannotTell, w.refusal.reason, w.refusal.sentence()
		return j
	}
	v.Measurement = &model.Measurement{
		Effect: points(r.Effect), SiteChange: points(r.SiteChange), EditedChange: points(r.SiteChange) + points(r.Effect),
		P: r.P(), VisitsChange: points(r.VisitsChange),
	}
	v.Outcome, v.Low, v.High = conclude(r.Estimate, stats.Alpha, w.settings.Rate)
	w.addWeights(j.Evidence.Pages)
	if v.Outcome == model.Improved && !v.LostVisits() {
		v.NextPages = w.nextPages(j.Evidence.Untouched.After)
	}
	return j
}
