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
	"afterword/internal/wire"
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

func forecastOf(m model.Metric, randomised bool) wire.Forecast {
	day := model.DayOf(landed, time.UTC)
	return wire.Forecast{
		Metric: wire.NewMetric(m), Measurable: true, Margin: 5.86, SmallestEffect: 8.42, WindowDays: 28, VerdictOn: day + 31, TrafficThrough: day - 1,
		Design: wire.Design{Randomised: randomised},
	}
}

func thinPreview(explanation string) wire.Preview {
	f := forecastOf(model.Metric{Name: "thumbs-up rate", HigherIsBetter: true, Of: "votes"}, false)
	f.Measurable, f.Reason, f.Explanation = false, model.TooFewVisits, explanation
	return wire.Preview{Site: "docs", Pages: []string{"/a"}, Forecast: f}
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
	"plan": func(s Screen) {
		s.Plan(wire.Plan{
			ID: "77aa00bb11", Site: "docs", Skill: "titles", Edit: []string{"/a", "/b"}, HoldOut: []string{"/c", "/d"}, Effect: 7, LandBy: landed,
			Forecast: forecastOf(model.BounceRate, true), Recent: []wire.RecentCounts{{Page: "/a", Visits: 1840, Rate: new(61.0)}, {Page: "/b", Visits: 95, Rate: new(70.55)}},
			Skipped: []wire.Skipped{{Page: "/e", Why: "—"}},
		})
		s.Gap()
		s.Plan(wire.Plan{Site: "docs", Skill: "search", Edit: []string{"/a"}, Enough: true, Forecast: forecastOf(model.Clicks, false), Recent: []wire.RecentCounts{{Page: "/a", Visits: 420}}})
		s.PlanCancelled("77aa00bb11", "docs")
	},
	"preview": func(s Screen) {
		f := forecastOf(model.ClickRate, false)
		f.LeftOut, f.Plan, f.Deviation = []wire.LeftOut{{Page: "/b", Reason: model.TooFewVisits}}, "77aa00bb11", "—"
		s.Preview(wire.Preview{Site: "docs", Pages: []string{"/a", "/b", "/c"}, Forecast: f, HeldOut: []string{"/c"}, Disturbs: []string{"3f9c2a1b07"}})
		s.Gap()
		s.Preview(thinPreview("—"))
		s.Gap()
		s.Preview(wire.Preview{Site: "docs"})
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

func TestAWaitingEditShowsNoCountFromAfterIt(t *testing.T) {
	var out strings.Builder
	New(&out).Detail(detailOf(refused(model.Waiting, model.WindowOpen)))
	if got := out.String(); !strings.Contains(got, "5,400/9,000") || strings.Contains(got, "2,000") {
		t.Error(got)
	}
}

func TestAnEditBeyondTheTrafficHasNoTableOfZeros(t *testing.T) {
	d := detailOf(refused(model.Waiting, model.AwaitingTraffic))
	d.Evidence = model.Evidence{Pages: []model.PageEvidence{{Page: "/a"}}}
	var out strings.Builder
	New(&out).Detail(d)
	if got := out.String(); !strings.Contains(got, "/a") || strings.Contains(got, "0/0") {
		t.Error(got)
	}
}

func TestTheTallyCountsEachMetricsReasonApart(t *testing.T) {
	visits, clicks := refused(model.CannotTell, model.TooFewVisits), refused(model.CannotTell, model.TooFewVisits)
	clicks.Metric = model.Clicks
	var out strings.Builder
	New(&out).Tally(listOf(visits, clicks, clicks))
	if !regexp.MustCompile(`2 too few clicks .*\n +1 too few visits`).MatchString(out.String()) {
		t.Error(out.String())
	}
}

func TestAMarkdownPreviewIsFitForAPublicPullRequest(t *testing.T) {
	p := thinPreview("The edited pages had 193 votes before the edit.")
	p.Pages, p.Plan, p.Deviation = append([]string{"/a`b"}, make([]string, 22)...), "77aa00bb11", "The skill changed /@all/[x](https://y)<b>"
	var plain, markdown strings.Builder
	New(&plain).Preview(p)
	if err := New(&markdown).PreviewMarkdown(p); err != nil || !strings.Contains(plain.String(), "193") {
		t.Fatalf("%v\n%s", err, plain.String())
	}
	for part, want := range map[string]bool{
		"too few votes": true, "- `/aˋb`\n": true, "- and 3 more": true,
		"193": false, "@all": false, "[x]": false, "https://": false, "<b>": false,
	} {
		if strings.Contains(markdown.String(), part) != want {
			t.Errorf("has %q is not %t:\n%s", part, want, markdown.String())
		}
	}
}

func TestAChosenWindowIsCalledExploratory(t *testing.T) {
	d := detailOf(guardedWin())
	d.Exploratory = true
	var out strings.Builder
	if New(&out).Detail(d); !strings.Contains(out.String(), "Exploratory") {
		t.Error(out.String())
	}
}
