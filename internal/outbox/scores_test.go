package outbox

import (
	"net/http"
	"testing"

	"afterword/internal/model"
	"afterword/internal/scorecard"
	"afterword/internal/store"
)

// score stores a first fixed look at a skill, whose last edit is too thin for a verdict of its own, and queues what it shows.
func (f *fixture) score(effect float64, completed model.Day) {
	f.Helper()
	last := edit("last", refusal, func(e *model.Edit) { e.Reason = model.TooFewVisits })
	last.Completed = completed
	f.judge(last)
	edits := []store.Edit{last}
	look := model.SkillEstimate{Skill: last.Skill, Look: 10, Edits: 10, Visits: 5000, Effect: effect, Variance: 1, Last: last.ID}
	must(f.T, f.session.SaveEstimates(f.Context(), "docs", model.Estimates{Basis: scorecard.Basis(edits), Since: firstPass, Skills: []model.SkillEstimate{look}}))
	must(f.T, f.QueueScores(f.Context(), f.session.Queries, edits, false))
}

const (
	skillWon       = "skill.measured docs-title-rewriter improved"
	skillRetracted = "skill.retracted docs-title-rewriter"
)

func TestASkillsVerdictIsPostedOnceUnlessItIsHistory(t *testing.T) {
	f := newFixture(t)
	hook := f.webhook("")
	f.score(-6, firstPass)
	hook.gets()
	f.score(-6, wednesday)
	hook.gets(skillWon)
	f.score(-7, wednesday)
	hook.gets()
}

func TestASkillsVerdictIsRetractedEvenIfAnotherDestinationNeverHeardIt(t *testing.T) {
	f := newFixture(t)
	heard, down := f.webhook(""), f.webhook("")
	down.answer(http.StatusServiceUnavailable)
	f.score(-6, wednesday)
	heard.gets(skillWon)

	down.answer(0)
	f.score(0, wednesday)
	heard.gets(skillRetracted)
	down.gets()
	f.score(0, wednesday)
	heard.gets()
}

func TestAnUnsentRetractionIsDroppedIfTheVerdictComesBack(t *testing.T) {
	f := newFixture(t)
	hook := f.webhook("")
	f.score(-6, wednesday)
	hook.gets(skillWon)
	f.score(0, wednesday)
	f.score(-6, wednesday)
	hook.gets()
}
