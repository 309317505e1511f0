// Package wire is afterword's public JSON: what the command line, the API, the MCP tools
// and the generic webhook write. Users' programs read it, so a field may be added,
// but never renamed or removed. It is apart from package model so that a change there
// cannot alter it by accident.
//
// Where a type here has just the fields of the model's, it is made by conversion,
// so the compiler points out a field that one of them lacks.
package wire

import (
	"time"

	"afterword/internal/model"
)

// An Edit is an edit with its verdict.
type Edit struct {
	ID          string            `json:"id"`
	Site        string            `json:"site"`
	Skill       string            `json:"skill"`
	Commits     []string          `json:"commits"`
	Landed      time.Time         `json:"landed"`
	Subject     string            `json:"subject,omitempty"`
	Subjects    []string          `json:"subjects,omitempty"`
	PullRequest int               `json:"pull_request,omitempty"`
	Proposal    string            `json:"proposal,omitempty"`
	Attribution model.Attribution `json:"attribution,omitempty"`
	Thread      string            `json:"thread,omitempty"`
	Reverted    bool              `json:"reverted,omitempty"`
	Undone      Undone            `json:"undone,omitzero"`
	Audit       bool              `json:"audit,omitempty"`
	Verdict
}

// Undone says in how many of an edit's files its change was later reverted.
type Undone struct {
	Files int `json:"files"`
	Of    int `json:"of"`
}

// NewEdit returns an edit's public form.
func NewEdit(e model.Edit) Edit {
	return Edit{
		ID: e.ID, Site: e.Site, Skill: e.Skill, Commits: e.Commits, Landed: e.Landed, Subject: e.Subject, Subjects: e.Subjects,
		PullRequest: e.PullRequest, Proposal: e.Proposal, Attribution: e.Attribution, Thread: e.Thread, Reverted: e.Reverted, Audit: e.Audit,
		Undone: Undone(e.Undone), Verdict: NewVerdict(e.Verdict),
	}
}

// A ListedEdit is an edit with what the catalog says of its skill, and where it can be seen.
type ListedEdit struct {
	Edit
	DisplayName string `json:"skill_display_name,omitempty"`
	Description string `json:"skill_description,omitempty"`
	SiteURL     string `json:"site_url,omitempty"`
	ReportURL   string `json:"report_url,omitempty"`
}

// A Verdict is what is known of an edit's effect.
type Verdict struct {
	Pages        []string      `json:"pages,omitzero"` // absent from each of Others
	Outcome      model.Outcome `json:"verdict"`
	Reason       model.Reason  `json:"reason,omitempty"`
	Explanation  string        `json:"explanation,omitempty"`
	NextLook     model.Day     `json:"next_look,omitzero"`
	WindowDays   int           `json:"window_days,omitempty"`
	Visits       int           `json:"visits"`
	VisitsBefore int           `json:"visits_before"`
	*Measurement
	Inconclusive bool `json:"inconclusive,omitempty"`
	Design

	ChangeKind      model.ChangeKind `json:"change_kind,omitempty"`
	NextPages       []string         `json:"next_pages,omitempty"`
	LeftOut         []LeftOut        `json:"left_out,omitempty"`
	MeasuredCommits []string         `json:"measured_commits,omitempty"`
	Metric
	Method int `json:"method,omitempty"`

	Others    []Verdict `json:"other_metrics,omitempty"`
	StandsOut bool      `json:"stands_out,omitempty"`
}

// NewVerdict returns a verdict's public form.
func NewVerdict(v model.Verdict) Verdict {
	return Verdict{
		Pages: v.Pages, Outcome: v.Outcome, Reason: v.Reason, Explanation: v.Explanation, NextLook: v.NextLook,
		WindowDays: v.WindowDays, Visits: v.Visits, VisitsBefore: v.VisitsBefore, Measurement: (*Measurement)(v.Measurement),
		Inconclusive: v.Inconclusive(), ChangeKind: v.ChangeKind, NextPages: v.NextPages, MeasuredCommits: v.MeasuredCommits, Metric: NewMetric(v.Metric), Method: v.Method,
		Others: List(v.Others, NewVerdict), StandsOut: v.StandsOut, Design: Design(v.Design),
		LeftOut: List(v.LeftOut, func(l model.LeftOut) LeftOut { return LeftOut(l) }),
	}
}

// A Measurement is the figures of a verdict that has them.
type Measurement struct {
	EditedChange float64 `json:"edited_change"`
	SiteChange   float64 `json:"site_change"`
	Effect       float64 `json:"effect"`
	Low          float64 `json:"low"`
	High         float64 `json:"high"`
	P            float64 `json:"p"`
	VisitsChange float64 `json:"visits_change"`
	Confidence   float64 `json:"confidence,omitempty"`
}

// A LeftOut is an edited page that could not be used.
type LeftOut struct {
	Page        string       `json:"page"`
	Reason      model.Reason `json:"reason"`
	Explanation string       `json:"explanation"`
}

// A Metric says what a verdict or a score judges.
type Metric struct {
	Name string `json:"metric"`
	Unit string `json:"unit"` // of the effect: points or percent
	Rate Rate   `json:"rate,omitzero"`
	Of   string `json:"of,omitempty"` // what it is counted in, such as votes, if it has a source of its own
}

// NewMetric returns a metric's public form.
func NewMetric(m model.Metric) Metric {
	public := Metric{Name: m.String(), Unit: m.Unit(), Of: m.Of}
	if !m.Count {
		public.Rate = Rate{m.Name, m.HigherIsBetter}
	}
	return public
}

// Model returns enough of the metric to put it into words. The good direction of a user's own count is not public.
func (m Metric) Model() model.Metric {
	for _, known := range model.KnownMetrics() {
		if NewMetric(known) == m {
			return known
		}
	}
	return model.Metric{Name: m.Name, HigherIsBetter: m.Rate.HigherIsBetter, Count: m.Unit == model.Visits.Unit(), Of: m.Of}
}

// A Rate names what is judged, where that is a rate other than bounce rate.
type Rate struct {
	Name           string `json:"name,omitempty"`
	HigherIsBetter bool   `json:"higher_is_better,omitempty"`
}

// List returns the public form of each item. It is never nil, so an empty list is [] and not null.
func List[T, W any](items []T, public func(T) W) []W {
	list := make([]W, len(items))
	for i, item := range items {
		list[i] = public(item)
	}
	return list
}
