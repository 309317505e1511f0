// Package stats estimates what edits did to their pages' rate or count, and how far
// those estimates can be trusted. One model serves a single edit (Analyze) and
// all the edits of an author (Score):
//
//	log-odds(page, week) = level(page) + drift(page, week) + site(week)
//	                       + the steps of the changes to the page so far + noise
//
// A count has its logarithm in place of the log-odds.
//
// It is a linear mixed model, fitted by generalised least squares. The step in
// question has no prior. Every other change is a step with a prior fitted to
// the site, so a change nearby widens the range and does not end the measurement.
// docs/method.md gives the reasoning, docs/accuracy.md the error rates, and
// tuning.go holds every number that was chosen rather than derived.
//
// The package is pure: equal input gives equal output. Rates and effects are
// fractions, and days are numbers with any origin.
package stats

// History is the most days before a landing that are read.
const History = 7 * 24

// A Count is one day on one page. Visits is positive.
type Count struct {
	Day, Visits, Bounces int32
}

// Between returns those of the ascending counts that fall in from..through.
func Between(counts []Count, from, through int32) []Count {
	counts = counts[firstFrom(counts, int64(from)):]
	return counts[:firstFrom(counts, int64(through)+1)]
}

// firstFrom returns the index of the first count on a day or later. No two counts share a day,
// so the first and the last bound the search, and on a page with visits every day they settle it.
func firstFrom(counts []Count, day int64) int {
	n := int64(len(counts))
	if n == 0 || day <= int64(counts[0].Day) {
		return 0
	}
	low := min(max(n-1-(int64(counts[n-1].Day)-day), 0), n)
	high := min(max(day-int64(counts[0].Day), low), n)
	for low < high { // by hand, since this runs several times for each page of each study
		if middle := (low + high) >> 1; int64(counts[middle].Day) < day {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return int(low)
}

// A Step is a change to a page that may have moved its rate for good.
// Its own day is part before and part after, and so counts on neither side.
type Step struct {
	Day    int32
	Author string // one author's steps may have a mean of their own
	Edit   string // read by Score alone: the steps of one edit are of one size
	Scored bool   // read by Score alone: the step counts towards its author's mean
}

// A Page is a page's counts and steps over the days From to Through.
type Page struct {
	From, Through int32
	Counts        []Count // ascending
	Steps         []Step  // ascending, and without the step that a Study asks about
	New           bool    // it was first published on From
	Section       string  // pages of one section may drift together
}

// A Study is an edit's pages and the others, from at most History days before
// the landing to the end of the window. Neither list is empty, and every page
// has visits on both sides of the landing. The landing day's counts are ignored.
type Study struct {
	Metric
	Landing  int32
	Window   int // days, in whole weeks
	Edited   []Page
	Controls []Page // a Sample of the untouched pages, of the size that ControlsFor gives
	// HeldOut, if there are any, were drawn at random from the same pages as the Edited. The effect is then against
	// them alone, so whatever made those pages candidates cancels. The Controls only show how noisy pages are.
	HeldOut []Page
	// FewControls says that the edited pages are most of the site. The controls' movement is then
	// taken at face value, since any of the site's own that was shrunk away would pass for an effect.
	FewControls bool
}

// A Result is what a study found.
type Result struct {
	Estimate
	Kind  Kind
	Scale float64 // Kind.Scale, at the edited pages' level
	// Confidence is the chance that the edit truly moved its pages the way that
	// Effect points, given how often the site's earlier changes did anything.
	Confidence   float64
	SiteChange   float64 // what the site's own movement did to the edited pages; for a count, 0.1 is a tenth more
	VisitsChange float64 // the edited pages' visits against the controls'; 0.1 is a tenth more
	Turnover     float64 // the share of the controls' audience that came or went
	Pages        []PageResult
	Trend        Trend     // fitted only if the effect stands out
	Burst        *Burst    // nil unless an effect on a count stands out, and did not last
	Collapse     *Collapse // nil unless the counting of bounces broke
}

// An Admission says whether an edited page takes part in a study. It depends on no bounces.
type Admission struct {
	Share      float64 // of the site's visits in the window, as a multiple of its usual share
	Displaced  bool    // left out, since the Share is so far from 1
	Confounded bool    // left out, since on one side of the landing it was changed on every day that it had visits
}

// A PageResult is one edited page's part in a Result. It is zero for a page that was left out.
type PageResult struct {
	Weight             float64 // its part of the effect
	Expected, Observed float64 // its rate in the window, or its visits a day, without the edit and with it
}
