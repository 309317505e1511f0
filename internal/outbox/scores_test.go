package outbox

import (
	"net/http"
	"testing"

	"afterword/internal/model"
	"afterword/internal/scorecard"
	"afterword/internal/store"
)

// score stores a first fixed look at a skill, whose last edit is too thin for a verdict of its own, and queues what it shows.
func (f *fixture) score(effect float64, changes ...func(*store.Edit)) {
	f.Helper()
	last := edit("last", refusal, func(e *model.Edit) { e.Reason = model.TooFewVisits })
	for _, change := range changes {
		change(&last)
	}
	f.judge(last)
	edits := []store.Edit{last}
	look := model.SkillEstimate{Skill: last.Skill, Look: 10, Edits: 10, Visits: 5000, Effect: effect, Variance: 1, Last: last.ID}
	must(f.T, f.session.SaveEstimates(f.Context(), "docs", model.Estimates{Basis: scorecard.Basis(edits), Since: firstPass + 2, Skills: []model.SkillEstimate{look}}))
	must(f.T, f.QueueScores(f.Context(), f.session.Queries, edits, false))
}

const (
	skillWon       = "skill.measured docs-title-rewriter improved"
	skillRetracted = "skill.retracted docs-title-rewriter"
)

func TestASkillsVerdictIsPostedOnceUnlessItIsHistory(t *testing.T) {
	f := newFixture(t)
	hook := f.webhook("")
	f.score(-6, func(e *store.Edit) { e.HistoryEnds = wednesday })
	f.score(-6, func(e *store.Edit) { e.Completed = firstPass + 1 }) // before there were estimates
	hook.gets()
	f.score(-6)
	hook.gets(skillWon)
	f.score(-7)
	hook.gets()
}

func TestASkillsVerdictIsRetractedEvenIfAnotherDestinationNeverHeardIt(t *testing.T) {
	f := newFixture(t)
	heard, down := f.webhook(""), f.webhook("")
	down.answer(http.StatusServiceUnavailable)
	f.score(-6)
	heard.gets(skillWon)

	down.answer(0)
	f.score(0)
	heard.gets(skillRetracted)
	down.gets()
	f.score(0)
	heard.gets()
}

func TestAnUnsentRetractionIsDroppedIfTheVerdictComesBack(t *testing.T) {
	f := newFixture(t)
	hook := f.webhook("")
	f.score(-6)
	hook.gets(skillWon)
	f.score(0)
	f.score(-6)
	hook.gets()
}

func TestASkillsVerdictWaitsForItsEdits(t *testing.T) {
	f := newFixture(t)
	hook := f.webhook("")
	f.score(-6, func(e *store.Edit) { e.Due = wednesday })
	if f.Queued > 0 {
		t.Errorf("%d were queued", f.Queued)
	}
	f.score(-6)
	f.judge(edit("last", inconclusive)) // and the estimates are yet to follow
	hook.gets()
	f.score(-6)
	hook.gets(skillWon)
}

func TestNotifyOnHoldsForASkillsVerdict(t *testing.T) {
	f := newFixture(t)
	hook := f.webhook("")
	f.Site.NotifyOn = []model.Outcome{model.Worsened}
	f.score(-6)
	hook.gets()
}
