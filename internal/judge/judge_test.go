package judge

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"afterword/internal/model"
	"afterword/internal/sim"
)

const (
	landing model.Day = 20000
	later             = landing + tail + 1 // when every window is complete
)

var six = []int{3, 4, 5, 6, 7, 8}

// calmRepo returns a site so busy and steady that an edit's effect is plain to see.
func calmRepo() *repo { return calmRepoOf(30, 6000) }

func calmRepoOf(pages int, daily float64) *repo {
	return newRepo(sim.New(sim.Options{
		Seed: 1, Pages: pages, Daily: daily, Start: landing - 120, Days: 120 + 1 + tail,
		PageDrift: 0.01, SectionDrift: 0.01, VisitDrift: 0.02,
	}))
}

func (r *repo) judge(e model.Edit) model.Judgement {
	return must(r.site(defaults, later).Edit(context.Background(), e))
}

func (r *repo) silence(pages []int, from, through model.Day) {
	r.Alter(pages, from, through, nobody)
}

func nobody(sim.Cell) sim.Cell { return sim.Cell{} }

// expect checks a verdict's outcome, its reason, and that its explanation has some words.
func expect(t *testing.T, v model.Verdict, outcome model.Outcome, reason model.Reason, words ...string) {
	t.Helper()
	if v.Outcome != outcome || v.Reason != reason || (v.Measurement != nil) != outcome.Measured() {
		t.Fatalf("got %s %s (%s) %+v, want %s %s", v.Outcome, v.Reason, v.Explanation, v.Measurement, outcome, reason)
	}
	for _, w := range words {
		if !strings.Contains(v.Explanation, w) {
			t.Errorf("the explanation %q lacks %q", v.Explanation, w)
		}
	}
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %.2f, want %g±%g", what, got, want, tolerance)
	}
}

func TestSixPagesFallNineWhileTheSiteFallsTwo(t *testing.T) {
	r := calmRepo()
	e := r.edit("skill", landing, six...)
	still := r.judge(e).Verdict
	r.Plant(six, landing+1, -9)
	r.Plant(slices.Delete(r.All(), 3, 9), landing+1, -2)
	j := r.judge(e)
	v := j.Verdict
	expect(t, v, model.Improved, "")
	near(t, "the effect", v.Effect, -7, 1.2)
	near(t, "the edited pages' change", v.EditedChange-still.EditedChange, -9, 0.7)
	near(t, "the site's change", v.SiteChange-still.SiteChange, -2, 0.7)
	near(t, "their difference", v.EditedChange-v.SiteChange, v.Effect, 1e-9)
	near(t, "the change in visits", v.VisitsChange, 0, 5)
	if v.WindowDays != 14 || j.Completed != landing+17 || v.Method != Method || v.Confidence < 0.99 || len(v.Pages) != 6 {
		t.Errorf("got %+v", j)
	}
}

func TestTheSameFallEverywhereIsNoChange(t *testing.T) {
	for _, pages := range [][]int{six, {0}, {1, 20}} {
		r := calmRepo()
		e := r.edit("skill", landing, pages...)
		r.Plant(r.All(), landing+1, -9)
		expect(t, r.judge(e).Verdict, model.NoChange, "")
	}
}

func TestLargeEffectsAreNotTakenForBrokenTracking(t *testing.T) {
	for _, effect := range []float64{-20, 15} {
		var found rate
		for p := range simulated("medium", 150, 1500).placebos(edits(40), random, busiest, single) {
			p.Plant(p.edited, p.landing+1, effect)
			found.add(claims(p.judge(defaults, 0).Verdict.Outcome))
		}
		t.Logf("%g points: found %v", effect, found)
		found.atLeast(t, "large effects found", 0.85)
	}
}

func TestHigherIsBetter(t *testing.T) {
	r := calmRepo()
	e := r.edit("skill", landing, six...)
	r.Plant(six, landing+1, 7)
	expect(t, r.judge(e).Verdict, model.Worsened, "")
	settings := defaults
	settings.Metric = model.Metric{Name: "sign-up rate", HigherIsBetter: true}
	j := must(r.site(settings, later).Edit(context.Background(), e))
	expect(t, j.Verdict, model.Improved, "")
	for _, url := range j.Verdict.NextPages {
		if rate := r.Tally(slices.Index(r.Pages, url), landing+1, landing+14).Percent(); rate >= j.Evidence.Untouched.After.Percent() {
			t.Errorf("%s is recommended, but does well at %.0f%%", url, rate)
		}
	}
	if j.Verdict.Metric != settings.Metric || len(j.Verdict.NextPages) == 0 {
		t.Errorf("got %+v", j.Verdict)
	}
}

func TestTwentyTwoVisitsCannotTell(t *testing.T) {
	r := calmRepo()
	r.silence([]int{9}, r.Start, r.End())
	r.Alter([]int{9}, landing-11, landing-1, func(sim.Cell) sim.Cell { return sim.Cell{Visits: 2, Bounces: 2} })
	r.Alter([]int{9}, landing+1, landing+8, func(sim.Cell) sim.Cell { return sim.Cell{Visits: 1} })
	v := r.judge(r.edit("skill", landing, 9)).Verdict
	if v.Outcome != model.CannotTell || v.Measurement != nil || v.VisitsBefore != 22 || v.Visits != 8 {
		t.Errorf("got %+v", v)
	}
	expect(t, v, model.CannotTell, model.TooFewVisits, "22 visits before", "8 in the 56 days", "100 are needed")
}

func TestHopelessEditsAreRefusedAfterEightWeeks(t *testing.T) {
	r := calmRepoOf(30, 150)
	e := r.edit("skill", landing, 24)
	early := must(r.site(defaults, landing+58).Edit(context.Background(), e))
	expect(t, early.Verdict, model.Waiting, model.WindowOpen, "A shorter wait", "for 56 days")
	j := must(r.site(defaults, landing+59).Edit(context.Background(), e))
	expect(t, j.Verdict, model.CannotTell, model.TooNoisy, "the limit is 8")
	if early.Verdict.NextLook != landing+59 || j.Verdict.WindowDays != 56 || !Counts(model.Edit{Skill: "skill", Verdict: j.Verdict}) {
		t.Errorf("waiting: %+v; refused: %+v", early, j)
	}
}

func TestAnEditWaitsLongerOnlyWhereThatWillBeEnough(t *testing.T) {
	r := newRepo(sim.New(sim.Options{Seed: 1, Pages: 60, Daily: 400, Start: landing - Lookback, Days: Lookback + Lookahead + 5, VisitDrift: 0.02}))
	s := r.site(defaults, r.End()+1)
	var paidOff rate
	for page := range r.Pages {
		v := must(Measure(t.Context(), r.Traffic(), defaults, s.today, landing, r.Pages[page:page+1], 0)).Verdict
		if v.WindowDays > usualWait {
			paidOff.add(v.Outcome.Measured())
		} else if v.WindowDays == usualWait && v.Reason == model.TooNoisy && page%4 == 0 {
			longest := must(Measure(t.Context(), r.Traffic(), defaults, s.today, landing, r.Pages[page:page+1], Lookahead)).Verdict
			if longest.Measurement != nil && longest.High-longest.Effect < 7 {
				t.Errorf("page %d was given up on, although the longest window gives %+v", page, longest.Measurement)
			}
		}
	}
	if t.Logf("the wait paid off for %v", paidOff); paidOff.tries < 5 {
		t.Error("too few edits waited")
	}
	paidOff.atLeast(t, "long waits that ended in a measurement", 0.9)
}

func TestARefusalQuotesItsOwnCounts(t *testing.T) {
	r := calmRepo()
	r.silence(six, r.Start, r.End())
	r.Alter(six[:1], landing-6, landing+3, func(sim.Cell) sim.Cell { return sim.Cell{Visits: 1} })
	r.Alter(six[1:2], landing-20, landing+9, func(sim.Cell) sim.Cell { return sim.Cell{Visits: 1} })
	v := r.judge(r.edit("skill", landing, six[:2]...)).Verdict
	if expect(t, v, model.CannotTell, model.TooFewVisits, "26 visits before the edit and 12 in"); v.VisitsBefore != 26 || v.Visits != 12 {
		t.Errorf("the fields say %d and %d", v.VisitsBefore, v.Visits)
	}
}

func TestJudgingObeysItsContext(t *testing.T) {
	r := calmRepo()
	e := r.edit("skill", landing, six...)
	e.Verdict = r.judge(e).Verdict
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, editErr := r.site(defaults, later).Edit(ctx, e)
	_, skillsErr := r.site(defaults, later).Skills(ctx, []model.Edit{e}, nil)
	if !errors.Is(editErr, context.Canceled) || !errors.Is(skillsErr, context.Canceled) {
		t.Errorf("got %v and %v", editErr, skillsErr)
	}
}

func TestWaiting(t *testing.T) {
	r := calmRepo()
	e := r.edit("skill", landing, six...)
	r.Plant(six, landing+1, -20)
	for today := landing; today < landing+17; today++ {
		j := must(r.site(defaults, today).Edit(context.Background(), e))
		expect(t, j.Verdict, model.Waiting, model.WindowOpen, (landing + 14).String())
		seen := j.Verdict.Visits + j.Evidence.Pages[0].After.Visits + j.Evidence.Untouched.After.Visits
		if j.Verdict.NextLook != landing+17 || seen > 0 || j.Completed != 0 || j.Evidence.Weeks[len(j.Evidence.Weeks)-1].Start >= landing {
			t.Fatalf("on day %d: %+v", today-landing, j)
		}
	}
	r.silence(r.All(), landing+15, r.End())
	expect(t, r.judge(e).Verdict, model.Waiting, model.AwaitingTraffic, "ends on "+(landing+14).String())
	r.silence(r.All(), r.Start, r.End())
	expect(t, r.judge(e).Verdict, model.Waiting, model.AwaitingTraffic, "no traffic yet")
}

func TestMissingDaysAreNotZeros(t *testing.T) {
	r := calmRepo()
	e := r.edit("skill", landing, six...)
	r.silence(r.All(), landing+3, landing+14)
	v := r.judge(e).Verdict
	expect(t, v, model.NoChange, "")
	near(t, "the change in visits", v.VisitsChange, 0, 5)
	if v.WindowDays != 28 {
		t.Errorf("judged on %d days, although the first 14 were mostly missing", v.WindowDays)
	}
	r.silence(r.All(), landing+3, landing+56)
	expect(t, r.judge(e).Verdict, model.CannotTell, model.TrackingChanged, "only 2 of the 56 days")
	r.silence(r.All(), r.Start, landing-25)
	expect(t, r.judge(e).Verdict, model.CannotTell, model.NoBaseline, "covers 24 days", "28 are needed")
}

func TestABusyPageThatFallsSilentIsNotAQuietOne(t *testing.T) {
	r := calmRepo()
	r.silence([]int{3}, landing+1, r.End())
	expect(t, r.judge(r.edit("skill", landing, 3)).Verdict, model.CannotTell, model.TrackingChanged, "no visits", "were due")
}

func TestGuardsNameTheirCause(t *testing.T) {
	for name, c := range map[string]struct {
		apply  func(labEdit)
		reason model.Reason
		words  string
	}{
		"bot":       {func(p labEdit) { p.crowd(six, landing+1, p.End(), 1, 100) }, model.AudienceChanged, "-fold after the edit"},
		"no tag":    {func(p labEdit) { p.Alter(six, landing+2, p.End(), nobody) }, model.TrackingChanged, "analytics tag"},
		"one page":  {func(p labEdit) { p.keepBounces(six[5:], landing+5, 0) }, model.TrackingChanged, "From " + (landing + 5).String()},
		"site-wide": {func(p labEdit) { p.keepBounces(p.All(), landing-5, 0.1) }, model.TrackingChanged, "the untouched pages"},
		"trend":     {trend(-0.5), model.AlreadyMoving, "points better each week"},
	} {
		t.Run(name, func(t *testing.T) {
			r := calmRepo()
			c.apply(labEdit{Site: r.Site, landing: landing, edited: six})
			j := r.judge(r.edit("skill", landing, six...))
			expect(t, j.Verdict, model.CannotTell, c.reason, c.words)
			if Counts(model.Edit{Skill: "skill", Verdict: j.Verdict}) || j.Verdict.WindowDays != 14 {
				t.Errorf("after %d days, or counted towards a score", j.Verdict.WindowDays)
			}
		})
	}
}

func TestMeasure(t *testing.T) {
	r := calmRepo()
	r.Plant([]int{3}, landing+1, -8)
	spellings := []string{"https://example.com" + r.Pages[3] + ".html?x=1", r.Pages[3] + "/", "/misspelt"}
	v := must(Measure(context.Background(), r.Traffic(), defaults, later, landing, spellings, 21)).Verdict
	expect(t, v, model.Improved, "")
	if !slices.Equal(v.Pages, []string{"/misspelt", r.Pages[3]}) || len(v.LeftOut) != 1 || v.WindowDays != 21 || v.ChangeKind != "" {
		t.Errorf("got %+v", v)
	}
	expect(t, must(Measure(context.Background(), r.Traffic(), defaults, later, landing, spellings[2:], 0)).Verdict, model.CannotTell, model.NoPages, "never shows /misspelt")
}

func TestCheckWindow(t *testing.T) {
	for days, ok := range map[int]bool{-7: false, 0: false, 7: true, 10: false, 56: true, 112: true, 119: false} {
		if err := CheckWindow(days); (err == nil) != ok {
			t.Errorf("%d days: %v", days, err)
		}
	}
}

func TestASourceThatRecordsNoBouncesIsRefused(t *testing.T) {
	r := calmRepo()
	r.Alter(r.All(), r.Start, r.End(), func(c sim.Cell) sim.Cell { return sim.Cell{Visits: c.Visits} })
	expect(t, r.judge(r.edit("skill", landing, six...)).Verdict, model.CannotTell, model.TrackingChanged, "never left")
}
