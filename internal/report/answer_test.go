package report

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"afterword/internal/model"
)

// stepsOf returns each step as a line of text.
func stepsOf(a answer) (lines []string) {
	for _, s := range a.Steps {
		line := s.Text
		for _, l := range s.Links {
			line += " " + l.Text
		}
		for _, p := range s.Pages {
			line += " " + p.Path
		}
		lines = append(lines, line)
	}
	return lines
}

func TestAnswer(t *testing.T) {
	const plan = "Edit more pages, or busier ones, at once: that makes an effect easier to see. “afterword plan” picks them."
	with := func(outcome model.Outcome, effect float64, change func(*model.Edit)) Site {
		e := entry(2, outcome, effect, 3)
		e.Edit.Subject, e.Edit.NextPages = "Retitle", []string{"/next"}
		change(&e.Edit)
		return only(e)
	}
	harm := []model.Verdict{{Metric: model.Clicks, Outcome: model.Worsened, StandsOut: true}}
	asItIs := func(*model.Edit) {}
	for name, test := range map[string]struct {
		site     Site
		headline string
		steps    []string
	}{
		"a win":         {with(model.Improved, -9, asItIs), "1 edit helped.", []string{"Try the same as in “Retitle” on: /next"}},
		"harm":          {with(model.Worsened, 9, asItIs), "1 edit hurt.", []string{"Review, and consider undoing: Retitle"}},
		"harm, undone":  {with(model.Worsened, 9, func(e *model.Edit) { e.Reverted = true }), "1 edit hurt.", []string{plan}},
		"a refusal":     {with(model.CannotTell, -9, asItIs), "No edit can be judged yet.", []string{plan}},
		"only possible": {with(model.Improved, -4, func(e *model.Edit) { e.Confidence = 0.5 }), "No edit has clearly helped or hurt.", []string{plan}},
		"a win that harmed a guard": {
			with(model.Improved, -9, func(e *model.Edit) { e.Others = harm }),
			"1 edit helped.", []string{"Review, and consider undoing: Retitle"},
		},
		"no change, and a guard that fell": {
			with(model.NoChange, 0, func(e *model.Edit) { e.Others = harm }), "No edit has clearly helped or hurt.", []string{plan},
		},
		"skills alone": {
			sample(0), "1 skill helps on average. 1 skill hurts on average.",
			[]string{"Review before running again: Docs shortener", "Keep using: docs-title-rewriter"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			a := sectionOf(test.site).Answer
			if a.Headline != test.headline {
				t.Errorf("the headline is %q, want %q", a.Headline, test.headline)
			}
			if diff := cmp.Diff(test.steps, stepsOf(a)); diff != "" {
				t.Errorf("steps (-want +got):\n%s", diff)
			}
		})
	}
}

func TestAPossibleWinIsNotListedAsAWin(t *testing.T) {
	e := entry(2, model.Improved, -4, 3.5)
	e.Edit.Confidence = 0.559
	wantAll(t, write(t, only(e)), "Nothing has been shown to help.", "Possibly, but it may be chance:", `"badge">possibly improved<`, "55% likely to be real")
}

func TestEditsOutsideTheTrafficAreFoldedWithTheCure(t *testing.T) {
	fresh, overdue, measured, old := entry(0, model.Waiting, 0, 0), entry(30, model.Waiting, 0, 0), entry(90, model.Improved, -9, 3), entry(400, model.CannotTell, 0, 0)
	overdue.Edit.Reason = model.AwaitingTraffic
	site := only(fresh, overdue, measured, old)
	site.Series[model.BounceRate] = Series{Days: model.Days{Since: today - 300, Until: today - 60}}
	site.Scores = []model.Score{{Skill: fresh.Edit.Skill, Outcome: model.Waiting, Reason: model.WindowOpen}}
	s := sectionOf(site)
	var got []string
	for _, f := range s.Folds {
		got = append(got, f.Heading+" "+f.Cure)
	}
	want := []string{
		"2 edits are too recent for the traffic. Bounce rate is known only up to 2026-04-02. Load newer traffic, and run “afterword run”.",
		"1 edit is older than the traffic. Bounce rate is known only from 2025-08-05. If your analytics goes back further, load that, and run “afterword backfill”.",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	if diff := cmp.Diff(want[:1], stepsOf(s.Answer)); diff != "" {
		t.Errorf("steps (-want +got):\n%s", diff)
	}
	if len(s.Within) != 1 || !strings.Contains(s.ScoreRows[0].Finding, "newer traffic") {
		t.Errorf("%d edits are left, and the skill reads %q", len(s.Within), s.ScoreRows[0].Finding)
	}

	site.Edits, site.Series[model.BounceRate] = []Entry{fresh}, Series{Days: model.Days{Since: today - 300, Until: today - 12}}
	if folds := sectionOf(site).Folds; folds != nil {
		t.Errorf("an edit whose traffic is on its way is folded: %s", folds[0].Heading)
	}
}
