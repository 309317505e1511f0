package site

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"afterword/internal/english"
	"afterword/internal/judge"
	"afterword/internal/model"
	"afterword/internal/store"
)

// overdueDays is how late an edit's traffic may be before its site is stale. It lets a weekly export pass.
const overdueDays = 7

// lastJudgeable returns the last day of a source's counts that a verdict may use.
func (st State) lastJudgeable(source store.Source) model.Day {
	return min(source.Counted.Until, st.horizon()-1)
}

// MayBeStale reports, without the edits, whether some source is old enough for one of them to be overdue.
func (st State) MayBeStale() bool {
	return slices.ContainsFunc(st.Progress.Sources, func(s store.Source) bool { return st.lastJudgeable(s)+overdueDays < st.Today() })
}

func (st State) goalSource(e store.Edit) store.Source { return st.Progress.SourceOf(st.Goal(e.Edit)) }

func (st State) trafficDue(e store.Edit) model.Day {
	source := st.goalSource(e)
	return judge.TrafficDue(st.Day(e.Landed), st.lastJudgeable(source), source.Settle)
}

func (st State) overdue(e store.Edit) bool { return st.trafficDue(e)+overdueDays < st.Today() }

// Staleness says what is wrong if some edit's traffic is over a week overdue, and is otherwise empty.
// Silence in chat is normal, so nothing else would tell that an export has stopped.
func (st State) Staleness(edits []store.Edit) string {
	var faults []string
	for _, source := range st.Progress.Sources {
		if fault := st.stalenessOf(source, edits); fault != "" {
			faults = append(faults, fault)
		}
	}
	return strings.Join(faults, "; ")
}

func (st State) stalenessOf(source store.Source, edits []store.Edit) string {
	waiting, since := 0, st.Today()
	for _, e := range edits {
		if e.Reason == model.AwaitingTraffic && source.Gives(st.Goal(e.Edit)) && st.overdue(e) {
			waiting, since = waiting+1, min(since, st.trafficDue(e))
		}
	}
	var cause string
	switch last := source.Counted.Until; {
	case waiting == 0:
		return ""
	case last == 0:
		cause = "the source has given none; check its settings"
	case last > st.lastJudgeable(source):
		cause = fmt.Sprintf("none is used after %s, when the checkout was last fetched; run `git fetch` in it before each pass", st.Day(st.Progress.Known))
	default:
		cause = fmt.Sprintf("it ends on %s; export newer traffic, or see that the tracker still runs", last)
	}
	return fmt.Sprintf("the site is stale: %s for %s has been overdue since %s, and %s", source.Key, english.Count(waiting, "waiting edit"), since, cause)
}

// JudgeOverdue gives fresh verdicts, in memory, to the edits that Staleness needs and that no pass has judged as they stand.
func (s *Site) JudgeOverdue(ctx context.Context) error {
	if !s.MayBeStale() {
		return nil
	}
	arranged := s.Judge()
	for i, e := range s.Edits {
		if e.InDoubt(s.Today()) && s.overdue(e) && s.Day(e.Landed)+judge.Lookahead >= s.lastJudgeable(s.goalSource(e)) {
			j, err := arranged.Due(ctx, e)
			if err != nil {
				return err
			}
			s.Accept(&s.Edits[i], j)
		}
	}
	return nil
}
