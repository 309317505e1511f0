package jobs_test

import (
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"afterword/internal/config"
	"afterword/internal/model"
	"afterword/internal/site"
	"afterword/internal/testing/sitetest"
	"afterword/jobs"
)

func TestAWinIsPostedOnceAfterItsWindow(t *testing.T) {
	eachDatabase(t, func(t *testing.T, f *fixture) {
		f.run(89)
		f.Plant(90, -2, f.Traffic.All()...)
		f.Edit(90, "Retitle\n\nSkill: titles", -7, 1, 2, 3, 4, 5, 6)

		f.want(f.run(91), "titles window_open")
		f.want(f.run(106), "titles window_open") // the window ended on day 104, and is settling
		f.wantPosts(0)
		f.want(f.run(107), "titles improved")
		f.run(107)
		f.run(130)

		news := f.wantPosts(1)[0].Data
		if math.Abs(news.Effect+7) > 1.5 || !strings.Contains(news.Text, "6 titles") || len(news.NextPages) == 0 {
			t.Errorf("effect %.1f: %s", news.Effect, news.Text)
		}
	})
}

func TestAFallOnEveryPageIsNoWin(t *testing.T) {
	eachDatabase(t, func(_ *testing.T, f *fixture) {
		f.Plant(90, -9, f.Traffic.All()...)
		f.Edit(90, "Skill: titles", 0, 1, 2, 3, 4, 5, 6)
		f.want(f.run(110), "titles no_change")
	})
}

func TestDayByDayAgreesWithOneBackfill(t *testing.T) {
	eachDatabase(t, func(t *testing.T, f *fixture) {
		f.settings = []string{"all_commits: true", "max_margin: 2.5"}
		f.Edit(20, "Too early\n\nSkill: titles", -8, 9)
		f.Edit(60, "Skill: titles", -8, 1, 2)
		f.Edit(61, "Skill: intros", 8, 27)
		f.Edit(64, "By hand", 0, 2, 5)
		f.Edit(70, "Skill: titles", -8, 20)
		f.Edit(73, "By hand", 0, 20)
		f.Edit(95, "After the first window", 0, 1, 27)
		f.Edit(120, "Skill: intros", 0, 12)
		var daily jobs.Result
		for day := 55; day <= 130; day++ {
			daily = f.run(day)
		}

		f.db = open(t, filepath.Join(t.TempDir(), "other.db"))
		f.Export(0, sitetest.Days-1)
		if diff := cmp.Diff(daily.Edits, f.pass(130, jobs.Options{}).Edits); diff != "" || len(daily.Edits) != 8 {
			t.Errorf("%d edits:\n%s", len(daily.Edits), diff)
		}
	})
}

func TestAnIdlePassReadsNothing(t *testing.T) {
	eachDatabase(t, func(t *testing.T, f *fixture) {
		f.win()
		f.run(110)
		// Were the traffic or a commit read again, these would fail the pass.
		file := filepath.Join(f.Dir, "traffic.csv")
		info, _ := os.Stat(file)
		f.Write("traffic.csv", strings.Repeat("?", int(info.Size())))
		objects, _ := filepath.Glob(filepath.Join(f.Repo.Dir, ".git", "objects", "??"))
		for _, dir := range objects {
			os.RemoveAll(dir)
		}
		if err := os.Chtimes(file, info.ModTime(), info.ModTime()); err != nil || len(objects) == 0 {
			t.Fatal(err, objects)
		}
		result, err := f.runner(111).Pass(t.Context(), f.site(), jobs.Options{Deliver: true})
		if err != nil || len(result.Changed) > 0 {
			t.Errorf("got %+v, %v", result, err)
		}
	})
}

func TestOnlyNewsWakesARefusalOrAWaitForTraffic(t *testing.T) {
	eachDatabase(t, func(t *testing.T, f *fixture) {
		f.Edit(90, "Skill: titles", -10, 1)
		f.Edit(90, "Skill: intros", -10, 1)
		f.Edit(93, "Skill: examples", -10, 2, 3)
		f.Export(0, 100)
		f.want(f.pass(120, jobs.Options{}), "intros changed_again", "titles changed_again", "examples awaiting_traffic")
		idle := f.pass(125, jobs.Options{Progress: func(int, int) { t.Error("a pass with nothing new judged an edit") }})
		if diff := cmp.Diff(f.pass(125, jobs.Options{Remeasure: true}).Edits, idle.Edits); diff != "" {
			t.Error(diff)
		}
		f.want(f.run(126), "intros changed_again", "titles changed_again", "examples improved")
	})
}

func TestAnOpenWindowIsNotJudgedAgainEachDay(t *testing.T) {
	eachDatabase(t, func(t *testing.T, f *fixture) {
		f.Edit(90, "Skill: titles", -10, 1, 2, 3)
		f.want(f.run(101), "titles window_open")
		f.Edit(101, "By hand", 0, 1)
		f.Export(0, 101)
		f.want(f.pass(102, jobs.Options{Progress: func(int, int) { t.Error("a day that it had not read woke it") }}), "titles window_open")
		f.want(f.run(108), "titles improved")
	})
}

func TestHistoryOutlivesTheExport(t *testing.T) {
	eachDatabase(t, func(_ *testing.T, f *fixture) {
		f.win()
		f.Export(85, 110)
		f.want(f.pass(111, jobs.Options{}), "titles improved")
	})
}

func TestAnotherSourceIsAnotherSeries(t *testing.T) {
	eachDatabase(t, func(t *testing.T, f *fixture) {
		f.win()
		if err := os.Rename(f.Export(89, 110), filepath.Join(f.Dir, "other-tool.csv")); err != nil {
			t.Fatal(err)
		}
		f.settings = []string{"traffic: {file: other-tool.csv}"}
		f.want(f.pass(111, jobs.Options{}), "titles no_baseline")
		f.wantLog("not joined")
	})
}

func TestStaleTrafficLeavesAnEditWaiting(t *testing.T) {
	eachDatabase(t, func(_ *testing.T, f *fixture) {
		f.Edit(90, "Skill: titles", -10, 1, 2, 3)
		f.Export(0, 100)
		f.want(f.pass(200, jobs.Options{Deliver: true}), "titles awaiting_traffic")
		f.want(f.run(200), "titles improved")
		f.wantPosts(0) // its window had ended before the first pass, which may have followed a lost database
	})
}

func TestARefusalIsJudgedAgainButAMeasurementIsFinal(t *testing.T) {
	eachDatabase(t, func(t *testing.T, f *fixture) {
		f.Edit(90, "Skill: titles", -10, 1, 2, 3)
		f.settings = []string{"pages: {prefix: /wrong}"}
		if e := f.run(200).Edits[0]; e.Outcome != model.CannotTell || e.Measurement != nil {
			t.Fatalf("got %+v", e)
		}
		f.wantLog("pages.prefix")
		f.settings = []string{"min_visits: 9999999"}
		f.want(f.run(200), "titles too_few_visits")
		f.settings = nil
		f.want(f.run(200), "titles improved")

		f.settings = []string{"min_visits: 9999999"}
		f.want(f.run(201), "titles improved")
		f.want(f.pass(201, jobs.Options{Remeasure: true}), "titles too_few_visits")
	})
}

func TestOlderTrafficCuresARefusal(t *testing.T) {
	eachDatabase(t, func(_ *testing.T, f *fixture) {
		f.Edit(90, "Skill: titles", -10, 1, 2, 3)
		f.Export(80, 199)
		f.want(f.pass(200, jobs.Options{}), "titles no_baseline")
		f.want(f.run(200), "titles improved")
	})
}

func TestBadInputLeavesTheDatabaseAsItWas(t *testing.T) {
	eachDatabase(t, func(t *testing.T, f *fixture) {
		f.win()
		stored := func() []any {
			progress, err1 := f.db.Progress(t.Context(), "docs")
			commits, err2 := f.db.History(t.Context(), "docs")
			return []any{progress, commits, errors.Join(err1, err2)}
		}
		before := stored()
		for _, c := range []struct{ setting, file, want string }{
			{"repo: nowhere", "date,page,visits,bounces\n2026-04-01,/a,1,1\n", "nowhere"},
			{"", "date,page,visits\n2026-04-01,/a,1\n", "bounces"},
			{"", "date,page,visits,bounces\n2026-04-01,/a,1,1\n2026-04-02,/a,1,2\n", "traffic.csv"},
		} {
			f.settings = []string{c.setting}
			f.Write("traffic.csv", c.file)
			if _, err := f.try(95, jobs.Options{}); err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %v, want a word of %s", err, c.want)
			}
			if diff := cmp.Diff(before, stored()); diff != "" {
				t.Error(diff)
			}
		}
	})
}

func TestADryRunStoresAndSendsNothing(t *testing.T) {
	eachDatabase(t, func(_ *testing.T, f *fixture) {
		f.win()
		f.Export(0, 120)
		f.want(f.pass(120, jobs.Options{DryRun: true, Deliver: true, QueueHistory: true}), "titles improved")
		f.wantPosts(0)
		f.want(f.pass(89, jobs.Options{})) // neither the edit nor the time was kept
	})
}

func TestTimeOnlyMovesForward(t *testing.T) {
	eachDatabase(t, func(t *testing.T, f *fixture) {
		f.run(100)
		for _, day := range []int{99, 100_000} {
			if _, err := f.try(day, jobs.Options{}); !errors.Is(err, site.ErrBadTime) {
				t.Errorf("day %d: %v", day, err)
			}
		}
	})
}

func TestABoundedOrInterruptedBackfillIsCarriedOn(t *testing.T) {
	eachDatabase(t, func(t *testing.T, f *fixture) {
		const edits = 70 // more than one batch
		for i := range edits {
			f.Edit(40+i, "Skill: titles", 0, i%30)
		}
		f.Export(0, 200)
		if result := f.pass(200, jobs.Options{Days: model.Days{Since: sitetest.Start + 41, Until: sitetest.Start + 42}}); len(result.Changed) != 2 {
			t.Fatalf("judged %d edits of 2 days", len(result.Changed))
		}
		ctx, interrupt := context.WithCancel(t.Context())
		defer interrupt()
		var kept int
		_, err := f.runner(200).Pass(ctx, f.site(), jobs.Options{Progress: func(judged, _ int) { kept = judged; interrupt() }})
		if rest := len(f.pass(200, jobs.Options{}).Changed); err == nil || kept == 0 || rest != edits-2-kept {
			t.Errorf("%d were kept and %d left, after %v", kept, rest, err)
		}
	})
}

func TestOneSitesFailureStopsNoOther(t *testing.T) {
	eachDatabase(t, func(t *testing.T, f *fixture) {
		f.Export(0, 50)
		good, dead := f.site(), f.site()
		dead.Name, dead.Git.Repo = "dead", "nowhere"
		failed := map[string]bool{}
		f.runner(50).Each(t.Context(), []config.Site{dead, {Name: "bad", Problem: errors.New("a bad row")}, good}, jobs.Options{},
			func(result jobs.Result, err error) { failed[result.Site] = err != nil })
		if diff := cmp.Diff(map[string]bool{"dead": true, "bad": true, "docs": false}, failed); diff != "" {
			t.Error(diff)
		}
	})
}

func TestADryRunInThePastSeesNoLaterVerdict(t *testing.T) {
	eachDatabase(t, func(_ *testing.T, f *fixture) {
		f.win()
		f.run(120)
		f.want(f.pass(100, jobs.Options{DryRun: true}), "titles window_open")
	})
}

func TestEditsThatLandTogetherKeepOneOrder(t *testing.T) {
	eachDatabase(t, func(t *testing.T, f *fixture) {
		for i, skill := range []string{"titles", "intros", "examples", "links"} {
			f.Edit(90, "Skill: "+skill, 0, i)
		}
		found := f.run(91)
		if diff := cmp.Diff(found.Edits, f.pass(91, jobs.Options{}).Edits); diff != "" {
			t.Error(diff)
		}
	})
}

func TestMeasuringAgainMakesNoNews(t *testing.T) {
	eachDatabase(t, func(t *testing.T, f *fixture) {
		f.settings = []string{"notify_on: [worsened]"}
		f.win()
		f.want(f.run(110), "titles improved")
		stored, err := f.db.Edits(t.Context(), "docs")
		if err != nil {
			t.Fatal(err)
		}
		stored[0].Outcome = model.NoChange // as an earlier method may have found
		if err := f.db.SaveEdits(t.Context(), stored); err != nil {
			t.Fatal(err)
		}
		f.settings = []string{"notify_on: [improved]"}
		f.want(f.pass(111, jobs.Options{Remeasure: true, Deliver: true}), "titles improved")
		f.wantPosts(0)
	})
}
