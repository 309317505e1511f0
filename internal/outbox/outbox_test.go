package outbox

import (
	"net/http"
	"testing"

	"afterword/internal/model"
	"afterword/internal/store"
)

func TestOnlyAMeasurementThatTellsSomethingIsPosted(t *testing.T) {
	f := newFixture(t)
	hook, chat := f.webhook(""), f.chat()
	f.judge(edit("a"), edit("b", regression), edit("c", noChange),
		edit("d", refusal), edit("e", waiting(model.WindowOpen)), edit("f", inconclusive), edit("g", possible),
		edit("h", func(e *model.Edit) { e.Skill = "" }))
	hook.gets("edit.measured a improved", "edit.measured b worsened", "edit.measured c no_change")
	chat.gets("7 points better", "7 points worse", "no clear change")
}

func TestSettingsChooseWhatIsPosted(t *testing.T) {
	f := newFixture(t)
	hook := f.webhook("")
	f.Site.NotifyOn, f.Site.AllCommits = []model.Outcome{model.Worsened}, true
	f.judge(edit("a"), edit("b", regression, func(e *model.Edit) { e.Skill = "" }))
	hook.gets("edit.measured b worsened")
}

func TestAResultIsPostedOnce(t *testing.T) {
	f := newFixture(t)
	hook := f.webhook("")
	f.judge(edit("a"))
	hook.gets("edit.measured a")
	hook.gets()

	f.judge(edit("a"))
	must(t, f.QueueHistory(t.Context(), f.session.Queries, []store.Edit{edit("a")}))
	hook.gets()

	f.judge(edit("regrouped", func(e *model.Edit) { e.Pages = []string{"/a", "/b"} }))
	hook.gets()
	f.judge(edit("next-day", func(e *model.Edit) { e.Pages, e.Landed = []string{"/a"}, e.Landed.AddDate(0, 0, 1) }))
	hook.gets("edit.measured next-day")
}

func TestANewDestinationHearsOnlyNewResults(t *testing.T) {
	f := newFixture(t)
	f.judge(edit("a"), edit("b", refusal))
	hook := f.webhook("")
	f.judge(edit("a"), edit("b"))
	hook.gets("edit.measured b")
}

func TestOldResultsArePostedOnlyOnRequest(t *testing.T) {
	f := newFixture(t)
	hook := f.webhook("")
	old, reopened, recent, refused := edit("a"), edit("b"), edit("c"), edit("d", refusal)
	old.Completed, reopened.HistoryEnds, recent.Completed = firstPass, wednesday, firstPass+1
	f.judge(old, reopened, recent, refused)
	hook.gets("edit.measured c")

	must(t, f.QueueHistory(t.Context(), f.session.Queries, []store.Edit{old, reopened, recent, refused}))
	hook.gets("edit.measured a", "edit.measured b")
}

func TestAnUnsentResultFollowsItsEdit(t *testing.T) {
	f := newFixture(t)
	hook := f.webhook("")
	hook.answer(http.StatusServiceUnavailable)
	f.judge(edit("a"), edit("b"))
	hook.gets()

	remeasured := edit("a", regression)
	remeasured.HistoryEnds = wednesday // it is no news now, but the destination was still waiting
	f.judge(remeasured, edit("b", refusal))
	hook.answer(0)
	hook.gets("edit.measured a worsened")
}

func TestAnUnsentResultIsSetAsideWhileItsEditIsWithdrawn(t *testing.T) {
	f := newFixture(t)
	chat := f.chat()
	e := edit("a")
	f.judge(e)
	e.Withdrawn = true
	f.revise(e)
	chat.gets()

	e.Withdrawn, e.Reverted = false, true
	f.revise(e)
	chat.gets("reverted")
}
