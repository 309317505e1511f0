package model

import "fmt"

// Estimates are what one site shows of its skills. A pass stores them, and the scorecard combines the sites'.
type Estimates struct {
	Basis  string // names the verdicts that they were made from; empty if none have been made
	Since  Day    // when they were first made
	Skills []SkillEstimate
}

// A SkillEstimate is the mean step of a skill's material edits on one site, in
// percentage points or, for a count, hundredths of its logarithm. It is never shown on its own.
type SkillEstimate struct {
	Skill            string // empty for other people's changes
	Metric           Metric
	Series           string // the traffic that it rests on
	Edits            int
	Visits           int // in those edits' windows
	Effect, Variance float64
	Scale            float64 // of the limits at its pages' level, as a multiple of bounce rate's
	Last             string  // the ID of the edit whose window ended last

	Look  int    // 0 for all the edits so far, or else how many the fixed look is of
	Basis string // names a look's edits and their verdicts
}

// Basis names an edit with what its verdict rests on, so it differs once the edit is judged otherwise.
func (e Edit) Basis() string {
	return fmt.Sprintln(e.ID, e.Skill, e.Landed.Unix(), e.Outcome, e.Reason, e.WindowDays, e.Measurement, e.Metric, e.Digest)
}
