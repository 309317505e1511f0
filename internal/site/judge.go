package site

import (
	"context"
	"sync"
	"time"

	"afterword/internal/judge"
	"afterword/internal/model"
	"afterword/internal/store"
)

// A Judge gives verdicts by any of a site's metrics. It arranges each one's counts
// when they are first needed, and is safe for concurrent use.
type Judge struct {
	site     *Site
	byMetric map[model.Metric]func() *judge.Site
}

// Judge returns the site, ready to have edits judged.
func (s *Site) Judge() *Judge {
	j := &Judge{s, map[model.Metric]func() *judge.Site{}}
	type series struct {
		source string
		parts  bool
	}
	arranged := map[series]func() *judge.Site{} // a rate and the count of its whole, such as visits, share one
	for _, m := range s.Progress.Metrics() {
		key := series{s.Progress.SourceOf(m).Key, m.CountsParts()}
		if arranged[key] == nil {
			arranged[key] = sync.OnceValue(func() *judge.Site { return s.arrange(m) })
		}
		j.byMetric[m] = sync.OnceValue(func() *judge.Site { return arranged[key]().For(m) })
	}
	return j
}

func (s *Site) arrange(m model.Metric) *judge.Site {
	source, r := s.Progress.SourceOf(m), s.Progress.Rules
	zone, traffic := s.zoneOf(source), s.Series[source.Key].Traffic.Before(s.horizon()).Of(m)
	if s.Outage(m) != nil {
		traffic = model.Traffic{}
	}
	return judge.New(s.Pages, traffic, judge.Settings{
		Zone: zone, Prefix: s.Progress.Fit.Prefix, FormerPrefixes: s.Progress.Fit.Former, DeployDelay: r.DeployDelay,
		Settle: source.Settle, MaxMargin: r.MaxMargin, MinVisits: r.MinVisits, Metric: m, HoldOuts: s.HoldOuts, Language: s.Language,
	}, model.DayOf(s.Now, zone))
}

// By returns the site arranged for one metric. One that the site does not have is arranged with no counts.
func (j *Judge) By(m model.Metric) *judge.Site {
	if arranged, ok := j.byMetric[m]; ok {
		return arranged()
	}
	return j.site.arrange(m)
}

// Edit judges an edit by a goal, and by the other metrics. A window of 0 is the usual rule.
func (j *Judge) Edit(ctx context.Context, goal model.Metric, e model.Edit, window int) (model.Judgement, error) {
	return j.byAll(goal, window, j.overEdit(ctx, e))
}

// Due judges as much of a stored edit as is due.
func (j *Judge) Due(ctx context.Context, e store.Edit) (model.Judgement, error) {
	if !e.GuardsOnly {
		return j.Edit(ctx, j.site.Goal(e.Edit), e.Edit, 0)
	}
	err := judge.AddOthers(&e.Verdict, j.site.Progress.Metrics(), j.overEdit(ctx, e.Edit))
	return model.Judgement{Verdict: e.Verdict, Completed: e.Completed}, err
}

// Commit is Edit for all that a first-parent commit changed.
func (j *Judge) Commit(ctx context.Context, goal model.Metric, hash string, landed time.Time, window int) (model.Judgement, error) {
	return j.byAll(goal, window, func(m model.Metric, days int) (model.Judgement, error) {
		return j.By(m).Commit(ctx, hash, landed, days)
	})
}

type judgeFunc = func(m model.Metric, days int) (model.Judgement, error)

func (j *Judge) overEdit(ctx context.Context, e model.Edit) judgeFunc {
	return func(m model.Metric, days int) (model.Judgement, error) { return j.By(m).EditOver(ctx, e, days) }
}

func (j *Judge) byAll(goal model.Metric, window int, over judgeFunc) (model.Judgement, error) {
	judgement, err := over(goal, window)
	if err == nil {
		err = judge.AddOthers(&judgement.Verdict, j.site.Progress.Metrics(), over)
	}
	return judgement, err
}
