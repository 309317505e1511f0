package model

import (
	"cmp"
	"slices"
)

// An Outcome is the one-word form of a verdict.
type Outcome string

// The outcomes. The first three are successful measurements.
const (
	Improved   Outcome = "improved"
	Worsened   Outcome = "worsened"
	NoChange   Outcome = "no_change"
	CannotTell Outcome = "cannot_tell"
	Waiting    Outcome = "waiting"
)

// Measured reports whether the measurement succeeded, which makes it final.
func (o Outcome) Measured() bool { return o == Improved || o == Worsened || o == NoChange }

// A Reason says why an edit, or one of its pages, has no measurement.
type Reason string

// The reasons for CannotTell, then those for Waiting.
const (
	TooFewVisits    Reason = "too_few_visits"
	TooNoisy        Reason = "too_noisy"
	NoBaseline      Reason = "no_baseline"
	NoControl       Reason = "no_control"
	ChangedAgain    Reason = "changed_again"
	Reverted        Reason = "reverted"
	NoPages         Reason = "no_pages"
	TrackingChanged Reason = "tracking_changed"
	AudienceChanged Reason = "audience_changed"
	AlreadyMoving   Reason = "already_moving"
	TouchUp         Reason = "touch_up"      // of one page
	NotPlanned      Reason = "not_planned"   // likewise
	TooFewEdits     Reason = "too_few_edits" // of a skill's score

	WindowOpen      Reason = "window_open"
	AwaitingTraffic Reason = "awaiting_traffic"
	NotJudged       Reason = "not_judged" // no pass has got to it, as after a backfill of other days
)

// A ChangeKind says what an edit changed on its pages.
type ChangeKind string

// The kinds of change. A mix of kinds is KindContent.
const (
	KindTitle       ChangeKind = "title"
	KindDescription ChangeKind = "description"
	KindContent     ChangeKind = "content"
)

// A Verdict is what users are told about an edit.
type Verdict struct {
	Pages        []string // all that the edit touched, those left out among them
	Outcome      Outcome
	Reason       Reason
	Explanation  string // of Reason: what was missing, and by how much
	NextLook     Day    // when a waiting edit is looked at again
	WindowDays   int
	Visits       int // to the measured pages, in the window
	VisitsBefore int
	*Measurement // nil unless Outcome.Measured
	// Negligible is the size, in the metric's unit, under which a whole range counts as "nothing happened". 0 is NegligiblePoints.
	Negligible float64

	Design
	ChangeKind ChangeKind
	NextPages  []string
	LeftOut    []LeftOut
	// MeasuredCommits are those of the edit's commits that touched a measured page. Nil means all.
	MeasuredCommits []string
	Metric          Metric
	Method          int    // the version of the method that judged it
	Digest          string // of the counts that it rests on, if it has a window

	Others    []Verdict // by the site's other metrics, over the same window; without their pages
	StandsOut bool      // set on one of those whose effect is beyond chance, allowing for their number
}

// A Measurement is in percentage points, negative where the rate fell.
// EditedChange - SiteChange = Effect, and Low to High is its 95% range.
// For a count they are in percent, and it is the ratio of the two changes that makes the effect.
type Measurement struct {
	EditedChange float64
	SiteChange   float64
	Effect       float64
	Low          float64
	High         float64
	P            float64
	VisitsChange float64 // the edited pages' traffic against the controls', in percent
	// Confidence is the chance, 0 to 1, that the edit truly moved its pages that way. It is 0 on
	// a NoChange, and on a verdict of method 1.
	Confidence float64
}

// A LeftOut is an edited page that the measurement could not use.
type LeftOut struct {
	Page        string
	Reason      Reason
	Explanation string
}

const (
	// NegligiblePoints is Verdict.Negligible for bounce rate.
	NegligiblePoints = 5
	// heavyLoss is the fall in visits, in percent, that outweighs a better rate.
	heavyLoss = 25
	// sure is the Confidence from which a win or a regression is announced.
	sure = 0.8
)

// Possible reports whether a win or a regression is too likely to be chance to be announced alone.
func (v Verdict) Possible() bool {
	return v.Measurement != nil && 0 < v.Confidence && v.Confidence < sure
}

// Inconclusive reports whether the range holds both nothing and an effect worth having.
func (v Verdict) Inconclusive() bool {
	return v.Outcome == NoChange && holdsAnEffect(v.Low, v.High, v.Negligible)
}

func holdsAnEffect(low, high, negligible float64) bool {
	return max(-low, high) > cmp.Or(negligible, NegligiblePoints)
}

// Informative reports whether the verdict told us something, and so is worth a follow-up.
func (v Verdict) Informative() bool {
	return v.Outcome.Measured() && !v.Possible() && !v.Inconclusive()
}

// CountedPages returns the pages that the verdict rests on: all but those left out.
func (v Verdict) CountedPages() []string {
	left := make(map[string]bool, len(v.LeftOut))
	for _, page := range v.LeftOut {
		left[page.Page] = true
	}
	return slices.DeleteFunc(slices.Clone(v.Pages), func(page string) bool { return left[page] })
}

// AfterPass returns the verdict as a pass on a day leaves it without judging it again:
// every pass looks for traffic that is overdue.
func (v Verdict) AfterPass(day Day) Verdict {
	if v.Reason == AwaitingTraffic {
		v.NextLook = max(v.NextLook, day)
	}
	return v
}

// LostVisits reports whether the pages lost so many visits that nothing should be recommended.
func (m Measurement) LostVisits() bool { return m.VisitsChange <= -heavyLoss }

// Harmed reports whether one of the other metrics got worse, beyond chance.
func (v Verdict) Harmed() bool {
	return slices.ContainsFunc(v.Others, func(o Verdict) bool { return o.StandsOut && o.Outcome == Worsened })
}
