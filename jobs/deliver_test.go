package jobs_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"afterword/internal/model"
	"afterword/internal/testing/sitetest"
	"afterword/jobs"
)

func status(code int, retryAfter string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", retryAfter)
		w.WriteHeader(code)
	}
}

// failing is a scheduled pass whose delivery must fail.
func (f *fixture) failing(day int) {
	f.t.Helper()
	f.Export(0, day-1)
	if _, err := f.try(day, jobs.Options{Deliver: true}); err == nil {
		f.t.Fatalf("day %d: the pass did not fail", day)
	}
}

func TestHistoryIsPostedOnlyOnRequest(t *testing.T) {
	eachDatabase(t, func(t *testing.T, f *fixture) {
		f.Edit(60, "Skill: titles", -10, 1, 2, 3)
		f.Edit(70, "Skill: intros", 10, 4, 5, 6)
		if result := f.run(110); !result.FirstPass || f.run(111).FirstPass {
			t.Error("the first pass is not marked as such")
		}
		f.wantPosts(0)
		notify := jobs.Options{Days: model.Days{Since: sitetest.Start + 65}, QueueHistory: true, Deliver: true}
		f.pass(111, notify)
		notify.Remeasure = true
		f.pass(111, notify)
		if skill := f.wantPosts(1)[0].Data.Skill; skill != "intros" {
			t.Errorf("posted about %s", skill)
		}
	})
}

func TestABackfillQueuesButDoesNotSend(t *testing.T) {
	eachDatabase(t, func(t *testing.T, f *fixture) {
		f.win()
		f.Export(0, 110)
		f.pass(110, jobs.Options{})
		f.wantPosts(0)
		f.Plant(90, 20, 1, 2, 3)
		f.Export(0, 111)
		f.pass(111, jobs.Options{Remeasure: true})
		f.run(112)
		if verdict := f.wantPosts(1)[0].Data.Outcome; verdict != model.Worsened {
			t.Errorf("the replaced verdict, %s, was sent", verdict)
		}
	})
}

func TestWhatIsNotPosted(t *testing.T) {
	eachDatabase(t, func(_ *testing.T, f *fixture) {
		f.settings = []string{"notify_on: [worsened]"}
		f.win()
		f.Edit(91, "No label", 10, 5, 6, 7)
		f.Export(0, 110)
		f.want(f.pass(110, jobs.Options{AllCommits: true, Deliver: true}), "titles improved", "worsened")
		f.want(f.run(111), "titles improved", "worsened")
		f.wantPosts(0)
	})
}

func TestNotYetIsRetriedWithTheSameID(t *testing.T) {
	eachDatabase(t, func(t *testing.T, f *fixture) {
		f.win()
		f.Hook.Answer(status(http.StatusServiceUnavailable, ""))
		f.failing(110)
		f.failing(110)
		f.run(110) // it is backing off
		f.wantPosts(2)

		f.Hook.Answer(status(http.StatusTooManyRequests, "100000"))
		f.failing(111)
		f.Hook.Answer(nil)
		f.run(112) // Retry-After has not passed
		f.wantPosts(3)
		f.run(113)
		posts := f.wantPosts(4)
		if posts[0].ID != posts[3].ID || posts[0].Data.Text != posts[3].Data.Text || f.followUps()[0].State != model.Sent {
			t.Errorf("got %+v", posts)
		}
	})
}

func TestAShortRetryAfterIsSatOut(t *testing.T) {
	eachDatabase(t, func(_ *testing.T, f *fixture) {
		f.win()
		var asked atomic.Bool
		f.Hook.Answer(func(w http.ResponseWriter, r *http.Request) {
			if !asked.Swap(true) {
				status(http.StatusTooManyRequests, "1")(w, r)
			}
		})
		f.run(110)
		f.wantPosts(2)
	})
}

func TestNeverStaysVisibleUntilResent(t *testing.T) {
	eachDatabase(t, func(t *testing.T, f *fixture) {
		f.win()
		f.Hook.Answer(status(http.StatusGone, ""))
		f.failing(110)
		f.Hook.Answer(nil)
		f.run(120)
		if failed := f.followUps()[0]; failed.State != model.Failed || failed.Error == "" {
			t.Fatalf("got %+v", failed)
		}
		for _, want := range []int{1, 0} {
			if result, err := f.runner(120).Resend(t.Context(), f.site(), f.followUps()[0].Subject[:4]); err != nil || result.Sent != want {
				t.Errorf("sent %d, want %d: %v", result.Sent, want, err)
			}
		}
		f.wantPosts(2)
	})
}

func TestAHangingDestinationHoldsUpNoOther(t *testing.T) {
	eachDatabase(t, func(t *testing.T, f *fixture) {
		slow, served := sitetest.NewReceiver(t), make(chan struct{})
		slow.Answer(func(_ http.ResponseWriter, r *http.Request) {
			select {
			case <-served:
			case <-r.Context().Done(): // it timed out, which fails the pass
			}
		})
		f.Hook.Answer(func(http.ResponseWriter, *http.Request) { close(served) })
		f.settings = []string{fmt.Sprintf("notify: [{name: a, webhook: {url: %q, secret: %[3]q}}, {name: b, webhook: {url: %[2]q, secret: %[3]q}}]",
			slow.URL, f.Hook.URL, sitetest.Secret)}
		f.win()
		if result := f.run(110); result.Sent != 2 || slow.Posts()[0].ID == f.Hook.Posts()[0].ID {
			t.Errorf("sent %d", result.Sent)
		}
	})
}

func TestTheOutboxDrainsWhileTheRepositoryIsBroken(t *testing.T) {
	eachDatabase(t, func(_ *testing.T, f *fixture) {
		f.win()
		f.Export(0, 110)
		f.pass(110, jobs.Options{})
		f.settings = []string{"repo: nowhere"}
		f.failing(111)
		f.wantPosts(1)
	})
}

func TestASkillsPooledVerdictIsPostedOnce(t *testing.T) {
	eachDatabase(t, func(t *testing.T, f *fixture) {
		f.settings = []string{"min_visits: 9999999"} // so that no edit speaks alone
		f.run(40)
		for i := range 12 {
			f.Edit(50+5*i, "Skill: intros", 8, 10+i)
		}
		f.run(150)
		f.wantPosts(0) // only nine have finished
		f.run(160)
		f.run(200)
		if post := f.wantPosts(1)[0]; post.Type != "skill.measured" || post.Data.Outcome != model.Worsened {
			t.Errorf("got %+v", post)
		}
	})
}

func TestAWinThatIsRevertedBeforeItIsSentRecommendsNothing(t *testing.T) {
	eachDatabase(t, func(t *testing.T, f *fixture) {
		commit := f.win()
		f.Export(0, 110)
		f.pass(110, jobs.Options{})
		f.Repo.At(sitetest.Noon(110)).Git("revert", "--no-edit", commit)
		f.run(111)
		if news := f.wantPosts(1)[0].Data; !news.Reverted || strings.Contains(news.Text, "Next to try") {
			t.Error(news.Text)
		}
	})
}

func TestRemeasuringTellsANewDestinationNothing(t *testing.T) {
	eachDatabase(t, func(_ *testing.T, f *fixture) {
		f.win()
		f.run(110)
		f.settings = []string{fmt.Sprintf("notify: [{name: renamed, webhook: {url: %q, secret: %q}}]", f.Hook.URL, sitetest.Secret)}
		f.pass(111, jobs.Options{Remeasure: true})
		f.run(112)
		f.wantPosts(1)
	})
}

func TestAnUnsentPooledVerdictFollowsItsEdits(t *testing.T) {
	for name, c := range map[string]struct {
		mend func(*fixture)
		want []model.Outcome
	}{
		"withdrawn": {mend: func(f *fixture) { f.settings = f.settings[:1] }},
		"measured again": {want: []model.Outcome{model.Worsened}, mend: func(f *fixture) {
			for i := range 10 {
				f.Plant(50+5*i, 16, 10+i)
			}
			f.Export(0, 170)
			f.pass(170, jobs.Options{Remeasure: true})
		}},
	} {
		t.Run(name, func(t *testing.T) {
			eachDatabase(t, func(t *testing.T, f *fixture) {
				f.settings = []string{"min_visits: 9999999", "attribute: [{message: Trim, skill: intros}]"}
				f.run(40)
				for i := range 10 {
					f.Edit(50+5*i, "Trim", -8, 10+i)
				}
				f.Export(0, 169)
				if queued := f.pass(170, jobs.Options{}).Queued; queued != 1 {
					t.Fatalf("queued %d", queued)
				}
				c.mend(f)
				f.run(171)
				for i, post := range f.wantPosts(len(c.want)) {
					if post.Data.Outcome != c.want[i] {
						t.Errorf("posted %s", post.Data.Text)
					}
				}
			})
		})
	}
}
