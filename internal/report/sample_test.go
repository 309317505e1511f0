package report

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"afterword/internal/model"
)

var (
	now   = time.Date(2026, time.June, 1, 6, 17, 0, 0, time.UTC)
	today = model.DayOf(now, time.UTC)
)

// entry makes up an edit of six pages whose bounce rate moved by effect. Whatever the outcome,
// it has counts from after the landing, so that the report has to hold them back itself.
func entry(n int, outcome model.Outcome, effect, margin float64) Entry {
	random := rand.New(rand.NewPCG(uint64(n), 1))
	tally := func(visits int, rate float64) model.Tally {
		return model.Tally{Visits: visits, Bounces: int(float64(visits) * (rate + 2*random.NormFloat64()) / 100)}
	}
	landed := now.AddDate(0, 0, -10-25*min(n, 1)-n)
	landing := model.DayOf(landed, time.UTC)
	e := Entry{
		Edit: model.Edit{
			ID: model.NewID(fmt.Sprint(n)), Skill: "docs-title-rewriter", Landed: landed,
			Commits: []string{model.NewID("commit", fmt.Sprint(n))}, Subject: "Rewrite the guides' titles",
			Verdict: model.Verdict{Outcome: outcome, WindowDays: 28, Visits: 1840, VisitsBefore: 9120, ChangeKind: model.KindTitle},
		},
		Evidence: model.Evidence{Landing: landing, Controls: 74, Untouched: model.Comparison{Before: tally(81200, 48), After: tally(17450, 47)}},
	}
	for i, name := range strings.Fields("install quickstart configuration upgrading plugins troubleshooting") {
		e.Edit.Pages = append(e.Edit.Pages, "/guide/"+name)
		e.Evidence.Pages = append(e.Evidence.Pages, model.PageEvidence{
			Page: "/guide/" + name, Comparison: model.Comparison{Before: tally(2770-500*i, 61), After: tally(557-100*i, 61+effect)},
		})
	}
	for w := -12; w < 4; w++ {
		start, rate := landing+model.Day(week*w), 61.0
		if w >= 0 {
			start, rate = start+1, rate+effect
		}
		e.Evidence.Weeks = append(e.Evidence.Weeks, model.Week{Start: start, Edited: tally(460, rate), Untouched: tally(4100, 48)})
	}
	switch outcome {
	case model.Waiting:
		e.Edit.Reason, e.Edit.NextLook = model.WindowOpen, landing+17
		e.Edit.Explanation = "The 14-day window is still open."
	case model.CannotTell:
		e.Edit.Reason, e.Edit.Explanation = model.TooNoisy, "Even 56 days give a margin of 11 points, and a verdict needs 8 or less."
	default:
		e.Edit.Measurement = &model.Measurement{EditedChange: effect - 1, SiteChange: -1, Effect: effect, Low: effect - margin, High: effect + margin}
	}
	return e
}

// sample is a site with every kind of verdict, in turn.
func sample(edits int) Site {
	s := Site{Name: "docs", Language: "en", Today: today, CommitURL: "https://github.com/acme/docs/commit/", Links: model.Links{Site: "https://docs.example"}, Scores: []model.Score{
		{
			Skill: "docs-title-rewriter", Description: "Rewrites page titles to match what readers search for.",
			Outcome: model.Improved, Pooled: 14, Visits: 21480, PooledEffect: &model.PooledEffect{Effect: -5.2, Low: -7.4, High: -3, Level: 95},
			Edits:     model.OutcomeCounts{Improved: 5, NoChange: 3, CannotTell: 6, Waiting: 1},
			Proposals: model.ProposalCounts{Open: 2, Landed: 15, Reverted: 1},
		},
		{
			Skill: "docs-shortener", DisplayName: "Docs shortener", Audit: true,
			Outcome: model.Worsened, Pooled: 6, Visits: 7300, PooledEffect: &model.PooledEffect{Effect: 4.1, Low: 0.6, High: 7.6, Level: 95},
			Edits: model.OutcomeCounts{Worsened: 2, NoChange: 4},
		},
		{
			Skill: "docs-link-fixer", Outcome: model.CannotTell, Reason: model.TooFewVisits,
			Explanation: "Its 2 edits had 61 visits, and a verdict needs 100.", Edits: model.OutcomeCounts{CannotTell: 2},
		},
	}}
	kinds := []struct {
		outcome        model.Outcome
		effect, margin float64
	}{
		{model.Waiting, -9, 0}, {model.Improved, -9, 3.2}, {model.CannotTell, -9, 0},
		{model.Worsened, 8, 4.5}, {model.NoChange, 0.6, 3}, {model.NoChange, -2, 7},
	}
	for n := range edits {
		k := kinds[n%len(kinds)]
		s.Edits = append(s.Edits, entry(n, k.outcome, k.effect, k.margin))
	}
	s.Series = map[model.Metric]Series{model.BounceRate: {Days: model.Days{Since: today - 3000, Until: today - 1}}}
	return s
}

// withHistory gives a site's /guide/install a former URL, 30 weeks of traffic, and one change besides its edits.
func withHistory(s Site) Site {
	h := model.PageHistory{URLs: []string{"/install", "/guide/install"}, Published: true, Start: today - 30*week}
	for w := range 30 {
		h.Weeks = append(h.Weeks, model.Tally{Visits: 200, Bounces: 80 + 2*w})
	}
	h.Changes, s.Subjects = []model.PageChange{{Day: today - 100, Commit: "c0ffee0123"}}, map[string]string{"c0ffee0123": script}
	for _, e := range slices.Backward(s.Edits) {
		if slices.Contains(e.Edit.Pages, "/guide/install") {
			h.Changes = append(h.Changes, model.PageChange{Day: e.Evidence.Landing, Commit: e.Edit.Commits[0], Edit: e.Edit.ID})
		}
	}
	series := s.Series[model.BounceRate]
	series.Pages = []model.PageHistory{h}
	s.Series[model.BounceRate] = series
	return s
}

func sectionOf(s Site) *section {
	return newSection(Report{Sites: []Site{s}, Now: now}, 0, languages{}.get(s.Language))
}

const script = "/<script>alert(1)</script>"

// awkward is a site with markup, escape codes and a very long word wherever users' text can go.
func awkward() Site {
	odd := script + `"><img src=x onerror=alert(2)>` + "\x1b[31m\u202e" + strings.Repeat("W", 300)
	s := sample(3)
	s.Name, s.Language = odd, "ru"
	s.Scores[0].DisplayName, s.Scores[0].Description, s.Scores[2].Explanation = odd, odd, odd
	for i := range s.Edits {
		e := &s.Edits[i]
		e.SkillName, e.Edit.Skill, e.Edit.Subject, e.Edit.Explanation, e.Edit.Metric.Name = odd, odd, odd, odd, odd
		e.Edit.Pages[0], e.Evidence.Pages[0].Page, e.Evidence.Pages[1].Page = script, script, odd
		e.Edit.NextPages, e.Edit.LeftOut = []string{odd}, []model.LeftOut{{Page: odd, Explanation: odd}}
	}
	return s
}

func write(t testing.TB, sites ...Site) string {
	t.Helper()
	var page bytes.Buffer
	if err := Write(&page, Report{Sites: sites, Now: now}); err != nil {
		t.Fatal(err)
	}
	return page.String()
}
