package jobs_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"afterword/internal/model"
	"afterword/internal/sim"
	"afterword/internal/site"
	"afterword/internal/testing/sitetest"
	"afterword/internal/traffic"
	"afterword/jobs"
)

// exportHalved writes the export of some days, with half of each day's visits left out.
func (f *fixture) exportHalved(from, through int) {
	whole := f.Traffic
	f.Traffic = whole.Copy(whole.Start, whole.End(), 1)
	f.Traffic.Alter(f.Traffic.All(), whole.Start, whole.End(), func(c sim.Cell) sim.Cell { return sim.Cell{Visits: c.Visits / 2, Bounces: c.Bounces / 2} })
	f.Export(from, through)
	f.Traffic = whole
}

func TestAReadThatContradictsTheStoreIsNotBelieved(t *testing.T) {
	eachDatabase(t, func(t *testing.T, f *fixture) {
		f.win()
		f.run(100)
		for day := 110; day <= 111; day++ { // it is not forgotten after one pass
			f.exportHalved(70, 109)
			result, err := f.try(day, jobs.Options{Deliver: true})
			if !errors.Is(err, traffic.ErrContradiction) || !strings.Contains(err.Error(), "--accept-traffic") {
				t.Fatalf("got %v", err)
			}
			f.want(result, "titles awaiting_traffic")
		}
		f.wantPosts(0)

		whole := f.run(112).Edits[0]
		f.wantPosts(1)
		f.exportHalved(0, 112)
		if accepted := f.pass(113, jobs.Options{AcceptTraffic: true}).Edits[0]; accepted.Visits > whole.Visits/2 || accepted.Outcome != model.Improved {
			t.Errorf("once accepted, it has %d visits of %d, and is %s", accepted.Visits, whole.Visits, accepted.Outcome)
		}
	})
}

func TestAPostedResultThatNoLongerHoldsIsCorrectedOnce(t *testing.T) {
	eachDatabase(t, func(t *testing.T, f *fixture) {
		f.win()
		first := f.run(110).Edits[0]

		f.Traffic.Alter([]int{1}, sitetest.Start+95, sitetest.Start+95, func(c sim.Cell) sim.Cell { return c.Add(sim.Cell{Visits: 3}) })
		if e := f.run(111).Edits[0]; e.Visits != first.Visits+3 {
			t.Errorf("after a small correction it has %d visits, want %d", e.Visits, first.Visits+3)
		}
		f.wantPosts(1)

		f.Plant(90, 18, 1, 2, 3)
		f.want(f.run(112), "titles worsened")
		f.run(113)
		posts := f.wantPosts(2)
		if c := posts[1]; c.Type != "edit.corrected" || c.ID == posts[0].ID || c.Data.ID != first.ID || c.Data.Outcome != model.Worsened ||
			!strings.HasPrefix(c.Data.Text, "Correction:") {
			t.Errorf("got %+v", c)
		}
	})
}

func TestAResultThatIsNoLongerMeasuredIsTakenBackFromThoseWhoHeardIt(t *testing.T) {
	eachDatabase(t, func(t *testing.T, f *fixture) {
		f.win()
		f.run(110)
		late := sitetest.NewReceiver(t)
		f.settings = []string{fmt.Sprintf("notify: [{webhook: {url: %q, secret: %q}}, {name: late, webhook: {url: %q, secret: %[2]q}}]", f.Hook.URL, sitetest.Secret, late.URL)}
		f.Traffic.Alter([]int{1, 2, 3}, sitetest.Start+91, f.Traffic.End(), func(c sim.Cell) sim.Cell { return sim.Cell{Visits: c.Visits} })
		f.Export(0, 110)
		f.want(f.pass(111, jobs.Options{Deliver: true, AcceptTraffic: true}), "titles tracking_changed")
		f.pass(112, jobs.Options{Deliver: true, Remeasure: true})
		if c := f.wantPosts(2)[1]; c.Type != "edit.corrected" || c.Data.Measurement != nil || !strings.Contains(c.Data.Text, "disregard") || len(late.Posts()) > 0 {
			t.Errorf("got %+v, and %d posts to a destination that never heard the result", c, len(late.Posts()))
		}
	})
}

func TestAResultIsCorrectedAfterItsEditPassedToAnotherSkill(t *testing.T) {
	eachDatabase(t, func(t *testing.T, f *fixture) {
		f.settings = []string{"attribute: [{message: Retitle, skill: titles}]"}
		f.run(89)
		untouched := f.Traffic.Copy(f.Traffic.Start, f.Traffic.End(), 1)
		f.Edit(90, "Retitle", -10, 1, 2, 3)
		f.run(110)
		f.settings = []string{"attribute: [{message: Retitle, skill: headings}]"}
		f.want(f.run(111), "headings improved")
		f.wantPosts(1)
		f.Traffic = untouched
		f.Export(0, 111)
		f.want(f.pass(112, jobs.Options{Deliver: true, AcceptTraffic: true}), "headings no_change")
		f.pass(113, jobs.Options{Deliver: true, Remeasure: true})
		if c := f.wantPosts(2)[1]; c.Type != "edit.corrected" || c.Data.Outcome != model.NoChange {
			t.Errorf("got %+v", c)
		}
	})
}

func TestWhatDoesNotReopenAMeasurement(t *testing.T) {
	eachDatabase(t, func(t *testing.T, f *fixture) {
		f.Edit(90, "Skill: titles", -10, 1, 2, 3)
		f.Export(50, 120)
		first := f.pass(121, jobs.Options{}).Edits
		f.Plant(110, 15, 1)
		f.Export(0, 130) // older days, and a correction after the window
		later := f.pass(131, jobs.Options{}).Edits
		f.Write("other.csv", "date,page,visits,bounces\n"+sitetest.Date(95)+",/page-1,5,5\n")
		f.settings = []string{"traffic: other.csv"}
		if diff := cmp.Diff(first, later) + cmp.Diff(first, f.pass(132, jobs.Options{}).Edits); diff != "" {
			t.Error(diff)
		}
	})
}

func TestANewTimeZoneCountsNoPageViewTwice(t *testing.T) {
	eachDatabase(t, func(t *testing.T, f *fixture) {
		views := "time,page,visitor\n"
		for day := range 30 {
			views += fmt.Sprintf("%s,/page-%d,v%d\n", sitetest.Noon(day).Add(11*time.Hour).Format(time.RFC3339), day, day)
		}
		f.Write("traffic.csv", views)
		for i, zone := range []string{"UTC", "Asia/Tokyo", "America/Lima"} {
			f.settings = []string{"timezone: " + zone}
			f.pass(40+i, jobs.Options{})
			s, err := f.runner(50).Stored(t.Context(), "docs", site.AllDays)
			if err != nil {
				t.Fatal(err)
			}
			visits := 0
			for _, d := range s.Traffic().Days {
				visits += d.Visits()
			}
			if visits != 30 {
				t.Errorf("in %s there are %d visits, want 30", zone, visits)
			}
		}
	})
}

// sevenWins lands edits whose windows are all complete by day 130, after a first pass.
func (f *fixture) sevenWins(message string) {
	f.run(89)
	for i := range 7 {
		f.Edit(90+i, message, -10, i)
	}
}

func TestResultsThatASettingMakesMeasurableAreHistory(t *testing.T) {
	for name, c := range map[string]struct{ message, before, after string }{
		"all_commits": {"Tidy", "", "all_commits: true"},
		"a rule":      {"Tidy", "", "attribute: [{message: Tidy, skill: tidier}]"},
		"a prefix":    {"Skill: titles", "pages: {prefix: /wrong}", ""},
		"a floor":     {"Skill: titles", "min_visits: 9999999", ""},
	} {
		t.Run(name, func(t *testing.T) {
			eachDatabase(t, func(_ *testing.T, f *fixture) {
				f.settings = []string{c.before}
				f.sevenWins(c.message)
				f.run(210)
				f.Edit(210, c.message, -10, 7, 8, 9)
				f.run(211)
				f.settings = []string{c.after}
				if edits := f.run(212).Edits; len(edits) != 8 || !edits[0].Outcome.Measured() {
					f.t.Fatalf("got %+v", edits)
				}
				f.wantPosts(0)
				f.run(230)
				f.wantPosts(1) // its window was still open
			})
		})
	}
}

func TestManyResultsReachAChatAsOneMessage(t *testing.T) {
	eachDatabase(t, func(t *testing.T, f *fixture) {
		var messages atomic.Int32
		chat := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			if messages.Add(1) == 1 {
				w.WriteHeader(http.StatusServiceUnavailable)
			}
			fmt.Fprint(w, "ok")
		}))
		defer chat.Close()
		f.settings = []string{fmt.Sprintf("notify: [{slack: {webhook: %q}}, {webhook: {url: %q, secret: %q}}]", chat.URL, f.Hook.URL, sitetest.Secret)}
		f.sevenWins("Skill: titles")
		f.failing(130)
		result := f.run(131)
		f.run(132)
		if each := len(f.Hook.Posts()); each < 6 || result.Sent != each || messages.Load() != 2 {
			t.Errorf("the webhook had %d posts; the chat had %d attempts, the last for %d results", each, messages.Load(), result.Sent)
		}
	})
}

func TestEditsOutsideABackfillAreNotSaidToBeOpen(t *testing.T) {
	eachDatabase(t, func(_ *testing.T, f *fixture) {
		f.Edit(90, "Skill: titles", -10, 1, 2, 3)
		f.Export(0, 200)
		f.pass(201, jobs.Options{Days: model.Days{Since: sitetest.Start + 150}})
		edits, err := f.db.Edits(f.t.Context(), "docs")
		if err != nil || len(edits) != 1 || edits[0].Reason != model.NotJudged {
			f.t.Errorf("got %+v, %v", edits, err)
		}
	})
}

func TestASkillsVerdictIsTakenBackWhenItsTrafficIsCorrected(t *testing.T) {
	eachDatabase(t, func(t *testing.T, f *fixture) {
		f.settings = []string{"min_visits: 9999999"} // so that no edit speaks alone
		f.run(40)
		untouched := f.Traffic.Copy(f.Traffic.Start, f.Traffic.End(), 1)
		for i := range 10 {
			f.Edit(50+5*i, "Skill: intros", -8, 10+i)
		}
		f.run(170)
		f.Traffic = untouched
		f.Export(0, 170)
		f.pass(171, jobs.Options{Deliver: true, AcceptTraffic: true})
		f.run(180)
		posts := f.wantPosts(2)
		if last := posts[1]; last.Type != "skill.retracted" || last.ID == posts[0].ID || !strings.Contains(last.Data.Text, "disregard") {
			t.Errorf("got %+v", last)
		}
	})
}
