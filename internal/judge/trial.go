package judge

import (
	"context"
	"slices"

	"afterword/internal/message"
	"afterword/internal/model"
	"afterword/stats"
)

// A trial is the judging of one edit.
type trial struct {
	*Site
	landing model.Day
	horizon model.Day // later changes are unknown
	windows []int
	skill   string
	touched []*page
	owns    func(*event) bool // whether a change is part of the edit

	holdOut  *holdOut      // set if the edit is judged against held-out pages
	expected *stats.Result // set on a forecast, which leaves here the result that it expects

	history  int     // days of traffic before the landing
	daily    float64 // the site's visits on such a day
	edited   []editedPage
	controls []*control // busiest first
	share    float64    // of the published pages' recent visits, that the controls have
}

func (s *Site) newTrial(landing model.Day, window int) *trial {
	t := &trial{Site: s, landing: landing, horizon: s.today, windows: windows, owns: func(*event) bool { return false }}
	if window != 0 {
		t.windows = []int{window}
	} else if s.settings.Metric.FromSearch() {
		t.windows = windows[1:] // the first is mostly lag
	}
	if past := s.daysIn(landing-Lookback, landing-1); len(past) > 0 {
		for _, d := range past {
			t.daily += float64(d.visits) / float64(len(past))
		}
		t.history = s.covered(past[0].day, landing-1, t.daily)
	}
	if t.shortHistory() {
		t.horizon = landing // nothing later can alter that refusal
	}
	return t
}

func (t *trial) judge(ctx context.Context) (model.Judgement, error) {
	if h := t.ownHoldOut(); h != nil {
		return t.judgeByPlan(ctx, h)
	}
	return t.judgeAdmitted(ctx)
}

func (t *trial) judgeAdmitted(ctx context.Context) (model.Judgement, error) {
	if t.admit(); t.holdOut != nil {
		t.admitAsDrawn()
	}
	return t.decide(ctx)
}

// decide takes the shortest complete window that is precise enough.
func (t *trial) decide(ctx context.Context) (model.Judgement, error) {
	if r := t.immediateRefusal(); r != nil {
		return t.beforeWindow(model.CannotTell, r), nil
	}
	for i := 0; ; i++ {
		days := t.windows[i]
		completed, ok := t.completion(days)
		if !ok {
			return t.wait(days, completed), nil
		}
		if i == 0 {
			t.findControls()
		}
		w := window{trial: t, days: days, end: t.landing + model.Day(days)}
		stands, err := w.look(ctx)
		if err != nil {
			return model.Judgement{}, err
		}
		if stands {
			return w.judgement(completed), nil
		}
	}
}

// baselineKnown reports whether the source has got as far as the landing.
func (t *trial) baselineKnown() bool { return len(t.daysFrom(t.landing)) > 0 }

func (t *trial) shortHistory() bool { return t.baselineKnown() && t.history < minHistory }

// immediateRefusal returns the refusal, if there is one, that no wait can cure.
func (t *trial) immediateRefusal() *refusal {
	switch {
	case len(t.edited) == 0:
		return refuse(model.NoPages, "why.no_pages", nil)
	case t.shortHistory():
		return refuse(model.NoBaseline, "why.short_history", args{"days": dayCount(t.history), "needed": number(minHistory)})
	case !slices.ContainsFunc(t.edited, func(p editedPage) bool { return p.leftOut == nil }):
		return mainReason(t.edited, len(t.edited))
	}
	return nil
}

// due returns the first day on which a window after a landing can be complete.
func (s *Site) due(landing model.Day, days int) model.Day {
	return landing + model.Day(days+1+max(s.settings.Settle, 1))
}

// completion returns the first day on which a window was complete or, if it is
// not yet, the first on which it could be.
func (t *trial) completion(days int) (day model.Day, complete bool) {
	day, beyond := t.due(t.landing, days), t.daysFrom(t.landing+model.Day(days)+1)
	if len(beyond) == 0 {
		return day, false
	}
	day = max(day, beyond[0].day+1)
	return day, day <= t.today
}

// wait says what an incomplete window is waiting for, and promises nothing.
func (t *trial) wait(days int, due model.Day) model.Judgement {
	end := message.Date(t.landing + model.Day(days))
	var r *refusal
	switch {
	case due > t.today && days == t.windows[0]:
		r = refuse(model.WindowOpen, "why.collecting", args{"days": dayCount(days), "date": end})
	case due > t.today:
		r = refuse(model.WindowOpen, "why.collecting_longer", args{"days": dayCount(days), "date": end})
	case len(t.days) == 0:
		r = refuse(model.AwaitingTraffic, "why.no_traffic", args{"date": end})
	default:
		r = refuse(model.AwaitingTraffic, "why.traffic_ends", args{"end": message.Date(t.days[len(t.days)-1].day), "date": end})
	}
	j := t.beforeWindow(model.Waiting, r)
	j.Verdict.NextLook = max(due, t.today) // late traffic may come at any moment
	return j
}

// beforeWindow returns a judgement that holds nothing from after the landing.
func (t *trial) beforeWindow(outcome model.Outcome, r *refusal) model.Judgement {
	j := t.describe(t.edited, nil, t.landing-1)
	j.Verdict.Outcome, j.Verdict.Reason, j.Verdict.Explanation = outcome, r.reason, t.explain(r)
	return j
}
