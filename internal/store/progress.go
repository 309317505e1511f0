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
	Traffic traffic.State
	Counted model.Days // the first and last day of the series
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
	Metric      model.Metric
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
	Traffic     traffic.State   `json:"traffic"`
	Counted     daysRecord      `json:"counted,omitzero"`
	Rules       rulesRecord     `json:"rules"`
	HistoryEnds model.Day       `json:"history_ends,omitzero"`
}

func newProgressRecord(p Progress) progressRecord {
	r := p.Rules
	return progressRecord{
		header: current, Origin: p.Origin, Following: p.Following, Settings: p.Settings, Code: p.Code, AllCommits: p.AllCommits,
		Agents: p.Agents, Lookups: lookupsRecord(p.Lookups),
		Head: p.Head, Known: p.Known, Removals: convert(p.Removals, newRemovalRecord), Oldest: p.Oldest,
		Layout: p.Layout, Fit: p.Fit, Traffic: p.Traffic, Counted: daysRecord(p.Counted), HistoryEnds: p.HistoryEnds,
		Rules: rulesRecord{r.DeployDelay, r.Settle, r.MaxMargin, r.MinVisits, metricRecord(r.Metric)},
	}
}

func (p progressRecord) value() Progress {
	r := p.Rules
	return Progress{
		Origin: p.Origin, Following: p.Following, Settings: p.Settings, Code: p.Code, AllCommits: p.AllCommits,
		Agents: p.Agents, Lookups: Lookups(p.Lookups),
		Head: p.Head, Known: p.Known, Removals: append(format1Removals(p.Erased), convert(p.Removals, removalRecord.value)...), Oldest: p.Oldest,
		Layout: p.Layout, Fit: p.Fit, Traffic: p.Traffic, Counted: model.Days(p.Counted), HistoryEnds: p.HistoryEnds,
		Rules: Rules{r.DeployDelay, r.Settle, r.MaxMargin, r.MinVisits, model.Metric(r.Metric)},
	}
}

type daysRecord struct {
	Since model.Day `json:"since"`
	Until model.Day `json:"until"`
}

type rulesRecord struct {
	DeployDelay time.Duration `json:"deploy_delay"`
	Settle      int           `json:"settle"`
	MaxMargin   float64       `json:"max_margin"`
	MinVisits   int           `json:"min_visits"`
	Metric      metricRecord  `json:"rate"`
}
