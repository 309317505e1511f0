package wire

import (
	"time"

	"afterword/internal/model"
)

// A Detail is one edit or commit, with all that is behind its verdict.
type Detail struct {
	ListedEdit
	Stored      bool       `json:"stored"`
	Exploratory bool       `json:"exploratory"`
	Text        string     `json:"text,omitempty"`
	Evidence    Evidence   `json:"evidence"`
	FollowUps   []FollowUp `json:"follow_ups,omitempty"`
	OtherEdits  []string   `json:"other_edits,omitempty"`
}

// Evidence is the raw counts behind a verdict.
type Evidence struct {
	Landing     model.Day      `json:"landing,omitzero"`
	Pages       []PageEvidence `json:"pages,omitempty"`
	MissingDays int            `json:"missing_days,omitempty"`
	Controls    int            `json:"controls,omitempty"`
	Untouched   Comparison     `json:"untouched,omitzero"`
	Weeks       []Week         `json:"weeks,omitempty"`
}

// NewEvidence returns the public form of a verdict's counts.
func NewEvidence(e model.Evidence) Evidence {
	return Evidence{
		Landing: e.Landing, MissingDays: e.MissingDays, Controls: e.Controls, Untouched: newComparison(e.Untouched),
		Pages: List(e.Pages, func(p model.PageEvidence) PageEvidence {
			return PageEvidence{p.Page, p.From, p.Through, newComparison(p.Comparison), p.Weight, p.Expected, p.Observed}
		}),
		Weeks: List(e.Weeks, func(w model.Week) Week { return Week{w.Start, Tally(w.Edited), Tally(w.Untouched)} }),
	}
}

// PageEvidence is one edited page's counts.
type PageEvidence struct {
	Page    string    `json:"page"`
	From    model.Day `json:"from,omitzero"`
	Through model.Day `json:"through,omitzero"`
	Comparison
	Weight   float64 `json:"weight,omitempty"`
	Expected float64 `json:"expected,omitempty"`
	Observed float64 `json:"observed,omitempty"`
}

// A Comparison is counts on both sides of a landing.
type Comparison struct {
	Before Tally `json:"before"`
	After  Tally `json:"after"`
}

func newComparison(c model.Comparison) Comparison { return Comparison{Tally(c.Before), Tally(c.After)} }

// A Week is seven days' counts on the edited and the untouched pages.
type Week struct {
	Start     model.Day `json:"start"`
	Edited    Tally     `json:"edited"`
	Untouched Tally     `json:"untouched"`
}

// A Tally is visits, and how many of them bounced.
type Tally struct {
	Visits  int `json:"visits"`
	Bounces int `json:"bounces"`
}

// A Candidate is a commit that can be measured.
type Candidate struct {
	SHA     string    `json:"sha"`
	Subject string    `json:"subject"`
	Landed  time.Time `json:"landed"`
	Skill   string    `json:"skill,omitempty"`
	Edits   []string  `json:"edits,omitempty"`
	Pages   int       `json:"pages"`
}
