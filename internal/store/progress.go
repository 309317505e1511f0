package store

import (
	"context"
	"time"

	"afterword/internal/model"
	"afterword/internal/pages"
	"afterword/internal/traffic"
)

// Progress is what one pass leaves for the next, so that it need do only what is new.
type Progress struct {
	Origin     string // a fingerprint of the repository and branch
	Following  string // and of all else that turns commits into edits
	Settings   string // and of the settings that can make an edit measurable
	Code       string // and of the versions of the code that derived what is stored
	AllCommits bool   // the setting
	Agents     bool   // and that one

	Head     string
	Known    time.Time       // up to when the repository has shown what was published
	Removals []model.Removal // by force-pushes
	Oldest   time.Time       // when the first change arrived that an edit can be made of
	Lookups  Lookups

	Layout  pages.History
	Fit     pages.Fit
	Sources []Source // its traffic first
	Rules   Rules

	// HistoryEnds is the day of the first pass that had traffic. A window that was
	// complete by then is history, and is not posted.
	HistoryEnds model.Day
}

// Rules are the settings that verdicts depend on. They are stored so that a
// command with no config file judges as the pass did.
type Rules struct {
	DeployDelay time.Duration
	Settle      int
	MaxMargin   float64
	MinVisits   int
	Goals       map[string]model.Metric // by skill; that of "" is for all others
}

// GoalOf returns the metric that a skill's edits are judged by.
func (r Rules) GoalOf(skill string) model.Metric {
	if goal, ok := r.Goals[skill]; ok {
		return goal
	}
	return r.Goals[""]
}

// Progress returns what a site's last pass left for the next, which is blank before the first.
func (q Queries) Progress(ctx context.Context, site string) (Progress, error) {
	return one(ctx, q, decoded[progressRecord], `SELECT COALESCE((SELECT progress FROM sites WHERE name = $1), '{}')`, site)
}

// A progressRecord holds the layout, the fit and the traffic's state as their own packages
// write them. They are only derived, and are made again when those packages' versions change.
type progressRecord struct {
	header
	Origin      string          `json:"origin"`
	Following   string          `json:"following"`
	Settings    string          `json:"settings"`
	Code        string          `json:"code"`
	AllCommits  bool            `json:"all_commits,omitempty"`
	Agents      bool            `json:"agents,omitempty"`
	Lookups     lookupsRecord   `json:"lookups,omitzero"`
	Head        string          `json:"head"`
	Known       time.Time       `json:"known,omitzero"`
	Erased      []commitRecord  `json:"erased,omitempty"` // format 1's removals
	Removals    []removalRecord `json:"removals,omitempty"`
	Oldest      time.Time       `json:"oldest,omitzero"`
	Layout      pages.History   `json:"layout"`
	Fit         pages.Fit       `json:"fit"`
	Sources     []sourceRecord  `json:"sources,omitempty"`
	Traffic     traffic.State   `json:"traffic,omitzero"` // format 1's one source
	Counted     daysRecord      `json:"counted,omitzero"` // likewise
	Rules       rulesRecord     `json:"rules"`
	HistoryEnds model.Day       `json:"history_ends,omitzero"`
}

func newProgressRecord(p Progress) progressRecord {
	r, goals := p.Rules, map[string]metricRecord{}
	for skill, goal := range r.Goals {
		goals[skill] = metricRecord(goal)
	}
	return progressRecord{
		header: current, Origin: p.Origin, Following: p.Following, Settings: p.Settings, Code: p.Code, AllCommits: p.AllCommits,
		Agents: p.Agents, Lookups: lookupsRecord(p.Lookups),
		Head: p.Head, Known: p.Known, Removals: convert(p.Removals, newRemovalRecord), Oldest: p.Oldest,
		Layout: p.Layout, Fit: p.Fit, Sources: convert(p.Sources, newSourceRecord), HistoryEnds: p.HistoryEnds,
		Rules: rulesRecord{DeployDelay: r.DeployDelay, Settle: r.Settle, MaxMargin: r.MaxMargin, MinVisits: r.MinVisits, Goals: goals},
	}
}

func (p progressRecord) value() Progress {
	r, goals := p.Rules, map[string]model.Metric{"": model.Metric(p.Rules.Rate)}
	for skill, goal := range r.Goals {
		goals[skill] = model.Metric(goal)
	}
	if p.Traffic.Series != "" {
		p.Sources = []sourceRecord{{Key: "traffic", Metrics: []metricRecord{r.Rate}, Settle: r.Settle, State: p.Traffic, Counted: p.Counted}}
	}
	return Progress{
		Origin: p.Origin, Following: p.Following, Settings: p.Settings, Code: p.Code, AllCommits: p.AllCommits,
		Agents: p.Agents, Lookups: Lookups(p.Lookups),
		Head: p.Head, Known: p.Known, Removals: append(format1Removals(p.Erased), convert(p.Removals, removalRecord.value)...), Oldest: p.Oldest,
		Layout: p.Layout, Fit: p.Fit, Sources: convert(p.Sources, sourceRecord.value), HistoryEnds: p.HistoryEnds,
		Rules: Rules{r.DeployDelay, r.Settle, r.MaxMargin, r.MinVisits, goals},
	}
}

type rulesRecord struct {
	DeployDelay time.Duration           `json:"deploy_delay"`
	Settle      int                     `json:"settle"`
	MaxMargin   float64                 `json:"max_margin"`
	MinVisits   int                     `json:"min_visits"`
	Goals       map[string]metricRecord `json:"goals,omitempty"`
	Rate        metricRecord            `json:"rate,omitzero"` // format 1's one goal
}
