package jobs

import (
	"time"

	"afterword/internal/model"
	"afterword/internal/site"
)

// Options bound a pass. `run`, `worker` and `backfill` differ only in these.
type Options struct {
	model.Days         // the landing days of the edits to judge
	AllCommits    bool // make edits of unlabelled changes, whatever the site says
	Remeasure     bool // judge even those that are final
	AcceptTraffic bool // believe the traffic even if it contradicts what is stored
	QueueHistory  bool // queue follow-ups for results that are history, too
	Deliver       bool
	DryRun        bool // store nothing
	List          bool // return Result.Edits
	Timeout       time.Duration
	Progress      func(judged, total int) // may be nil
}

func (o Options) forUpdate() site.Options {
	opts := site.Options{EditsFrom: o.Since, AcceptTraffic: o.AcceptTraffic}
	if o.AllCommits {
		opts.Unlabelled = &o.Days
	}
	return opts
}

// A Result is what a pass did for one site.
type Result struct {
	Site      string
	Zone      *time.Location
	Language  string
	FirstPass bool
	Stale     bool         // some edit's traffic is over a week overdue
	Counted   model.Days   // the first and last day of the traffic; zero if there is none
	Edits     []model.Edit // all within the bounds, if asked for
	Changed   []model.Edit // those that are new, or have a new verdict or reason
	News      []model.News // what there is to tell, whether or not it is for chat
	Queued    int          // follow-ups
	Sent      int
	Unsent    int
	Took      time.Duration
}
