package model

// A Judgement is a verdict with everything behind it.
type Judgement struct {
	Verdict   Verdict
	Evidence  Evidence
	Completed Day // the first day on which the verdict's window was complete; 0 if it has none
}

// Evidence is the raw counts behind a verdict, as an analytics dashboard shows them.
// It holds nothing from after the landing while the edit waits.
type Evidence struct {
	Landing     Day
	Pages       []PageEvidence
	MissingDays int // of the window, for which the source has nothing
	Controls    int // how many untouched pages counted
	Untouched   Comparison
	Weeks       []Week // ascending
}

// PageEvidence is one edited page over the days that count, From to Through less the landing day.
type PageEvidence struct {
	Page    string
	From    Day
	Through Day
	Comparison
	Weight   float64 // its share of the effect; set on a measurement
	Expected float64 // its rate in the window with no edit, in percent; likewise
	Observed float64 // its rate in the window, days weighted by precision; likewise
}

// A Comparison is counts on both sides of a landing.
type Comparison struct {
	Before Tally
	After  Tally
}

// A Week is seven days' counts on the edited and the untouched pages.
type Week struct {
	Start     Day
	Edited    Tally
	Untouched Tally
}

// A Tally is visits, and how many of them bounced.
type Tally struct {
	Visits  int
	Bounces int
}

// Add returns the sum of two tallies.
func (t Tally) Add(u Tally) Tally { return Tally{t.Visits + u.Visits, t.Bounces + u.Bounces} }

// Percent returns the share of visits that bounced, or 0 where there are none.
func (t Tally) Percent() float64 { return 100 * float64(t.Bounces) / float64(max(t.Visits, 1)) }
