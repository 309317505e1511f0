package site

import (
	"slices"
	"time"

	"afterword/internal/judge"
	"afterword/internal/message"
	"afterword/internal/model"
	"afterword/internal/store"
)

// An edit is judged once its due day has come. Its verdict sets that day, in Accept,
// and new commits, counts or settings bring it forward, in an Update.
const (
	NotDue model.Day = 0
	DueNow model.Day = 1 // a day that has always come
)

// Goal returns the metric that decides an edit's verdict. A measured edit keeps the one that it was measured by.
func (st State) Goal(e model.Edit) model.Metric {
	if e.Outcome.Measured() {
		return e.Metric
	}
	return st.Progress.Rules.GoalOf(e.Skill)
}

// Accept gives an edit a fresh verdict, and the day on which to judge it next.
func (s *Site) Accept(e *store.Edit, j model.Judgement) {
	if e.Verdict, e.Completed = j.Verdict, j.Completed; !e.GuardsOnly {
		e.Series = s.Progress.SourceOf(e.Metric).State.Series
	}
	e.Due = s.nextDue(e.Verdict, e.Landed)
	e.GuardsOnly = false
	for _, guard := range e.Others {
		if due := s.nextDue(guard, e.Landed); due != NotDue && (e.Due == NotDue || e.GuardsOnly && due < e.Due) {
			e.Due, e.GuardsOnly = due, true
		}
	}
	switch {
	case s.awaitsFetch(e.Verdict):
		e.Explanation = message.Say("why.stale_checkout", message.Args{"date": message.Date(s.Day(s.Progress.Known))}).In(s.Language)
	case e.Reason == model.AwaitingTraffic && s.Outage(e.Metric) != nil:
		e.Explanation = message.Say("why.traffic_failed", nil).In(s.Language)
	}
}

// nextDue returns the day on which time alone could alter a fresh verdict.
func (s *Site) nextDue(v model.Verdict, landed time.Time) model.Day {
	tomorrow := s.Today() + 1
	lastLook := s.Day(landed) + judge.Lookahead + model.Day(s.Progress.SourceOf(v.Metric).Settle) + 1
	switch {
	case s.Outage(v.Metric) != nil || s.awaitsFetch(v):
		return DueNow
	case !v.Outcome.Measured() && s.Today() <= lastLook && s.anyDeploying():
		return tomorrow
	case v.Reason == model.AwaitingTraffic && !s.trafficHidden(v.Metric):
		return NotDue
	case v.Outcome == model.Waiting:
		return max(v.NextLook, tomorrow)
	case v.Outcome == model.CannotTell && s.trafficHidden(v.Metric) && s.horizon() <= lastLook:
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
func (s *Site) trafficHidden(m model.Metric) bool {
	return s.Progress.SourceOf(m).Counted.Until >= s.horizon()
}

// awaitsFetch reports whether a verdict waits for traffic that a stale checkout hides.
func (s *Site) awaitsFetch(v model.Verdict) bool {
	return v.Reason == model.AwaitingTraffic && s.Outage(v.Metric) == nil && s.trafficHidden(v.Metric) && s.horizon() < s.Today()
}
