package judge

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"afterword/internal/model"
	"afterword/internal/sim"
)

// estimated judges some edits, and returns them with the estimates of their skills.
func (r *repo) estimated(t *testing.T, list []model.Edit) ([]model.Edit, []model.SkillEstimate) {
	t.Helper()
	s, list := r.site(defaults, r.End()+1), slices.Clone(list)
	for i, e := range list {
		list[i].Verdict = must(s.Edit(t.Context(), e)).Verdict
	}
	return list, must(s.Skills(t.Context(), list, nil))
}

// current returns a skill's estimates from all its edits.
func current(estimates []model.SkillEstimate, skill string) []model.SkillEstimate {
	return slices.DeleteFunc(slices.Clone(estimates), func(e model.SkillEstimate) bool { return e.Look != 0 || e.Skill != skill })
}

func (r *repo) score(t *testing.T, list ...model.Edit) model.Score {
	t.Helper()
	list, estimates := r.estimated(t, list)
	return Score(list, current(estimates, "skill"), "en")
}

// career makes a skill's edits to one site within ten weeks, so that they share days and controls.
// Each has an effect of so many points, and no page is edited twice.
func (g ground) career(seed uint64, edits int, k pick, effect float64) (r *repo, list []model.Edit) {
	const weeks = 10
	rng := rand.New(rand.NewPCG(*labSeed, seed))
	first := g.site.Start + 84 + model.Day(rng.IntN(int(g.site.End()-g.site.Start)-84-tail-7*weeks))
	r = newRepo(g.site.Copy(first-84, first+7*weeks+tail, seed))
	var done []int
	for i := range edits {
		p := labEdit{Site: r.Site, rng: rng, landing: first + model.Day(7*weeks*i/edits), taken: done}
		if p.edited = p.choose(k); p.edited != nil {
			r.Plant(p.edited, p.landing+1, effect)
			list, done = append(list, r.edit("skill", p.landing, p.edited...)), append(done, p.edited...)
		}
	}
	return r, list
}

func TestSkillsThatDoNothing(t *testing.T) {
	for _, g := range append(realGrounds(t), simulated("small", 60, 150), simulated("medium", 150, 1500)) {
		var wrong, pooled, posted rate
		for _, k := range []pick{{"worst", 1, labEdit.recentRate, twoThirds}, worst, slipped} {
			for i := range edits(50) / 10 {
				r, list := g.career(uint64(i), 20, k, 0)
				list, estimates := r.estimated(t, list)
				s := Score(list, current(estimates, "skill"), "en")
				wrong.add(claims(s.Outcome))
				posted.add(slices.ContainsFunc(estimates, func(e model.SkillEstimate) bool { return e.Look > 0 && Look(e).Found() }))
				pooled.add(s.Outcome.Measured())
			}
		}
		t.Logf("%s: false %v, posted %v, judged %v", g.name, wrong, posted, pooled)
		wrong.atMost(t, g.name+": false scorecard verdicts", 0.05)
		posted.atMost(t, g.name+": false announcements", 0.05)
	}
}

func TestTwentySmallEditsShowAFourPointGain(t *testing.T) {
	g := simulated("small", 60, 150)
	var found rate
	for i := range edits(200) / 10 {
		r, list := g.career(uint64(i), 20, pick{"any", 1, nil, nil}, -4)
		found.add(r.score(t, list...).Outcome == model.Improved)
	}
	t.Logf("found %v", found)
	found.atLeast(t, "gains found", 0.5)
}

func TestTinySitesSpeakTogether(t *testing.T) {
	var found, wrong, alone rate
	for round := range max(edits(0)/100, 1) {
		for _, effect := range []float64{-7, 0} {
			var all []model.Edit
			var estimates []model.SkillEstimate
			for i := range 300 {
				seed := *labSeed<<32 + uint64(300*round+i)
				r := newRepo(sim.New(sim.Options{Seed: seed, Pages: 10, Daily: 5, Start: landing - 84, Days: 84 + 1 + tail}))
				r.Plant([]int{i % 10}, landing+1, effect)
				list, own := r.estimated(t, []model.Edit{r.edit("skill", landing, i%10)})
				all, estimates = append(all, list...), append(estimates, own...)
				alone.add(list[0].Outcome.Measured())
			}
			if s := Score(all, estimates, "en"); effect == 0 {
				wrong.add(claims(s.Outcome))
			} else {
				found.add(s.Outcome == model.Improved)
			}
		}
	}
	t.Logf("judged alone %v; pooled, a 7-point gain is found %v and no gain is false %v", alone, found, wrong)
	if alone.hits > 0 {
		t.Errorf("edits judged alone: %v", alone)
	}
	found.atLeast(t, "gains found", 0.9)
	wrong.atMost(t, "false verdicts", 0.05)
}

func TestOneLargeEditCannotStandInForFive(t *testing.T) {
	r := calmRepo()
	list := []model.Edit{r.edit("skill", landing, six...)}
	r.Plant(six, landing+1, -9)
	alone := r.score(t, list...)
	if v := r.judge(list[0]).Verdict; alone.Outcome != model.Improved || alone.Pooled != 1 || alone.Effect != v.Effect || alone.Low != v.Low {
		t.Errorf("a skill of one edit has %+v, and the edit %+v", alone.PooledEffect, v.Measurement)
	}
	for page := 20; page < 24; page++ {
		r.Alter([]int{page}, r.Start, r.End(), func(sim.Cell) sim.Cell { return r.Crowd(0.3, 0.5) })
		list = append(list, r.edit("skill", landing-model.Day(page), page))
	}
	if s := r.score(t, list...); s.Pooled != 5 || claims(s.Outcome) {
		t.Errorf("with four edits that nobody read: %+v, %+v", s, s.PooledEffect)
	}
}

// sixEdits has a skill gain 6 points on six pages in turn.
func sixEdits(r *repo) (list []model.Edit) {
	for i, page := range six {
		list = append(list, r.edit("skill", landing-model.Day(5*i), page))
		r.Plant([]int{page}, landing-model.Day(5*i)+1, -6)
	}
	return list
}

func TestWhatAScoreLeavesOut(t *testing.T) {
	r := calmRepo()
	list := sixEdits(r)
	for page := 10; page < 20; page++ {
		list = append(list, r.edit("skill", landing, page))
		r.last(page).small(2)
	}
	list = append(list, r.edit("skill", landing, 0), r.edit("skill", r.End()-3, 1))
	labEdit{Site: r.Site}.keepBounces([]int{0}, landing+1, 0)
	s := r.score(t, list...)
	if s.Outcome != model.Improved || s.Pooled != 6 {
		t.Fatalf("touch-ups, broken tracking and open windows count: %+v", s)
	}
	near(t, "the mean", s.Effect, -6, 1.5)
}

func TestAnEditThatSharesItsDayCountsOnceAWindowHasPassedIt(t *testing.T) {
	r := calmRepo()
	list := sixEdits(r)
	for page, day := range map[int]model.Day{10: landing - 40, 11: landing, 12: landing + 1} {
		list = append(list, r.edit("skill", day, page), r.edit("rival", day, page))
		r.Plant([]int{page}, day+1, -6)
	}
	list, estimates := r.estimated(t, list)
	if own := current(estimates, "skill")[0]; list[6].Reason != model.ChangedAgain || own.Edits != 8 || own.Last != list[0].ID {
		t.Errorf("got %+v, and %q for a shared day", own, list[6].Reason)
	}
}

func TestOtherPeopleAreAYardstick(t *testing.T) {
	r := calmRepo()
	list := sixEdits(r)
	for i := range 12 {
		r.rewrite(landing-model.Day(3+4*i), 5, 4+i)
	}
	list, estimates := r.estimated(t, list)
	own, others := Score(list, current(estimates, "skill"), "en"), Yardstick(current(estimates, ""))
	if own.Outcome != model.Improved || others.Outcome != model.Worsened || others.Edits != 12 {
		t.Fatalf("got %+v and %+v", own, others)
	}
	near(t, "the skill's mean", own.Effect, -6, 1.5)
	near(t, "other people's", others.Effect, 5, 1.5)
}

func TestScore(t *testing.T) {
	waiting := []model.Edit{{Verdict: model.Verdict{Outcome: model.Waiting, Reason: model.WindowOpen}}}
	thin := []model.Edit{{ID: "thin", Verdict: model.Verdict{Outcome: model.CannotTell}}}
	of := func(visits int, effect, variance float64) []model.SkillEstimate {
		return []model.SkillEstimate{{Skill: "tidy", Edits: 9, Visits: visits, Effect: effect, Variance: variance}}
	}
	signups := of(900, 4, 1)
	signups[0].Metric = model.Metric{Name: "sign-up rate", HigherIsBetter: true}
	for name, c := range map[string]struct {
		edits     []model.Edit
		estimates []model.SkillEstimate
		outcome   model.Outcome
		reason    model.Reason
	}{
		"no edits":         {nil, nil, model.CannotTell, model.TooFewEdits},
		"only waiting":     {waiting, nil, model.Waiting, model.WindowOpen},
		"one thin edit":    {thin, []model.SkillEstimate{{Skill: "tidy", Edits: 1, Last: "thin", Visits: 900, Effect: -9, Variance: 1}}, model.CannotTell, model.TooFewEdits},
		"few visits":       {nil, of(99, -20, 1), model.CannotTell, model.TooFewVisits},
		"wide":             {nil, of(900, -20, 20), model.CannotTell, model.TooNoisy},
		"a gain":           {waiting, of(900, -4, 1), model.Improved, ""},
		"a loss":           {nil, of(900, 4, 1), model.Worsened, ""},
		"within the bias":  {nil, of(900, 0.8, 0.01), model.NoChange, ""},
		"higher is better": {nil, signups, model.Improved, ""},
		"sites agree":      {nil, slices.Concat(of(900, -3, 4), of(900, -3, 4), of(900, -3, 4)), model.Improved, ""},
		"sites disagree":   {nil, slices.Concat(of(900, -9, 1), of(900, 1, 1), of(900, -1, 1)), model.CannotTell, model.TooNoisy},
	} {
		s := Score(c.edits, c.estimates, "en")
		if s.Outcome != c.outcome || s.Reason != c.reason || (s.PooledEffect != nil) != s.Outcome.Measured() || (s.Explanation == "") != (s.Reason == "") {
			t.Errorf("%s: got %+v", name, s)
		}
	}
}

func TestLooksAreFixed(t *testing.T) {
	r := calmRepo()
	var list []model.Edit
	for i := range 22 {
		list = append(list, r.edit("skill", landing-model.Day(66-3*i), i))
		r.Plant([]int{i}, landing-model.Day(65-3*i), -11)
	}
	looksOf := func(list []model.Edit) []model.SkillEstimate {
		_, estimates := r.estimated(t, list)
		return slices.DeleteFunc(estimates, func(e model.SkillEstimate) bool { return e.Look == 0 })
	}
	if early := looksOf(list[:9]); len(early) > 0 {
		t.Errorf("nine edits had a look: %+v", early)
	}
	first := looksOf(list[:10])
	if s := Look(first[0]); !s.Found() || s.Pooled != 10 || s.Level != 98.75 {
		t.Fatalf("at 10 edits: %+v", s)
	}
	slices.Reverse(list)
	if diff := cmp.Diff(first, looksOf(list)); diff != "" {
		t.Errorf("later edits changed the look:\n%s", diff)
	}

	list, _ = r.estimated(t, list)
	known := slices.Clone(first)
	known[0].Effect--
	kept := func() bool {
		return slices.Contains(must(r.site(defaults, later).Skills(t.Context(), list, known)), known[0])
	}
	if !kept() {
		t.Error("a known look was taken again")
	}
	if list[21].Digest = "corrected"; kept() {
		t.Error("a look was kept although one of its verdicts was corrected")
	}
}

func BenchmarkSkills(b *testing.B) {
	r, list := largeSite(2000)
	s := r.site(defaults, r.End()+1)
	for i := range list {
		list[i].Verdict = model.Verdict{Outcome: model.NoChange, WindowDays: 14}
	}
	known := must(s.Skills(b.Context(), list, nil))
	for b.Loop() {
		must(s.Skills(b.Context(), list, known))
	}
}

func TestANewPageIsLessSureThanAnOldOneWithAsFewDays(t *testing.T) {
	margins := func(isNew bool) (edit, skill float64) {
		r := calmRepo()
		r.silence(r.All(), r.Start, landing-60)
		for _, page := range six {
			if isNew {
				r.last(page).Change.Arrived = noon(landing - 58)
			}
		}
		list, estimates := r.estimated(t, sixEdits(r))
		return list[5].High - list[5].Low, current(estimates, "skill")[0].Variance
	}
	newEdit, newSkill := margins(true)
	if oldEdit, oldSkill := margins(false); newEdit < 1.02*oldEdit || newSkill < 1.01*oldSkill {
		t.Errorf("an edit's range is %g against %g, and the skill's variance %g against %g", newEdit, oldEdit, newSkill, oldSkill)
	}
}
