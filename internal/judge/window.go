package judge

import (
	"context"
	"fmt"
	"slices"

	"afterword/internal/model"
	"afterword/stats"
)

// A window is one look at a trial, with nothing known of the days after its end.
type window struct {
	*trial
	days int
	end  model.Day

	pages     []editedPage  // the trial's, with those left out of this window marked
	studied   []*editedPage // those that stats was given
	untouched []*span
	analysis  *stats.Analysis
	margin    float64      // its planned one, in hundredths of the model's unit
	result    stats.Result // set once the window is fixed, if any page is left
	refusal   *refusal
}

// look studies the window, and reports whether its verdict stands.
func (w *window) look(ctx context.Context) (stands bool, err error) {
	last := w.days >= min(usualWait, w.windows[len(w.windows)-1])
	study := w.study()
	if w.refusal = w.inestimable(); w.refusal != nil {
		return last || w.refusal.lasting, nil
	}
	if !last && (w.thin() != nil || w.plainlyNoisy()) {
		return false, nil
	}
	if w.analysis, err = stats.Analyze(ctx, study); err != nil {
		return false, err
	}
	defer w.analysis.Close()
	if w.dropUnadmitted() == 0 {
		w.refusal = mainReason(w.leftOutByAnalysis(), len(w.pages))
		return last || w.refusal.reason != model.ChangedAgain, nil
	}
	w.margin = points(w.analysis.Planned.Margin(stats.Alpha))
	if w.refusal = w.thin(); w.refusal == nil {
		w.refusal = w.noisy()
	}
	if wait, err := w.worthWaiting(ctx, last); wait || err != nil {
		return false, err
	}
	if w.expected != nil {
		w.expect()
		return true, nil
	}
	// Only now that the window is fixed may the edited pages' bounces have a say.
	if w.result, err = w.analysis.Result(ctx); err != nil {
		return false, err
	}
	if r := w.confounded(); r != nil {
		w.refusal = r
	}
	return true, nil
}

// study gathers the pages that have visits on both sides of the landing.
func (w *window) study() stats.Study {
	study := stats.Study{Metric: w.metric(w.days), Landing: int32(w.landing), Window: w.days, FewControls: w.share < ampleShare}
	w.pages = slices.Clone(w.edited)
	for i := range w.pages {
		switch p := &w.pages[i]; {
		case p.leftOut != nil:
		case p.before.Visits < minPageVisits:
			p.leftOut = refuse(model.TooFewVisits, "why.page_thin", args{"before": w.sample(p.before.Visits), "needed": number(minPageVisits)})
		case len(p.within(w.landing+1, w.end)) == 0:
			p.leftOut = w.silent(p)
		default:
			if p.span, p.leftOut = w.allowForMoves(p.span); p.leftOut == nil {
				p.before = tally(p.within(p.from, w.landing-1))
				w.studied, study.Edited = append(w.studied, p), append(study.Edited, p.until(w.end))
			}
		}
	}
	w.untouched = make([]*span, 0, len(w.controls))
	others := make([]*span, 0, len(w.controls))
	for _, c := range w.controls {
		s := &c.span
		if c.hasMoved() {
			allowed, excluded := w.allowForMoves(c.span)
			if s = &allowed; excluded != nil {
				continue
			}
		}
		if c.nextVisit > min(w.end, c.through) {
			continue
		}
		if w.untouched = append(w.untouched, s); w.heldOut(c.page) {
			study.HeldOut = append(study.HeldOut, s.until(w.end))
		} else {
			others = append(others, s)
		}
	}
	limit := stats.ControlsFor(len(study.Edited), func(rank int) int {
		if rank < len(w.controls) {
			return w.controls[rank].recent
		}
		return 0
	})
	for _, s := range stats.Sample(others, limit) {
		study.Controls = append(study.Controls, s.until(w.end))
	}
	setSections(&study)
	return study
}

// inestimable refuses a window that can give no estimate at all.
func (w *window) inestimable() *refusal {
	if covered, needed := w.covered(w.landing+1, w.end, w.daily), min(minAfter, w.days/2); covered < needed {
		return refuse(model.TrackingChanged, "why.missing_days", args{"covered": number(covered), "all": number(w.days), "needed": number(needed)})
	}
	if r := w.unmatched(w.landing, w.end); r != nil {
		return r
	}
	if len(w.studied) == 0 {
		gone := slices.DeleteFunc(slices.Clone(w.pages), func(p editedPage) bool { return p.leftOut.reason != model.TrackingChanged })
		if len(gone) > 0 {
			return mainReason(gone, len(w.pages))
		}
		return w.thin()
	}
	if w.holdOut != nil {
		return w.noHeldOut()
	}
	if r := noControl(len(w.controls)); r != nil {
		return r.final()
	}
	return noControl(len(w.untouched))
}

// judgement writes up a window whose verdict stands.
func (w *window) judgement(completed model.Day) model.Judgement {
	j := w.describe(w.pages, w.compared(), w.end)
	j.Completed, j.Verdict.WindowDays = completed, w.days
	j.Evidence.MissingDays = w.days - w.covered(w.landing+1, w.end, w.daily)
	r, v := &w.result, &j.Verdict
	v.Digest = model.NewID(fmt.Sprint(j.Evidence.Weeks))
	if w.refusal != nil {
		v.Outcome, v.Reason, v.Explanation = model.CannotTell, w.refusal.reason, w.explain(w.refusal)
		if v.Reason == model.TooFewVisits {
			quoted := w.visits()
			v.VisitsBefore, v.Visits = quoted.Before.Visits, quoted.After.Visits
		}
		return j
	}
	v.Measurement, v.Negligible = w.measurement(), negligible(w.settings.Metric, r.Scale)
	if v.Outcome, v.Low, v.High = conclude(r.Estimate, stats.Alpha, w.settings.Metric); v.Outcome != model.NoChange {
		v.Confidence = r.Confidence
	}
	w.addWeights(j.Evidence.Pages)
	if v.Outcome == model.Improved && !v.LostVisits() {
		v.NextPages = w.nextPages(completed)
	}
	return j
}
