package terminal

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/rivo/uniseg"

	"afterword/internal/judge"
	"afterword/internal/message"
	"afterword/internal/model"
	"afterword/internal/query"
	"afterword/internal/store"
	"afterword/internal/testing/golden"
)

var landed = time.Date(2026, 3, 2, 10, 0, 0, 0, time.UTC)

func measured(o model.Outcome, m model.Metric, effect, margin float64) model.Verdict {
	return model.Verdict{Pages: []string{"/a"}, Outcome: o, Metric: m, WindowDays: 14, Measurement: &model.Measurement{
		EditedChange: effect - 2, SiteChange: -2, Effect: effect, Low: effect - margin, High: effect + margin, P: 3.4e-08,
	}}
}

func refused(o model.Outcome, r model.Reason) model.Verdict {
	return model.Verdict{Pages: []string{"/a"}, Outcome: o, Reason: r}
}

func listOf(verdicts ...model.Verdict) []query.Listed {
	edits := make([]model.Edit, len(verdicts))
	for i, v := range verdicts {
		edits[i] = model.Edit{ID: "3f9c2a1b07", Skill: "titles", Landed: landed, Subject: "Retitle", Verdict: v}
	}
	return query.List(edits, store.Site{Zone: time.UTC}, nil)
}

// guardedWin has a guard that stands out, one that does not, and one that was refused.
func guardedWin() model.Verdict {
	v := measured(model.Improved, model.BounceRate, -7.2, 3.1)
	lost := measured(model.Worsened, model.Visits, -18, 6)
	lost.StandsOut = true
	thin := refused(model.CannotTell, model.TooFewVisits)
	thin.Metric = model.ClickRate
	v.Others, v.Confidence = []model.Verdict{lost, measured(model.Improved, model.Clicks, 9, 8), thin}, 0.974
	v.LeftOut = []model.LeftOut{{Page: "/b", Explanation: "—"}, {Page: "/c", Explanation: "—"}}
	return v
}

func detailOf(v model.Verdict) query.Detail {
	day := model.DayOf(landed, time.UTC)
	counts := model.Comparison{Before: model.Tally{Visits: 9000, Bounces: 5400}, After: model.Tally{Visits: 2000, Bounces: 1010}}
	return query.Detail{
		Edit: model.Edit{ID: "3f9c2a1b07", Site: "docs", Skill: "titles", Commits: []string{"a1b2c3d4e5"}, Subject: "Retitle", Landed: landed,
			Attribution: model.BySkillLine, Undone: model.Undone{Files: 1, Of: 48}, Verdict: v},
		Evidence: model.Evidence{Landing: day, Controls: 40, Untouched: counts,
			Pages: []model.PageEvidence{{Page: "/a", From: day - 56, Through: day + 14, Comparison: counts, Weight: 1}}},
		Zone: time.UTC,
	}
}

// views are all that the terminal shows of results.
var views = map[string]func(Screen){
	"edits": func(s Screen) {
		possible := measured(model.Worsened, model.BounceRate, 4, 3.5)
		possible.Confidence = 0.6
		edits := listOf(measured(model.Improved, model.BounceRate, -7.2, 3.1), possible, measured(model.NoChange, model.BounceRate, 1.1, 2.7),
			measured(model.NoChange, model.BounceRate, 6, 8), refused(model.CannotTell, model.NoControl), refused(model.Waiting, model.AwaitingTraffic))
		s.Edits(edits)
		s.Tally(edits)
	},
	"show":       func(s Screen) { s.Detail(detailOf(guardedWin())) },
	"show_count": func(s Screen) { s.Detail(detailOf(measured(model.Improved, model.Clicks, 29, 9))) },
	"skills": func(s Screen) {
		effect := &model.PooledEffect{Effect: 12, Low: 4, High: 20, Level: 95}
		others := &model.Yardstick{Outcome: model.NoChange, Edits: 30, PooledEffect: &model.PooledEffect{Low: -2, High: 3, Level: 95}}
		s.Scores([]model.Score{
			{Skill: "intros", Outcome: model.Worsened, Pooled: 5, Visits: 1200, PooledEffect: effect, Others: others, Edits: model.OutcomeCounts{CannotTell: 5}},
			{Skill: "search", Metric: model.Clicks, Outcome: model.Improved, Pooled: 2, Visits: 801, PooledEffect: effect, Others: others},
			{Skill: "titles", Outcome: model.CannotTell, Reason: model.TooFewEdits, Proposals: model.ProposalCounts{Open: 2}},
		})
	},
	"calibrate": func(s Screen) {
		day := model.DayOf(landed, time.UTC)
		s.Calibration(judge.Calibration{Metric: model.Visits, From: day, Through: day + 200, Placebos: 400, Judged: 150, False: 6, FalseRate: 4, Sizes: []judge.Reach{
			{Pages: 1, Placebos: 200, Reason: model.TooNoisy}, {Pages: 10, Placebos: 200, Judged: 150, SmallestEffect: 11.24, Found: 81, WaitDays: 31},
		}})
	},
}

func TestViewsArePlainWordsThatFitTheTerminal(t *testing.T) {
	code := regexp.MustCompile(`[a-z]_[a-z]|\de-0|p = |[Pp]ooled|[ (][-+]\d|[{}]`)
	for name, view := range views {
		for _, language := range message.Languages() {
			var out strings.Builder
			view(Screen{out: &out, width: 80, isTerm: true}.In(language))
			golden.Check(t, name+"_"+language, out.String())
			for line := range strings.Lines(out.String()) {
				if code.MatchString(line) || uniseg.StringWidth(line) > 80 {
					t.Errorf("%s in %s has a code, a sign or too much in %q", name, language, line)
				}
			}
		}
	}
}

func TestEditsOfSeveralMetricsEachNameTheirOwn(t *testing.T) {
	var out strings.Builder
	New(&out).Edits(listOf(guardedWin(), measured(model.Improved, model.Clicks, 29, 9)))
	for _, want := range []string{`bounce rate +improved +7 points better \(4 to 10\); worse: visits `, `search clicks +improved +29% better \(20% to 38%\)`} {
		if !regexp.MustCompile(want).MatchString(out.String()) {
			t.Errorf("no %s in\n%s", want, out.String())
		}
	}
}

func TestARefusalShowsNoRateFromAfterTheEdit(t *testing.T) {
	var out strings.Builder
	New(&out).Detail(detailOf(refused(model.CannotTell, model.TooNoisy)))
	if got := out.String(); !strings.Contains(got, "60.0%") || strings.Contains(got, "50.5%") {
		t.Error(got)
	}
}
