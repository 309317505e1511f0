package jobs_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"afterword/internal/model"
	"afterword/internal/sim"
	"afterword/internal/testing/sitetest"
	"afterword/jobs"
)

const (
	withSearch = "search: {file: search.csv}"
	forClicks  = "goals: [{skill: titles, metric: clicks}]"
)

// runWithSearch is run, with the search file exported up to three days before, as late as Search Console has it.
func (f *fixture) runWithSearch(search *sim.Site, day int) jobs.Result {
	f.t.Helper()
	var text bytes.Buffer
	if err := search.Copy(search.Start, sitetest.Start+model.Day(day-3), 0).WriteColumns(&text, "impressions", "clicks"); err != nil {
		f.t.Fatal(err)
	}
	f.Write("search.csv", text.String())
	return f.run(day)
}

func (f *fixture) wantMessage(says ...string) string {
	f.t.Helper()
	text := f.wantPosts(1)[0].Data.Text
	for _, part := range says {
		if !strings.Contains(text, part) {
			f.t.Errorf("the message does not say %q:\n%s", part, text)
		}
	}
	return text
}

func TestOnlyTheGoalDecides(t *testing.T) {
	eachDatabase(t, func(t *testing.T, f *fixture) {
		f.settings = []string{withSearch, forClicks}
		search := f.Traffic.Search(1)
		f.runWithSearch(search, 89)
		f.Edit(90, "Retitle\n\nSkill: titles", +12, 1, 2, 3)
		search.AddClicks([]int{1, 2, 3}, sitetest.Start+94, 0.5)
		result := f.runWithSearch(search, 125)
		f.want(result, "titles improved")
		if e := result.Edits[0]; e.Metric != model.Clicks || e.Low > 50 || e.High < 50 || len(e.Others) != 3 {
			t.Errorf("got %+v, %+v", e.Verdict, e.Measurement)
		}
		if text := f.wantMessage("search clicks", "% better", "Bounce rate moved too", "points worse"); strings.Contains(text, "Next to try") {
			t.Errorf("a win that raised the bounce rate recommends more:\n%s", text)
		}
	})
}

func TestAWinThatCostReadersSaysSoWithARange(t *testing.T) {
	eachDatabase(t, func(_ *testing.T, f *fixture) {
		f.win()
		f.Traffic.Alter([]int{1, 2, 3}, sitetest.Start+91, f.Traffic.End(), func(c sim.Cell) sim.Cell {
			bounces := f.Traffic.Some(c.Bounces, 0.8)
			return sim.Cell{Visits: bounces + f.Traffic.Some(c.Visits-c.Bounces, 0.8), Bounces: bounces}
		})
		f.want(f.run(110), "titles improved")
		f.wantMessage("visits moved too", "% worse (95% range")
	})
}

func TestASiteWithOneRateHearsOfNoGainInVisits(t *testing.T) {
	eachDatabase(t, func(t *testing.T, f *fixture) {
		f.win()
		f.Traffic.Alter([]int{1, 2, 3}, sitetest.Start+91, f.Traffic.End(), func(c sim.Cell) sim.Cell {
			return c.Add(sim.Cell{Visits: c.Visits / 4, Bounces: c.Bounces / 4})
		})
		f.want(f.run(110), "titles improved")
		if text := f.wantMessage("Bounce rate"); strings.Contains(text, "moved too") {
			t.Error(text)
		}
	})
}

func TestAGoalChosenAfterTheWindowPostsNothing(t *testing.T) {
	for _, passAfterWindow := range []bool{true, false} {
		f := &fixture{Site: sitetest.New(t), t: t, db: open(t, filepath.Join(t.TempDir(), "db")), settings: []string{withSearch, "notify_on: [improved]"}}
		search := f.Traffic.Search(1)
		f.runWithSearch(search, 89)
		f.Edit(90, "Retitle\n\nSkill: titles", 0, 1, 2, 3)
		search.AddClicks([]int{1, 2, 3}, sitetest.Start+94, 0.5)
		if passAfterWindow {
			f.runWithSearch(search, 120)
		}
		f.settings = append(f.settings, forClicks)
		f.runWithSearch(search, 125)
		f.runWithSearch(search, 160)
		f.want(f.pass(161, jobs.Options{Remeasure: true, Deliver: true}), "titles improved")
		f.wantPosts(0)
	}
}

func TestOneSourceFailingLeavesTheOthersWorking(t *testing.T) {
	eachDatabase(t, func(t *testing.T, f *fixture) {
		f.settings = []string{withSearch}
		search := f.Traffic.Search(1)
		f.runWithSearch(search, 89)
		f.Edit(90, "Retitle\n\nSkill: titles", -10, 1, 2, 3)
		if err := os.Remove(filepath.Join(f.Dir, "search.csv")); err != nil {
			t.Fatal(err)
		}
		f.Export(0, 109)
		if _, err := f.try(110, jobs.Options{Deliver: true}); err == nil || !strings.Contains(err.Error(), "search.csv") {
			t.Errorf("got %v, want the missing file named", err)
		}
		f.wantPosts(1)
		for _, guard := range f.runWithSearch(search, 111).Edits[0].Others {
			if !guard.Outcome.Measured() {
				t.Errorf("once the source is back, %s is %s: %s", guard.Metric, guard.Outcome, guard.Explanation)
			}
		}
		f.wantPosts(1)
	})
}

func TestAFollowUpWaitsForAGuardThatIsAboutToSettle(t *testing.T) {
	eachDatabase(t, func(_ *testing.T, f *fixture) {
		f.settings = []string{withSearch}
		search := f.Traffic.Search(1)
		f.runWithSearch(search, 89)
		f.Edit(90, "Retitle\n\nSkill: titles", -10, 1, 2, 3)
		search.Alter([]int{1, 2, 3}, sitetest.Start+92, search.End(), func(c sim.Cell) sim.Cell { return sim.Cell{Visits: c.Visits, Bounces: search.Some(c.Bounces, 0.6)} })
		for day := 104; day <= 110; day++ {
			f.runWithSearch(search, day)
		}
		f.wantMessage("search clicks moved too", "% worse")
	})
}

func TestALateGuardLeavesTheEvidenceAlone(t *testing.T) {
	eachDatabase(t, func(t *testing.T, f *fixture) {
		f.settings = []string{withSearch}
		search := f.Traffic.Search(1)
		f.runWithSearch(search, 89)
		f.Edit(90, "Retitle\n\nSkill: titles", -10, 1, 2, 3)
		f.want(f.run(110), "titles improved") // the search file is as it was
		e := f.runWithSearch(search, 115).Edits[0]
		if evidence, err := f.db.Evidence(t.Context(), "docs", e.ID); err != nil || len(evidence.Pages) != 3 {
			t.Errorf("got %+v, %v", evidence, err)
		}
	})
}

func TestMeasuringAgainRenewsTheEvidenceOfAnEditThatAwaitsAGuard(t *testing.T) {
	eachDatabase(t, func(t *testing.T, f *fixture) {
		f.settings = []string{withSearch}
		search := f.Traffic.Search(1)
		f.runWithSearch(search, 89)
		f.Edit(90, "Retitle\n\nSkill: titles", -10, 1, 2, 3)
		f.want(f.runWithSearch(search, 107), "titles improved")
		f.settings = append(f.settings, "min_visits: 9999999")
		e := f.pass(107, jobs.Options{Remeasure: true}).Edits[0]
		if evidence, err := f.db.Evidence(t.Context(), "docs", e.ID); err != nil || e.Outcome != model.Waiting || evidence.Controls > 0 {
			t.Errorf("a %s edit has the evidence %+v, %v", e.Outcome, evidence, err)
		}
	})
}
