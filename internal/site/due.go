package site

import (
	"fmt"
	"slices"

	"afterword/internal/judge"
	"afterword/internal/model"
	"afterword/internal/store"
)

// An edit is judged once its due day has come. Its verdict sets that day, in Accept,
// and new commits, counts or settings bring it forward, in an Update.
const (
	NotDue model.Day = 0
	DueNow model.Day = 1 // a day that has always come
)

// Accept gives an edit a fresh verdict, and the day on which to judge it next.
func (s *Site) Accept(e *store.Edit, j model.Judgement) {
	e.Verdict, e.Completed, e.Series = j.Verdict, j.Completed, s.Progress.Traffic.Series
	e.Due = s.nextDue(e.Edit)
	switch {
	case s.awaitsFetch(e.Verdict):
		e.Explanation = fmt.Sprintf("The checkout was last fetched on %s, so later changes are unknown; "+
			"run `git fetch` in it before each pass, or set repo to its URL.", s.Day(s.Progress.Known))
	case e.Reason == model.AwaitingTraffic && s.Outage != nil:
		e.Explanation = "The last pass could not bring the traffic up to date; `afterword check` says why."
	}
}

// nextDue returns the day on which time alone could alter an edit's fresh verdict.
func (s *Site) nextDue(e model.Edit) model.Day {
	tomorrow := s.Today() + 1
	lastLook := s.Day(e.Landed) + judge.Lookahead + model.Day(s.Progress.Rules.Settle) + 1
	switch {
	case s.Outage != nil || s.awaitsFetch(e.Verdict):
		return DueNow
	case !e.Outcome.Measured() && s.Today() <= lastLook && s.anyDeploying():
		return tomorrow
	case e.Reason == model.AwaitingTraffic && !s.trafficHidden():
		return NotDue
	case e.Outcome == model.Waiting:
		return max(e.NextLook, tomorrow)
	case e.Outcome == model.CannotTell && s.trafficHidden() && s.horizon() <= lastLook:
		return tomorrow
	}
	return NotDue
}

// anyDeploying reports whether a change is on the branch that reaches readers after today. The judge sees it only then.
func (s *Site) anyDeploying() bool {
	tomorrow := (s.Today() + 1).Start(s.Zone)
	return !s.Landing(s.Now).Before(tomorrow) && slices.ContainsFunc(s.Commits, func(c model.Commit) bool {
		return slices.ContainsFunc(c.Changes, func(change model.Change) bool {
			return !change.Arrived.After(s.Now) && !s.Landing(change.Arrived).Before(tomorrow)
		})
	})
}

// trafficHidden reports whether stored days lie past the horizon. They come into view with no new count to reopen an edit.
func (s *Site) trafficHidden() bool { return s.Progress.Counted.Until >= s.horizon() }

// awaitsFetch reports whether a verdict waits for traffic that a stale checkout hides.
func (s *Site) awaitsFetch(v model.Verdict) bool {
	return v.Reason == model.AwaitingTraffic && s.Outage == nil && s.trafficHidden() && s.horizon() < s.Today()
}
