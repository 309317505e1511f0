package model

// A Trial is an edit as the scorecard sees it.
type Trial struct {
	Edit     Edit
	Estimate *Estimate // nil if the edit waits, or was refused for more than being thin
}

// A Score is one skill's line of the scorecard.
type Score struct {
	Skill       string
	Site        string // empty where several sites are pooled
	DisplayName string
	Description string
	Audit       bool
	Rate        Rate

	Outcome     Outcome
	Reason      Reason
	Explanation string
	Pooled      int
	Visits      int // in the windows of the pooled edits
	*PooledEffect

	Edits     OutcomeCounts
	Proposals ProposalCounts
}

// Informative reports whether the pooled verdict told us something, by the same rule as an edit's.
func (s Score) Informative() bool {
	return s.PooledEffect != nil && Verdict{Outcome: s.Outcome, Measurement: &Measurement{Low: s.Low, High: s.High}}.Informative()
}

// A PooledEffect is a skill's average effect and its range, in percentage points.
type PooledEffect struct {
	Effect float64
	Low    float64
	High   float64
	P      float64
	Level  float64 // the range's confidence, in percent
}

// OutcomeCounts says how many edits have each verdict.
type OutcomeCounts struct {
	Improved   int
	Worsened   int
	NoChange   int
	CannotTell int
	Waiting    int
}

// Add counts one more edit.
func (c *OutcomeCounts) Add(o Outcome) {
	switch o {
	case Improved:
		c.Improved++
	case Worsened:
		c.Worsened++
	case NoChange:
		c.NoChange++
	case CannotTell:
		c.CannotTell++
	case Waiting:
		c.Waiting++
	}
}

// ProposalCounts says what became of a skill's proposals. Those reverted are among those landed.
type ProposalCounts struct {
	Open     int
	Landed   int
	Reverted int
	Expired  int
}
