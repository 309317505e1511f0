package wire

import "afterword/internal/model"

// A Score is one skill's line of the scorecard.
type Score struct {
	Skill       string `json:"skill"`
	Site        string `json:"site,omitempty"`
	DisplayName string `json:"display_name,omitempty"`
	Description string `json:"description,omitempty"`
	Audit       bool   `json:"audit,omitempty"`
	Metric

	Outcome     model.Outcome `json:"verdict"`
	Reason      model.Reason  `json:"reason,omitempty"`
	Explanation string        `json:"explanation,omitempty"`
	Pooled      int           `json:"pooled_edits"`
	Visits      int           `json:"visits"`
	*PooledEffect
	Inconclusive bool       `json:"inconclusive,omitempty"`
	Others       *Yardstick `json:"others,omitempty"`

	Edits     OutcomeCounts  `json:"edits"`
	Proposals ProposalCounts `json:"proposals"`
}

// NewScore returns a score's public form.
func NewScore(s model.Score) Score {
	return Score{
		Skill: s.Skill, Site: s.Site, DisplayName: s.DisplayName, Description: s.Description, Audit: s.Audit, Metric: NewMetric(s.Metric),
		Outcome: s.Outcome, Reason: s.Reason, Explanation: s.Explanation, Pooled: s.Pooled, Visits: s.Visits,
		PooledEffect: (*PooledEffect)(s.PooledEffect), Edits: OutcomeCounts(s.Edits), Proposals: ProposalCounts(s.Proposals),
		Inconclusive: s.Inconclusive(), Others: newYardstick(s.Others),
	}
}

// A Yardstick is what other people's material changes did. It goes with each skill, so that every line of the scorecard is a skill's.
type Yardstick struct {
	Outcome model.Outcome `json:"verdict"`
	Edits   int           `json:"pooled_edits"`
	*PooledEffect
	Inconclusive bool `json:"inconclusive,omitempty"`
}

func newYardstick(y *model.Yardstick) *Yardstick {
	if y == nil {
		return nil
	}
	return &Yardstick{y.Outcome, y.Edits, (*PooledEffect)(y.PooledEffect), y.Inconclusive()}
}

// A PooledEffect is a skill's average effect and its range.
type PooledEffect struct {
	Effect float64 `json:"effect"`
	Low    float64 `json:"low"`
	High   float64 `json:"high"`
	P      float64 `json:"p"`
	Level  float64 `json:"level"`
}

// OutcomeCounts says how many edits have each verdict.
type OutcomeCounts struct {
	Improved   int `json:"improved"`
	Worsened   int `json:"worsened"`
	NoChange   int `json:"no_change"`
	CannotTell int `json:"cannot_tell"`
	Waiting    int `json:"waiting"`

	PossiblyImproved int `json:"possibly_improved,omitempty"`
	PossiblyWorsened int `json:"possibly_worsened,omitempty"`
	Inconclusive     int `json:"inconclusive,omitempty"`
}

// ProposalCounts says what became of a skill's proposals.
type ProposalCounts struct {
	Open     int `json:"open"`
	Landed   int `json:"landed"`
	Reverted int `json:"reverted"`
	Expired  int `json:"expired"`
}
