package outbox

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"afterword/internal/model"
	"afterword/notify"
)

func TestMoreThanFiveResultsReachAChatAsOneMessage(t *testing.T) {
	for n, want := range map[int][]string{5: slices.Repeat([]string{"rewrote 1 title"}, 5), 6: {"6 "}} {
		f := newFixture(t)
		hook, chat := f.webhook(""), f.chat()
		for i := range n {
			f.judge(edit(fmt.Sprint(i)))
		}
		chat.gets(want...)
		hook.gets(slices.Repeat([]string{"edit.measured"}, n)...)
		chat.gets()
	}
}

func TestACorrectionOrAThreadsAnswerIsNeverMerged(t *testing.T) {
	f := newFixture(t)
	chat := f.chat()
	f.judge(edit("a"))
	chat.gets("better")

	f.judge(edit("a", refusal), edit("b", func(e *model.Edit) { e.Thread = "1772356502.000200" }))
	for i := range 6 {
		f.judge(edit(fmt.Sprint(i)))
	}
	chat.gets("6 ", "Correction", "rewrote 1 title")
}

func TestAFailureStopsOnlyItsOwnDestinationAndIsRetried(t *testing.T) {
	f := newFixture(t)
	down, up := f.webhook(""), f.webhook("")
	down.answer(http.StatusServiceUnavailable)
	f.judge(edit("a"), edit("b"))
	up.gets("edit.measured a", "edit.measured b")
	down.gets() // the next pass tries again at once

	down.answer(0)
	down.gets() // but the one after that waits a minute
	f.Now = f.Now.Add(2 * time.Minute)
	down.gets("edit.measured a", "edit.measured b")
	up.gets()
	if ids := down.ids(); len(ids) != 4 || ids[0] != ids[1] || ids[0] != ids[2] || ids[0] == ids[3] {
		t.Errorf("the attempts were %q", ids)
	}
}

func TestAPermanentFailureMakesWayForTheNextResult(t *testing.T) {
	f := newFixture(t)
	hook := f.webhook("")
	hook.answer(http.StatusBadRequest)
	f.judge(edit("a"), edit("b"))
	hook.gets()
	hook.answer(0)
	hook.gets("edit.measured b")

	_, err := f.session.Requeue(t.Context(), "docs", "")
	must(t, err)
	hook.gets("edit.measured a")
}

func TestAResultWaitsWhileItsEditIsDueAgain(t *testing.T) {
	f := newFixture(t)
	hook := f.webhook("")
	e := edit("a")
	f.judge(e, edit("b"))
	e.Due = wednesday
	f.revise(e)
	hook.gets("edit.measured b")
	f.judge(edit("a", regression))
	hook.gets("edit.measured a worsened")
}

func TestAResultWaitsUpToThreeDaysForAGuard(t *testing.T) {
	f := newFixture(t)
	hook := f.webhook("")
	for id, days := range map[string]model.Day{"soon": 3, "late": 4} {
		e := edit(id, func(e *model.Edit) { e.Others = []model.Verdict{{Metric: model.Clicks, Outcome: model.Waiting}} })
		e.Due, e.GuardsOnly = wednesday+days, true
		f.judge(e)
	}
	hook.gets("edit.measured late")
	f.on(wednesday + 3)
	hook.gets("edit.measured soon")
}

func TestAPostThatIsUnderWayAtAStopIsRecorded(t *testing.T) {
	f := newFixture(t)
	ctx, stop := context.WithCancel(t.Context())
	var posts atomic.Int32
	f.add(notify.Settings{Webhook: &notify.Webhook{URL: f.serve(func(http.ResponseWriter, *http.Request) {
		stop()
		posts.Add(1)
	})}})
	f.judge(edit("a"))
	f.deliver(ctx)
	f.deliver(t.Context())
	if posts.Load() != 1 {
		t.Errorf("it was posted %d times", posts.Load())
	}
}

func TestAShortRetryAfterIsSatOutThreeTimes(t *testing.T) {
	f := newFixture(t)
	var attempts atomic.Int32
	f.add(notify.Settings{Webhook: &notify.Webhook{URL: f.serve(func(w http.ResponseWriter, _ *http.Request) {
		attempts.Add(1)
		w.Header().Set("Retry-After", "0.001")
		w.WriteHeader(http.StatusTooManyRequests)
	})}})
	f.judge(edit("a"))
	if f.deliver(t.Context()); attempts.Load() != 4 {
		t.Errorf("it made %d attempts", attempts.Load())
	}
}
