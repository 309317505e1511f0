package judge

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"afterword/internal/model"
	"afterword/internal/sim"
)

// amongOthers judges do-nothing edits of the first pages of a pick, after other has had its way with the site.
func amongOthers(t *testing.T, k pick, other func(*repo, labEdit)) (wrong, judged rate) {
	t.Helper()
	for _, g := range []ground{simulated("small", 60, 150), simulated("medium", 150, 1500), simulated("busy", 60, 10000)} {
		for p := range g.placebos(edits(90)/3, k) {
			r := newRepo(p.Site)
			e := r.edit("skill", p.landing, p.edited...)
			other(r, p)
			v := must(r.site(defaults, p.End()+1).Edit(t.Context(), e)).Verdict
			wrong.add(claims(v.Outcome))
			judged.add(v.Outcome.Measured())
		}
	}
	t.Logf("false %v, judged %v", wrong, judged)
	return wrong, judged
}

// rewrite has someone change pages so many days after the landing, with an effect.
func (r *repo) rewrite(day model.Day, points float64, pages ...int) {
	r.edit("", day, pages...)
	r.Plant(pages, day+1, points)
}

func TestANeighbourKeepsItsCredit(t *testing.T) {
	mostOthers := func(p labEdit) []int {
		return slices.DeleteFunc(p.All(), func(page int) bool { return slices.Contains(p.edited, page) || p.rng.IntN(5) == 0 })
	}
	for _, c := range []struct {
		name  string
		pick  pick
		other func(*repo, labEdit)
	}{
		{"25 points four days later", single, func(r *repo, p labEdit) { r.rewrite(p.landing+4, -25, p.edited...) }},
		{"25 points four days later, on six pages", random, func(r *repo, p labEdit) { r.rewrite(p.landing+4, -25, p.edited...) }},
		{"25 points the next day", single, func(r *repo, p labEdit) { r.rewrite(p.landing+1, -25, p.edited...) }},
		{"25 points four days earlier", single, func(r *repo, p labEdit) { r.rewrite(p.landing-4, -25, p.edited...) }},
		{"10 points four days later", single, func(r *repo, p labEdit) { r.rewrite(p.landing+4, -10, p.edited...) }},
		{"25 points on one page of a wide change", single, func(r *repo, p labEdit) {
			r.edit("", p.landing+4, slices.Concat(p.edited, mostOthers(p)[:10])...)
			r.Plant(p.edited, p.landing+5, -25)
		}},
		{"15 points the same day, on half the pages", busiest, func(r *repo, p labEdit) { r.rewrite(p.landing, -15, p.edited[:3]...) }},
		{"most controls gain 10 points the same day", random, func(r *repo, p labEdit) { r.rewrite(p.landing, -10, mostOthers(p)...) }},
		{"most controls gain 5 points three days later", random, func(r *repo, p labEdit) { r.rewrite(p.landing+3, -5, mostOthers(p)...) }},
		{"most controls gain 10 points, a few each day", random, func(r *repo, p labEdit) {
			for i, page := range mostOthers(p) {
				r.rewrite(p.landing-7+model.Day(i%14), -10, page)
			}
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			wrong, _ := amongOthers(t, c.pick, c.other)
			wrong.atMost(t, "false verdicts", 0.07)
		})
	}
}

func TestAnEditIsFoundBetweenTwoOthers(t *testing.T) {
	r := calmRepo()
	r.rewrite(landing-9, 6, six...)
	e := r.edit("skill", landing, six...)
	r.Plant(six, landing+1, -8)
	r.rewrite(landing+6, 12, six[:4]...)
	v := r.judge(e).Verdict
	expect(t, v, model.Improved, "")
	near(t, "the effect", v.Effect, -8, 2.5)
}

func TestSmallChangesThatCouldTakeTheCredit(t *testing.T) {
	margin := func(own int, other func(*repo)) float64 {
		r := calmRepo()
		e := r.edit("skill", landing, 3)
		r.last(3).small(own)
		other(r)
		v := must(r.site(noFloors, later).Edit(t.Context(), e)).Verdict
		return v.High - v.Effect
	}
	smallSteps := func(n int) func(*repo) {
		return func(r *repo) {
			for i := range model.Day(n) { // 2% of the page each time
				c := r.change(landing+1+i, 3).small(20).Change
				c.Diff.Body, c.Document.Words = 20, 1000
			}
		}
	}
	alone := margin(5, func(*repo) {})
	for name, c := range map[string]struct {
		other func(*repo)
		step  bool
	}{
		"a smaller skill's change":  {func(r *repo) { r.change(landing+2, 3).small(4).by("other") }, false},
		"as large a skill's change": {func(r *repo) { r.change(landing+2, 3).small(5).by("other") }, true},
		"two small steps":           {smallSteps(2), false},
		"three, which add up":       {smallSteps(3), true},
	} {
		if got := margin(5, c.other); (got > alone) != c.step {
			t.Errorf("%s: a margin of %.2f, against %.2f alone", name, got, alone)
		}
	}
}

func TestTwoSkillsOnOnePageAndDay(t *testing.T) {
	r := calmRepo()
	e := r.edit("skill", landing, six...)
	r.edit("other", landing, 4)
	r.Plant([]int{4}, landing+1, -20)
	v := r.judge(e).Verdict
	expect(t, v, model.NoChange, "")
	if len(v.Pages) != 6 || len(v.LeftOut) != 1 || v.LeftOut[0].Page != r.Pages[4] || v.LeftOut[0].Reason != model.ChangedAgain {
		t.Errorf("got %+v", v)
	}
}

// Only all_commits gives other people's changes an edit's ID.
func TestAVerdictIsTheSameWhicheverChangesAreEdits(t *testing.T) {
	c, rng := busyCalendar(), rand.New(rand.NewPCG(*labSeed, 1))
	r := c.replay(rng, c.simulate(rng, 5000), mixed)
	var list []model.Edit
	for _, e := range r.scored() {
		if e.Skill != "" && len(list) < 12 {
			list = append(list, e.Edit)
		}
	}
	all := func() ([]model.Edit, []model.SkillEstimate) {
		s, edits := r.site(defaults, r.End()+1), slices.Clone(list)
		for i, e := range edits {
			edits[i].Verdict = must(s.Edit(t.Context(), e)).Verdict
		}
		return edits, must(s.Skills(t.Context(), edits, nil))
	}
	edits, estimates := all()
	for _, p := range r.pages {
		for _, e := range p.Events {
			if e.Change.Claim.Skill == "" {
				e.Change.Edit = ""
			}
		}
	}
	editsWithout, estimatesWithout := all()
	if diff := cmp.Diff(edits, editsWithout) + cmp.Diff(estimates, estimatesWithout); diff != "" || len(estimates) == 0 {
		t.Error(diff)
	}
}

func TestConfidenceFollowsTheSitesEarlierChanges(t *testing.T) {
	confidence := func(others float64) float64 {
		r := newRepo(sim.New(sim.Options{Seed: 1, Pages: 60, Daily: 20000, Start: landing - Lookback, Days: Lookback + tail, VisitDrift: 0.02}))
		for page := 10; page < 60; page++ {
			r.rewrite(landing-model.Day(2*page), others*float64(page%2*2-1), page)
		}
		e := r.edit("skill", landing, 5)
		v := r.judge(e).Verdict
		r.Plant([]int{5}, landing+1, -v.Effect-1.15*(v.High-v.Effect))
		v = r.judge(e).Verdict
		expect(t, v, model.Improved, "")
		return v.Confidence
	}
	if idle, lively := confidence(0), confidence(8); idle > 0.6 || lively < 0.85 {
		t.Errorf("a bare win has a confidence of %.2f where edits do nothing, and %.2f where they all do something", idle, lively)
	}
}
