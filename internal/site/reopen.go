package site

import (
	"slices"

	"afterword/gitwatch"
	"afterword/internal/model"
	"afterword/internal/store"
)

// newsLife is for how many days after its window a result that new data has made possible is still news.
const newsLife = 28

// inputChanges says how the inputs of verdicts differ from those that are stored.
type inputChanges struct {
	added     []model.Day     // the days on which there is a count or a change that was not known
	corrected []model.Day     // those on which what was known has turned out wrong
	shrunk    map[string]bool // the edits that have lost a change to another
}

// noteTraffic sorts the days that a read changed. Filling a gap corrects the
// series, but making it longer does not: a measurement stays final when older traffic is loaded.
func (u *Update) noteTraffic(stored model.Traffic, changed []model.TrafficDay) {
	for _, d := range changed {
		if len(stored.Days) > 0 && stored.Span().Contains(d.Day) {
			u.inputs.corrected = append(u.inputs.corrected, d.Day)
		} else {
			u.inputs.added = append(u.inputs.added, d.Day)
		}
	}
}

// noteRewrite finds the changes that readers saw by only one of two histories, which share their
// first kept commits. A rebase makes none. Nor does a rewind, since what it removes had been published.
func (u *Update) noteRewrite(before, after gitwatch.History, kept int) {
	type key struct {
		day    model.Day
		digest string
	}
	balance := map[key]int{}
	for sign, history := range map[int]gitwatch.History{-1: before, +1: after} {
		for _, c := range history.Commits[kept:] {
			for _, change := range c.Changes {
				day := u.landingDay(change.Arrived)
				balance[key{day, change.Digest}] += sign
				u.inputs.added = append(u.inputs.added, day)
			}
		}
		for _, r := range history.Removals {
			if r.Missing() {
				balance[key{u.landingDay(r.Change.Arrived), r.Change.Digest}] += sign
			}
		}
	}
	if u.upgraded() { // newer code reads the same history differently, which reopens no measurement
		return
	}
	for k, n := range balance {
		if n != 0 {
			u.inputs.corrected = append(u.inputs.corrected, k.day)
		}
	}
}

// reopen makes due each edit whose verdict could be altered by what the update found.
// The mark is stored, so a pass that is cut short loses nothing.
func (u *Update) reopen() {
	slices.Sort(u.inputs.added)
	slices.Sort(u.inputs.corrected)
	rejudged := u.upgraded() || judging(u.before) != judging(u.State)
	for i := range u.Edits {
		e := &u.Edits[i]
		was := *e
		if e.Series == "" && e.Method != 0 { // format 1 did not record it
			e.Series = u.before.Progress.Traffic.Series
		}
		if u.inputs.shrunk[e.ID] || u.inputsChanged(*e) || rejudged && !e.Outcome.Measured() {
			e.Due = DueNow
			if e.Outcome != model.Waiting {
				e.HistoryEnds = max(e.HistoryEnds, u.Today()-newsLife)
			}
		}
		if u.madeMeasurable(*e) {
			e.HistoryEnds = u.Today()
		}
		u.changed[e.ID] = u.changed[e.ID] || e.Due != was.Due || e.Series != was.Series || e.HistoryEnds != was.HistoryEnds
	}
}

// inputsChanged reports whether a count or a change that the edit's verdict depends on is not as it was.
func (u *Update) inputsChanged(e store.Edit) bool {
	days := u.DaysAround(e.Landed)
	switch {
	case e.Outcome == model.Waiting: // its explanation tells where the traffic ends
		return len(u.inputs.added)+len(u.inputs.corrected) > 0
	case e.Outcome.Measured():
		days.Until = u.Day(e.Landed) + model.Day(e.WindowDays)
		// Another source's counts cannot correct it.
		return e.Series == u.Progress.Traffic.Series && anyWithin(u.inputs.corrected, days)
	case e.Completed != 0:
		days.Until = e.Completed
	}
	days.Since = 0 // an explanation may name a change of any age
	return anyWithin(u.inputs.added, days) || anyWithin(u.inputs.corrected, days)
}

func anyWithin(sorted []model.Day, days model.Days) bool {
	i, _ := slices.BinarySearch(sorted, days.Since)
	return i < len(sorted) && sorted[i] <= days.Until
}

// madeMeasurable reports whether any result that a stored edit now gets would be owed to a new setting or an upgrade.
func (u *Update) madeMeasurable(e store.Edit) bool {
	switch before := u.before.Progress; {
	case e.Outcome == model.CannotTell:
		return u.settingsChanged() || u.upgraded()
	case e.Outcome != model.Waiting || !u.settingsChanged():
		return false
	case e.Skill == "" && !before.AllCommits:
		return true
	default:
		return e.Reason == model.AwaitingTraffic && before.Traffic.Series != u.Progress.Traffic.Series
	}
}

// settingsChanged is false where it cannot be told: on a first pass, and on the first after format 1.
func (u *Update) settingsChanged() bool {
	return u.before.Progress.Settings != "" && u.before.Progress.Settings != u.Progress.Settings
}

func (u *Update) upgraded() bool {
	return !u.before.LastPass.IsZero() && u.before.Progress.Code != codeVersion()
}

// judging is a fingerprint of all that a verdict depends on, besides changes, counts and the code.
func judging(st State) string {
	p := st.Progress
	return fingerprint(p.Settings, st.Zone.String(), p.Layout.Layout, len(p.Layout.Former), p.Fit.Prefix, p.Fit.Former)
}
