package judge

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"afterword/internal/model"
	"afterword/internal/sim"
)

func (r *repo) plan(settings Settings, day model.Day, request PlanRequest, measuring ...string) model.Plan {
	request.Skill = "skill"
	return must(r.outlook(settings, day, measuring...).Plan(context.Background(), request))
}

// drawn returns a site with a hold-out of twelve pages, drawn on the morning of the landing.
func drawn() (r *repo, settings Settings, toEdit, held []int) {
	r, settings = calmRepo(), defaults
	plan := r.plan(settings, landing, PlanRequest{HoldOut: true, Pages: r.Pages[:12], Seed: 1})
	settings.HoldOuts = []model.HoldOut{stored(plan, landing)}
	return r, settings, r.numbers(plan.Edit), r.numbers(plan.HeldOut)
}

func TestPlanTakesMorePagesForASmallerEffect(t *testing.T) {
	r := calmRepoOf(60, 600)
	r.Plant([]int{4}, r.Start, 90-r.Tally(4, r.Start, r.End()).Percent())
	large, small, hopeless := r.plan(defaults, landing, PlanRequest{Effect: 12}), r.plan(defaults, landing, PlanRequest{Effect: 4}), r.plan(defaults, landing, PlanRequest{Effect: 0.1})
	if large.Edit[0].Page != r.Pages[4] || !large.Enough() || !small.Enough() || len(small.Edit) <= len(large.Edit) {
		t.Errorf("for 12 points %+v, and for 4 %+v", large, small)
	}
	if hopeless.Enough() || !hopeless.Measurable || hopeless.Margin > small.Margin {
		t.Errorf("for a tenth of a point: %+v", hopeless)
	}
}

func TestAForecastNeedsRecentTraffic(t *testing.T) {
	r := calmRepo()
	fresh := r.plan(defaults, r.End()+1, PlanRequest{})
	if late := r.plan(defaults, r.End()+40, PlanRequest{}); !late.Measurable || late.TrafficThrough != r.End() || late.Edit[0] != fresh.Edit[0] {
		t.Errorf("with a late export: %+v", late)
	}
	for _, day := range []model.Day{r.Start, r.End() + 60} {
		if p := r.plan(defaults, day, PlanRequest{HoldOut: true}); p.Measurable || p.Reason != model.AwaitingTraffic || p.HoldOut != nil {
			t.Errorf("on %s: %+v", day, p)
		}
	}
}

func TestPlanSkipsPagesThatAreNotFree(t *testing.T) {
	r, settings, toEdit, held := drawn()
	r.change(landing-20, 12).moveTo("")
	measuring, judged := r.edit("other", landing-20, 13), r.edit("other", landing-20, 14)
	r.edit("skill", landing-100, 15)
	r.change(landing-2, 16)
	r.Plant([]int{12, 13, 14, 15, 16}, r.Start, 25)
	picked := r.numbers(r.plan(settings, landing+1, PlanRequest{Effect: 0.1}, measuring.ID).Edit)
	for _, page := range slices.Concat(toEdit, held, []int{12, 13, 15, 16}) {
		if slices.Contains(picked, page) {
			t.Errorf("picked page %d", page)
		}
	}
	if !slices.Contains(picked, 14) {
		t.Errorf("picked %v, without the page of %s, which has its verdict", picked, judged.ID)
	}

	named := r.plan(settings, landing+1, PlanRequest{Pages: r.urls([]int{held[0], 12, 13, 15})}, measuring.ID)
	if !slices.Equal(r.numbers(named.Edit), []int{15}) || len(named.Skipped) != 3 {
		t.Errorf("of named pages: %+v", named)
	}
	if late := r.plan(settings, landing+29, PlanRequest{Pages: r.urls(held)}); len(late.Skipped) > 0 {
		t.Errorf("a plan that no edit answered still holds %v", late.Skipped)
	}
}

func TestTheDrawIsFairAndMadeOnce(t *testing.T) {
	r, settings, toEdit, _ := drawn()
	if again := r.plan(settings, landing+1, PlanRequest{HoldOut: true, Seed: 2}); !again.Repeat || !slices.Equal(r.numbers(again.Edit), toEdit) {
		t.Errorf("asked again: %+v", again)
	}
	o := r.outlook(defaults, landing)
	candidates, _ := o.named(o.rank(landing-28, landing-1), r.Pages[:13])
	edited := map[string]int{}
	for seed := range uint64(400) {
		toEdit, held, odd := o.draw(candidates, seed)
		for i, c := range toEdit {
			if edited[c.Page]++; c.Visits > 4*held[i].Visits || held[i].Visits > 4*c.Visits || len(odd) != 1 {
				t.Fatalf("paired %+v with %+v, and left %d", c.Candidate, held[i].Candidate, len(odd))
			}
		}
	}
	for page, times := range edited {
		near(t, "the draws of "+page, float64(times), 200, 40)
	}
	if _, err := o.Plan(t.Context(), PlanRequest{HoldOut: true, Pages: r.Pages[:5]}); len(edited) != 12 || !errors.Is(err, ErrTooFewPages) {
		t.Errorf("%d pages were ever drawn; a hold-out of five gave %v", len(edited), err)
	}
}

func TestAnEditIsJudgedAgainstItsHeldOutPages(t *testing.T) {
	r, settings, toEdit, held := drawn()
	e := r.edit("skill", landing+1, append(toEdit, 20)...)
	r.Plant(slices.Concat(toEdit, held), landing+2, -6) // whatever made them candidates
	judge := func(settings Settings) model.Judgement { return must(r.site(settings, later).Edit(t.Context(), e)) }
	expect(t, judge(settings).Verdict, model.NoChange, "")

	r.Plant(toEdit, landing+2, -8)
	r.change(landing+30, held[0]).by("skill") // after the window
	j := judge(settings)
	v := j.Verdict
	expect(t, v, model.Improved, "")
	near(t, "the effect", v.Effect, -8, 1.5)
	near(t, "the held-out pages' change", v.SiteChange, -6, 1.5)
	if v.Design != (model.Design{Plan: "p1", Randomised: true}) || j.Evidence.Controls != len(held) || len(v.LeftOut) != 1 || v.LeftOut[0].Reason != model.NotPlanned {
		t.Errorf("got %+v, with %d controls", v, j.Evidence.Controls)
	}
	if !slices.Equal(slices.Sorted(slices.Values(v.NextPages)), slices.Sorted(slices.Values(r.urls(held)))) {
		t.Errorf("recommended %v, and not the held-out pages", v.NextPages)
	}
}

func TestAPlanThatIsNotFollowedSaysSo(t *testing.T) {
	for name, c := range map[string]struct {
		edit func(r *repo, toEdit, held []int) model.Edit
		says string // empty if the edit is none of the plan's
	}{
		"a page skipped": {func(r *repo, toEdit, _ []int) model.Edit { return r.edit("skill", landing, toEdit[1:]...) }, "skipped 1 of the 6"},
		"a held-out page edited": {func(r *repo, toEdit, held []int) model.Edit {
			return r.edit("skill", landing, append(toEdit, held[0])...)
		}, "which was held out"},
		"or edited in the window": {func(r *repo, toEdit, held []int) model.Edit {
			e := r.edit("skill", landing, toEdit...)
			r.edit("skill", landing+5, held[2])
			return e
		}, "which was held out"},
		"another skill":   {func(r *repo, toEdit, _ []int) model.Edit { return r.edit("other", landing, toEdit...) }, ""},
		"before the draw": {func(r *repo, toEdit, _ []int) model.Edit { return r.edit("skill", landing-1, toEdit...) }, ""},
		"too late":        {func(r *repo, toEdit, _ []int) model.Edit { return r.edit("skill", landing+28, toEdit...) }, ""},
	} {
		r, settings, toEdit, held := drawn()
		e := c.edit(r, toEdit, held)
		v, usual := must(r.site(settings, later).Edit(t.Context(), e)).Verdict, r.judge(e).Verdict
		if v.Randomised || *v.Measurement != *usual.Measurement || !strings.Contains(v.Deviation, c.says) || (v.Plan == "") != (c.says == "") {
			t.Errorf("%s: got %+v", name, v)
		}
	}
}

func TestHeldOutPagesMayBeTheRestOfTheSite(t *testing.T) {
	for _, metric := range []model.Metric{model.BounceRate, model.Visits} {
		r, settings := calmRepoOf(6, 3000), defaults
		settings.Metric = metric
		plan := r.plan(settings, landing, PlanRequest{HoldOut: true})
		settings.HoldOuts = []model.HoldOut{stored(plan, landing)}
		e := r.edit("skill", landing, r.numbers(plan.Edit)...)
		r.Plant(r.numbers(plan.Edit), landing+1, -14)
		if metric.Count {
			r.Alter(r.numbers(plan.Edit), landing+1, r.End(), func(c sim.Cell) sim.Cell { return sim.Cell{Visits: 2 * c.Visits} })
		}
		expect(t, must(r.site(settings, later).Edit(t.Context(), e)).Verdict, model.Improved, "")
		r.silence(r.numbers(plan.HeldOut)[1:], landing+1, r.End())
		expect(t, must(r.site(settings, later).Edit(t.Context(), e)).Verdict, model.CannotTell, model.NoControl, "1 of the 3 held-out")
	}
}

func TestPreviewNamesWhatAChangeWouldDisturb(t *testing.T) {
	r, settings, toEdit, held := drawn()
	planned, blurred, brushed := r.edit("skill", landing, toEdit...), r.edit("other", landing, 20), r.edit("other", landing, 21)
	r.edit("other", landing-50, 22)
	e := r.edit("third", landing+5, held[0], 20, 21, 22)
	r.last(21).small(2)
	o := r.site(settings, landing+5).Outlook(noon(landing+5).Add(time.Minute), func(id string) bool {
		return id == planned.ID || id == blurred.ID || id == brushed.ID
	})
	p := must(o.Preview(t.Context(), e.ID, e.Skill))
	if !slices.Equal(p.Disturbs, []string{planned.ID, blurred.ID}) || !slices.Equal(p.HeldOut, r.urls(held[:1])) || len(p.Pages) != 4 {
		t.Errorf("got %+v", p)
	}
	j := must(r.site(settings, later).Edit(t.Context(), e))
	if near(t, "the margin", p.Margin/(j.Verdict.High-j.Verdict.Effect), 1, 0.2); p.VerdictOn != j.Completed {
		t.Errorf("the verdict was forecast for %s, and came on %s", p.VerdictOn, j.Completed)
	}
}

func TestPreviewOfAChangeWithNoSkillKeepsTouchUpsAsControls(t *testing.T) {
	r := calmRepo()
	e := r.edit("", landing, r.All()...)
	for _, page := range r.All()[1:] {
		r.last(page).small(2)
	}
	p := must(r.outlook(defaults, landing).Preview(t.Context(), e.ID, ""))
	if v := r.judge(e).Verdict; !p.Measurable || !v.Outcome.Measured() || len(p.Pages) != len(r.Pages) {
		t.Errorf("forecast %+v for %+v", p, v)
	}
}

func TestAScoreTakesARandomisedEditAgainstItsHeldOutPages(t *testing.T) {
	for _, effect := range []float64{0, -10} {
		r, settings, toEdit, held := drawn()
		e := r.edit("skill", landing, toEdit...)
		r.Plant(slices.Concat(toEdit, held), landing+1, -12)
		r.Plant(toEdit, landing+1, effect)
		s := r.site(settings, later)
		e.Verdict = must(s.Edit(t.Context(), e)).Verdict
		estimates := must(s.Skills(t.Context(), []model.Edit{e}, nil))
		near(t, "the edit's part in the score", estimates[0].Effect, effect, 2)
		if score := Score([]model.Edit{e}, estimates, ""); score.Found() != (effect != 0) {
			t.Errorf("an effect of %v is scored %s, %+v", effect, score.Outcome, score.PooledEffect)
		}
		unread := model.SkillEstimate{Skill: "skill", Metric: e.Metric, Edits: 4, Visits: 20, Variance: 15 * 15}
		if score := Score([]model.Edit{e}, append(estimates, unread), ""); score.Found() {
			t.Errorf("it stands in for four edits that nobody read: %+v", score.PooledEffect)
		}
	}
}
