package jobs

import (
	"context"
	"time"
)

// Health says whether a worker's passes are succeeding. Silence in chat cannot tell that.
type Health struct {
	Healthy     bool      `json:"healthy"`
	Problem     string    `json:"problem,omitempty"`
	LastSuccess time.Time `json:"last_success,omitzero"` // of a pass over any site, by any worker
	NextRound   time.Time `json:"next_round"`
	Sites       int       `json:"sites"`
	Failing     []string  `json:"failing,omitempty"` // the sites that failed here, and have passed nowhere since
	Stale       []string  `json:"stale,omitempty"`   // those where an edit's traffic is over a week overdue
	QueryFailed bool      `json:"sites_query_failing,omitempty"`
}

// Health reports on the worker. A dead site is named, but while others pass the worker is healthy.
func (w *Worker) Health(ctx context.Context) Health {
	list := w.roster.current()
	h := Health{NextRound: w.NextRound(), Sites: len(list.sites), QueryFailed: list.stale}
	succeeded, err := w.runner.DB.Successes(ctx)
	if err != nil {
		h.Problem = "the database does not answer"
		return h
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, site := range list.sites {
		last := succeeded[site.Name]
		if last.After(h.LastSuccess) {
			h.LastSuccess = last
		}
		// Another worker's later success overrules what this one saw. A success is dated by its start, in whole
		// seconds, and may have started before a pass here found out that it had lost its lock.
		here := w.lastPasses[site.Name]
		if here.failed && last.Unix() <= here.began.Unix() {
			h.Failing = append(h.Failing, site.Name)
		}
		if here.stale && last.Unix() <= here.ended.Unix() {
			h.Stale = append(h.Stale, site.Name)
		}
	}
	h.Problem = w.problem(h, list)
	h.Healthy = h.Problem == ""
	return h
}

func (w *Worker) problem(h Health, list listing) string {
	since := w.started
	if h.LastSuccess.After(since) {
		since = h.LastSuccess
	}
	switch {
	case h.Sites == 0 && !list.whole:
		return "the sites have not been listed"
	case h.Sites == 0:
		return ""
	case len(h.Failing) == h.Sites:
		return "the last pass over every site failed"
	case w.runner.Clock().After(w.schedule.Next(since.Local()).Add(w.config.SiteTimeout + postGrace)):
		return "no pass has succeeded since the last one was due"
	}
	return ""
}
