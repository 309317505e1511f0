package model

import "time"

// HoldOutLife is how long a hold-out waits for its edit to land.
const HoldOutLife = 28 * 24 * time.Hour

// A HoldOut is a randomised test by pages: of each pair of like pages, one was drawn
// for a skill to edit, and the other is left alone to compare it with.
type HoldOut struct {
	ID      string
	Site    string
	Skill   string
	Created time.Time
	Expires time.Time // an edit that lands from then on is none of its business
	Seed    uint64    // of the draw
	Pairs   []Pair
}

// A Pair is two like pages, by their URLs on the day of the draw.
type Pair struct {
	Edit, HeldOut string
}

// Awaits reports whether an edit that lands at a time may be the hold-out's.
func (h HoldOut) Awaits(t time.Time) bool { return !t.Before(h.Created) && t.Before(h.Expires) }

// A Design says how a verdict's comparison came about. It is zero for an edit that had no hold-out.
type Design struct {
	Plan       string // the ID of its HoldOut
	Randomised bool   // it is judged against the held-out pages
	Deviation  string // if not, how the plan was not followed
}

// A Forecast is what the verdict on a change would be worth if it landed now, and visits went on as they have.
type Forecast struct {
	Metric     Metric
	Measurable bool
	// Margin is half the verdict's range, and SmallestEffect what it would find four times in five.
	// Both are in the metric's unit, and 0 if the pages allow no estimate at all.
	Margin, SmallestEffect float64
	WindowDays             int
	VerdictOn              Day
	Reason                 Reason // why it is not measurable
	Explanation            string
	LeftOut                []LeftOut
	TrafficThrough         Day // the last day of the traffic that it rests on
	Design
}

// A Plan says which pages a skill should edit next.
type Plan struct {
	Site, Skill string
	Edit        []Candidate
	HeldOut     []Candidate // each is the pair of the one of Edit in its place
	Skipped     []Skipped
	Effect      float64 // to be shown, in the metric's unit
	Forecast
	HoldOut *HoldOut // nil unless pages are held out
	Repeat  bool     // the hold-out was drawn earlier, and still awaits its edit
}

// Enough reports whether the plan's pages would show its effect four times in five.
func (p Plan) Enough() bool { return p.Measurable && p.SmallestEffect <= p.Effect }

// A Candidate is a page that a skill could edit, with its recent counts.
type Candidate struct {
	Page string
	Tally
}

// A Skipped is a page that was asked for, and cannot be part of a plan.
type Skipped struct {
	Page, Why string
}

// A Preview is what would follow if a change landed now.
type Preview struct {
	Site, Skill string
	Pages       []string
	Forecast
	Disturbs []string // the IDs of the edits whose measurement it would blur
	HeldOut  []string // those of Pages that a plan holds out
}
