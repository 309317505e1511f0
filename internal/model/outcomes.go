package model

import "strings"

// Outcomes are all of the outcomes.
var Outcomes = []Outcome{Improved, Worsened, NoChange, CannotTell, Waiting}

// SplitOutcomes reads a list with commas between its items. It does not check them.
func SplitOutcomes(list string) (outcomes []Outcome) {
	for item := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' || r == ' ' }) {
		outcomes = append(outcomes, Outcome(item))
	}
	return outcomes
}
