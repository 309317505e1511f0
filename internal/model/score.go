package model

// A Score is one skill's line of the scorecard.
type Score struct {
	Skill       string
	Site        string // empty where several sites are pooled
	DisplayName string
	Description string
	Audit       bool
	Metric      Metric

	Outcome     Outcome
	Reason      Reason
	Explanation string
	Pooled      int
	Visits      int // in the windows of the pooled edits
	*PooledEffect
	Negligible float64    // as for a Verdict
	Others     *Yardstick // nil if other people changed nothing, and in a follow-up

	Edits     OutcomeCounts
	Proposals ProposalCounts
}

// Found reports whether the skill was found better or worse.
func (s Score) Found() bool { return s.Outcome == Improved || s.Outcome == Worsened }

// Inconclusive reports whether the skill's range holds both nothing and an effect worth having.
func (s Score) Inconclusive() bool { return s.Outcome == NoChange && s.holdsAnEffect(s.Negligible) }

// A Yardstick is what other people's material changes did, on the sites where a skill has worked.
type Yardstick struct {
	Outcome Outcome
	Edits   int // their changes of one day count as one
	*PooledEffect
	Negligible float64 // as for a Verdict
}

// WidestYardstick returns the one of the scores' yardsticks that rests on most edits, if they have any.
func WidestYardstick(scores []Score) (widest *Yardstick) {
	for _, s := range scores {
		if s.Others != nil && (widest == nil || s.Others.Edits > widest.Edits) {
			widest = s.Others
		}
	}
	return widest
}

func (p *PooledEffect) holdsAnEffect(negligible float64) bool {
	return p != nil && holdsAnEffect(p.Low, p.High, negligible)
}

// Inconclusive is as for a Score.
func (y Yardstick) Inconclusive() bool { return y.Outcome == NoChange && y.holdsAnEffect(y.Negligible) }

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

	// These are among the above.
	PossiblyImproved int
	PossiblyWorsened int
	Inconclusive     int
}

// Add counts one more edit.
func (c *OutcomeCounts) Add(v Verdict) {
	switch {
	case v.Possible() && v.Outcome == Improved:
		c.PossiblyImproved++
	case v.Possible():
		c.PossiblyWorsened++
	case v.Inconclusive():
		c.Inconclusive++
	}
	switch v.Outcome {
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

// Wins returns how many edits improved their pages, and not just possibly.
func (c OutcomeCounts) Wins() int { return c.Improved - c.PossiblyImproved }

// Regressions is like Wins.
func (c OutcomeCounts) Regressions() int { return c.Worsened - c.PossiblyWorsened }

// ProposalCounts says what became of a skill's proposals. Those reverted are among those landed.
type ProposalCounts struct {
	Open     int
	Landed   int
	Reverted int
	Expired  int
}
