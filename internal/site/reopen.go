package site

import (
	"cmp"
	"slices"

	"afterword/gitwatch"
	"afterword/internal/judge"
	"afterword/internal/model"
	"afterword/internal/store"
)

// newsLife is for how many days after its window a result that new data has made possible is still news.
const newsLife = 28

// inputChanges says how the inputs of verdicts differ from those that are stored.
type inputChanges struct {
	history   dayChanges
	counts    map[string]dayChanges // by the key of their source
	regrouped map[string]bool       // the edits that have lost a change to another, or were waiting when they gained one
}

// dayChanges are the days on which one input differs.
type dayChanges struct {
	added     model.Day   // the first on which there is a count or a change that was not known, or 0
	corrected []model.Day // those on which what was known has turned out wrong; ascending, once an update has found them all
}

func (c *dayChanges) add(day model.Day) { c.added = min(cmp.Or(c.added, day), day) }

func (c dayChanges) any() bool { return c.added != 0 || len(c.corrected) > 0 }

// affect reports whether the changes could alter a verdict, whose landing has these days around it.
func (c dayChanges) affect(v model.Verdict, completed model.Day, around model.Days) bool {
	landing := around.Until - judge.Lookahead // or the day after, by the site's zone
	switch {
	case v.Outcome.Measured():
		around.Until = landing + model.Day(v.WindowDays)
		return anyWithin(c.corrected, around)
	case v.Reason == model.WindowOpen:
		around.Until = landing + judge.DaysRead(v.NextLook-landing)
	case v.Outcome == model.Waiting: // its explanation tells where the traffic ends
		return c.any()
	case completed != 0:
		around.Until = completed
	}
	around.Since = 0 // an explanation may name a change of any age
	return c.added != 0 && c.added <= around.Until || anyWithin(c.corrected, around)
}

// noteTraffic sorts the days that a read changed. Filling a gap corrects the
// series, but making it longer does not: a measurement stays final when older traffic is loaded.
func (u *Update) noteTraffic(key string, stored model.Traffic, changed []model.TrafficDay) {
	var c dayChanges
	span := stored.Span()
	for _, d := range changed {
		if len(stored.Days) > 0 && span.Contains(d.Day) {
			c.corrected = append(c.corrected, d.Day)
		} else {
			c.add(min(d.Day, span.Until+1)) // a later day also shows that those between had no visits
		}
	}
	u.inputs.counts[key] = c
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
				u.inputs.history.add(day)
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
			u.inputs.history.corrected = append(u.inputs.history.corrected, k.day)
		}
	}
}

// reopen makes due each edit whose verdict could be altered by what the update found.
// The mark is stored, so a pass that is cut short loses nothing.
func (u *Update) reopen() {
	slices.Sort(u.inputs.history.corrected)
	rejudged := u.upgraded() || judging(u.before) != judging(u.State)
	for i := range u.Edits {
		e := &u.Edits[i]
		was := *e
		if e.Series == "" && e.Method != 0 { // format 1 did not record it
			e.Series = u.before.Progress.Traffic().State.Series
		}
		switch {
		case u.inputs.regrouped[e.ID] || u.inputsChanged(*e) || rejudged && !e.Outcome.Measured():
			e.Due, e.GuardsOnly = DueNow, false
			if e.Outcome != model.Waiting {
				e.HistoryEnds = max(e.HistoryEnds, u.Today()-newsLife)
			}
		case (e.Due == NotDue || e.GuardsOnly) && u.guardsChanged(*e):
			e.Due, e.GuardsOnly = DueNow, true
		}
		if u.madeMeasurable(*e) {
			e.HistoryEnds = u.Today()
		}
		if goal := u.Progress.Rules.GoalOf(e.Skill); goal != u.before.Progress.Rules.GoalOf(e.Skill) && !u.before.LastPass.IsZero() {
			// A goal chosen once a window has closed could have been chosen by its result.
			e.HistoryEnds = max(e.HistoryEnds, u.Today()+model.Day(max(u.Progress.SourceOf(goal).Settle, 1)))
		}
		u.changed[e.ID] = u.changed[e.ID] || e.Due != was.Due || e.GuardsOnly != was.GuardsOnly || e.Series != was.Series || e.HistoryEnds != was.HistoryEnds
	}
}

// inputsChanged reports whether a count or a change that the edit's verdict depends on is not as it was.
func (u *Update) inputsChanged(e store.Edit) bool {
	source, around := u.Progress.SourceOf(e.Metric), u.DaysAround(e.Landed)
	if e.Outcome.Measured() && e.Series != source.State.Series { // another source's counts cannot correct it
		return false
	}
	return u.inputs.history.affect(e.Verdict, e.Completed, around) || u.inputs.counts[source.Key].affect(e.Verdict, e.Completed, around)
}

// guardsChanged reports whether the same is true of its other metrics, or the site has new ones.
func (u *Update) guardsChanged(e store.Edit) bool {
	return slices.ContainsFunc(judge.Guards(e.Verdict, u.Progress.Metrics()), func(m model.Metric) bool {
		i := slices.IndexFunc(e.Others, func(o model.Verdict) bool { return o.Metric == m })
		if i < 0 {
			return e.Method == judge.Method
		}
		guard, source, completed := e.Others[i], u.Progress.SourceOf(m), model.Day(0)
		if guard.WindowDays > 0 { // its window is its goal's, so later days cannot lift a refusal
			completed = u.Day(e.Landed) + model.Day(guard.WindowDays+max(source.Settle, 1)+2) // a day late, in case the source has another zone
		}
		return u.inputs.counts[source.Key].affect(guard, completed, u.DaysAround(e.Landed))
	})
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
		return e.Reason == model.AwaitingTraffic && before.SourceOf(e.Metric).State.Series != u.Progress.SourceOf(e.Metric).State.Series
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
