package outbox

import (
	"testing"
	"time"

	"afterword/internal/model"
	"afterword/internal/store"
)

func TestARefusalGoesOnceToTheWebhookThatAsks(t *testing.T) {
	f := newFixture(t)
	asks, other, chat := f.webhook("", model.EventRefused), f.webhook(""), f.chat()
	old := edit("old", refusal)
	old.Completed = firstPass
	f.judge(old, edit("a", refusal), edit("mended", refusal), edit("mended", inconclusive))
	asks.gets("edit.refused a")
	f.judge(edit("a", waiting(model.WindowOpen)), edit("a", refusal))
	asks.gets()
	other.gets()
	chat.gets()
}

func TestOnlyANewCommitsEditHasLanded(t *testing.T) {
	f := newFixture(t)
	hook := f.webhook("", model.EventLanded)
	update := store.Update{History: &store.HistoryUpdate{}}
	for _, hash := range []string{"a", "b"} {
		update.History.Commits = append(update.History.Commits, model.Commit{Hash: hash})
		update.Edits = append(update.Edits, edit(hash, waiting(model.NotJudged), func(e *model.Edit) { e.Commits = []string{hash} }))
	}
	must(t, f.QueueEvents(t.Context(), f.session.Queries, update, time.Time{}, "")) // a first pass
	hook.gets()
	must(t, f.QueueEvents(t.Context(), f.session.Queries, update, f.Now.AddDate(0, 0, -1), "a"))
	hook.gets("edit.landed b")
}

func TestAnEventIsDroppedOnceItsWebhookStopsAsking(t *testing.T) {
	f := newFixture(t)
	hook := f.webhook("", model.EventRefused)
	f.judge(edit("a", refusal))
	f.Site.Notify[0].Webhook.Events = nil
	hook.gets()
	if left, err := f.session.FollowUps(t.Context(), "docs"); err != nil || len(left) > 0 {
		t.Errorf("got %v, %v", left, err)
	}
}
