package judge

import (
	"context"
	"slices"
	"time"

	"afterword/internal/message"
	"afterword/internal/model"
	"afterword/stats"
)

// oldestTraffic is how many days before a landing the traffic may end, and still say what visits to expect.
const oldestTraffic = 56

// An Outlook is a site whose visits go on as they have, for asking about changes that have not landed.
// A forecast is the usual trial on that site, stopped where it would read the result. So it has the
// verdict's own model, floors and choice of window.
type Outlook struct {
	availability
	now     time.Time
	landing model.Day // of a change that reaches the branch now
	last    model.Day // of the real traffic
	stale   *refusal  // set if that is too old to go by
}

// Outlook looks ahead from now. The site must have no change from after then.
// The function says whether an edit still awaits its verdict.
func (s *Site) Outlook(now time.Time, measuring func(edit string) bool) *Outlook {
	o := &Outlook{now: now, landing: model.DayOf(now.Add(s.settings.DeployDelay), s.settings.Zone)}
	o.availability = availability{s, o.landing + 1, func(e *event) bool {
		return e.Change.Edit != "" && s.due(e.day, Lookahead) > o.landing && measuring(e.Change.Edit)
	}}
	if len(s.days) > 0 {
		o.last = s.days[len(s.days)-1].day
	}
	if since := o.landing - oldestTraffic; o.last < since {
		o.stale = refuse(model.AwaitingTraffic, "plan.no_traffic", args{"date": message.Date(since)})
	} else {
		o.Site = s.projected(o.landing)
	}
	return o
}

// projected returns a copy of the site in which the last recentDays of traffic repeat, until every window after a landing is complete.
func (s *Site) projected(landing model.Day) *Site {
	future, last := *s, s.days[len(s.days)-1].day
	from, through := landing-Lookback, landing+Lookahead+1
	totals := make([]stats.Count, len(s.days))
	for i, d := range s.days {
		totals[i] = stats.Count{Day: int32(d.day), Visits: int32(d.visits)}
	}
	future.days, future.matched = nil, repeated(s.matched, last, from, through)
	for _, c := range repeated(totals, last, from, through+recentDays) { // a quiet site has no visit on some days
		future.days = append(future.days, dayTotal{model.Day(c.Day), int(c.Visits)})
	}
	future.published = new(rankingCache)
	future.today = s.due(landing, Lookahead) + recentDays
	future.pages = make([]*page, len(s.pages))
	for i, p := range s.pages {
		longer := *p
		longer.counts, longer.atOldURLs = repeated(p.counts, last, from, through), repeated(p.atOldURLs, last, from, through)
		future.pages[i] = &longer
	}
	future.indexPages()
	future.findHoldOuts()
	return &future
}

// repeated returns counts that end on a last day as from..through, with their last weeks over and over after it.
func repeated(counts []stats.Count, last, from, through model.Day) []stats.Count {
	if len(counts) == 0 {
		return nil
	}
	period := min(max((int32(last)-counts[0].Day+1)/7*7, 7), recentDays) // a young page has had fewer weeks
	known, recent := stats.Between(counts, int32(from), int32(last)), stats.Between(counts, int32(last)-period+1, int32(last))
	longer := slices.Grow(slices.Clip(known), len(recent)*(int(through-max(last, from))/int(period)+2))
	for shift := period * max(int32(from-last)/period, 1); shift < int32(through-last)+period; shift += period {
		for _, c := range stats.Between(recent, int32(from)-shift, int32(through)-shift) {
			c.Day += shift
			longer = append(longer, c)
		}
	}
	return longer
}

// newTrial starts the forecast of a change to some pages.
func (o *Outlook) newTrial(touched []*page) *trial {
	t := o.Site.newTrial(o.landing, 0)
	t.touched, t.expected = touched, &stats.Result{}
	return t
}

// forecast runs such a trial.
func (o *Outlook) forecast(ctx context.Context, t *trial) (model.Forecast, error) {
	if r := o.stale; r != nil {
		return model.Forecast{Metric: o.settings.Metric, Reason: r.reason, Explanation: o.explain(r), TrafficThrough: o.last}, nil
	}
	j, err := t.judge(ctx)
	v, m := j.Verdict, o.settings.Metric
	f := model.Forecast{
		Metric: m, Measurable: v.Outcome.Measured(), WindowDays: v.WindowDays, Reason: v.Reason, Explanation: v.Explanation,
		LeftOut: v.LeftOut, TrafficThrough: o.last, Design: v.Design,
	}
	if f.WindowDays > 0 {
		f.VerdictOn = o.due(o.landing, f.WindowDays)
	}
	if e := t.expected.Estimate; e.Error > 0 {
		_, low, high := conclude(e, stats.Alpha, m)
		f.Margin, f.SmallestEffect = (high-low)/2, inUnit(m, fourInFive*e.Margin(stats.Alpha))
	}
	return f, err
}

// expect ends a forecast's look at a window, with no effect and the planned error.
func (w *window) expect() {
	w.result = stats.Result{Estimate: w.analysis.Planned, Scale: w.analysis.Scale, Pages: make([]stats.PageResult, len(w.studied))}
	*w.expected = w.result
}
