package judge

import (
	"math"
	"slices"
	"strings"
	"testing"

	"afterword/internal/model"
	"afterword/internal/sim"
)

func judging(m model.Metric, s Settings) Settings {
	s.Metric = m
	return s
}

var (
	onVisits = judging(model.Visits, defaults)
	fading   = pick{"slipped", 6, func(p labEdit, page int) float64 { return -p.recentGrowth(page) }, twoThirds}
	growing  = pick{"growing", 6, labEdit.recentGrowth, twoThirds}
)

func (p labEdit) recentGrowth(page int) float64 {
	return float64(p.Tally(page, p.landing-28, p.landing-1).Visits+5) / float64(p.Tally(page, p.Start, p.landing-29).Visits+10)
}

// multiply multiplies some pages' visits in from..through, at random.
func (p labEdit) multiply(pages []int, from, through model.Day, factor float64) {
	whole, chance := math.Modf(factor)
	p.Alter(pages, from, through, func(c sim.Cell) sim.Cell { return sim.Cell{Visits: int32(whole)*c.Visits + p.Some(c.Visits, chance)} })
}

// move gives a share of one page's visits after the landing to another.
func (p labEdit) move(from, to int, share float64) {
	given, taken := p.Between(from, p.landing+1, p.End()), p.Between(to, p.landing+1, p.End())
	for d := range given {
		n := p.Some(given[d].Visits, share)
		given[d], taken[d] = sim.Cell{Visits: given[d].Visits - n}, sim.Cell{Visits: taken[d].Visits + n}
	}
}

// takeFromOthers gives each edited page a share of the readers of the page next to it in size.
func (p labEdit) takeFromOthers(share float64) {
	for _, page := range p.edited {
		if other := (page + 1) % len(p.Pages); !slices.Contains(p.edited, other) {
			p.move(other, page, share)
		}
	}
}

func (p labEdit) unedited() []int {
	return slices.DeleteFunc(p.All(), func(page int) bool { return slices.Contains(p.edited, page) })
}

func steadyGround() ground {
	g := simulatedWith("steady", sim.Options{Pages: 50, Daily: 1500, VisitDrift: 0.12})
	g.history = 84
	return g
}

func TestCountsOfPlacebos(t *testing.T) {
	for _, g := range append(realGrounds(t), simulated("restless", 60, 600), steadyGround()) {
		var judged, wrong rate
		for p := range g.placebos(edits(150), random, fading, growing, busiest, single) {
			v := p.judge(onVisits, 0).Verdict
			if judged.add(v.Outcome.Measured()); v.Outcome.Measured() {
				wrong.add(claims(v.Outcome))
			}
		}
		t.Logf("%s: judged %v, false %v", g.name, judged, wrong)
		wrong.atMost(t, g.name, 0.05)
	}
}

func TestCountsFindReaders(t *testing.T) {
	g := steadyGround()
	for _, c := range []struct{ percent, found float64 }{{25, 0.8}, {60, 0.95}, {-20, 0.8}} {
		var found, held rate
		for p := range g.placebos(edits(50), random) {
			p.multiply(p.edited, p.landing+1, p.End(), 1+c.percent/100)
			p.multiply(p.All(), p.landing+1, p.End(), 1.1)
			v := p.judge(onVisits, 0).Verdict
			if found.add(claims(v.Outcome) && (v.Outcome == model.Improved) == (c.percent > 0)); v.Measurement == nil {
				continue
			}
			held.add(v.Low <= c.percent && c.percent <= v.High)
			if claims(v.Outcome) != (v.P < 0.05) || claims(v.Outcome) != (v.Confidence > 0) || math.Abs(v.SiteChange-10) > 20 ||
				math.Abs((100+v.EditedChange)/(100+v.SiteChange)-1-v.Effect/100) > 1e-9 {
				t.Errorf("%s does not fit %+v", v.Outcome, v.Measurement)
			}
			if (v.Outcome == model.Improved) != (len(v.NextPages) > 0) {
				t.Errorf("%s recommends %v", v.Outcome, v.NextPages)
			}
		}
		t.Logf("%+g%%: found %v, held %v", c.percent, found, held)
		found.atLeast(t, "found", c.found)
		held.atLeast(t, "the range holds the effect", 0.95)
	}
}

func TestCountsUnderFaults(t *testing.T) {
	g := steadyGround()
	for _, c := range []struct {
		name  string
		pick  pick
		fault func(p labEdit)
	}{
		{"a bot doubles the pages for a week", random, func(p labEdit) { p.multiply(p.edited, p.landing+4, p.landing+10, 2) }},
		{"a bot doubles one page throughout", random, func(p labEdit) { p.multiply(p.edited[:1], p.landing+1, p.End(), 2) }},
		{"a bot triples them in the fortnight before", random, func(p labEdit) { p.multiply(p.edited, p.landing-14, p.landing-1, 3) }},
		{"a bot sextuples them", random, func(p labEdit) { p.multiply(p.edited, p.landing+1, p.End(), 6) }},
		{"a spike", random, func(p labEdit) { p.multiply(p.edited, p.landing+5, p.landing+5, 30) }},
		{"a crawler comes", busiest, func(p labEdit) { p.crawl(p.landing+1, p.End(), 0.4) }},
		{"a crawler goes", busiest, func(p labEdit) { p.crawl(p.Start, p.landing, 0.4) }},
		{"the site doubles", random, func(p labEdit) { p.multiply(p.All(), p.landing+1, p.End(), 2) }},
		{"the other pages halve", random, func(p labEdit) { p.multiply(p.unedited(), p.landing+1, p.End(), 0.5) }},
		{"the tracker is out for five days", random, func(p labEdit) { p.multiply(p.All(), p.landing+3, p.landing+7, 0) }},
		{"the pages are out for five days", random, func(p labEdit) { p.multiply(p.edited, p.landing+3, p.landing+7, 0) }},
		{"they were out for ten days before", random, func(p labEdit) { p.multiply(p.edited, p.landing-12, p.landing-3, 0) }},
		{"they lose their tag in mid-window", random, func(p labEdit) { p.multiply(p.edited, p.landing+6, p.End(), 0.03) }},
		{"they lose it with the edit", random, func(p labEdit) { p.multiply(p.edited, p.landing+1, p.End(), 0.1) }},
		{"they were growing by 4% a week", random, func(p labEdit) {
			for day := p.Start; day <= p.End(); day++ {
				p.multiply(p.edited, day, day, math.Pow(1.04, float64(day-p.landing)/7))
			}
		}},
		{"they take most of others' readers", random, func(p labEdit) { p.takeFromOthers(0.8) }},
		{"the busiest of them gives to the rest", random, func(p labEdit) {
			slices.Sort(p.edited)
			for _, page := range p.edited[1:] {
				p.move(p.edited[0], page, 0.15)
			}
		}},
		{"they gain second addresses", random, func(p labEdit) {
			for _, page := range p.edited {
				p.Pages, p.Cells = append(p.Pages, "/v2"+p.Pages[page]), append(p.Cells, make([]sim.Cell, len(p.Cells[0])))
				p.move(page, len(p.Pages)-1, 0.35)
			}
		}},
	} {
		var wrong rate
		for p := range g.placebos(edits(30), c.pick) {
			c.fault(p)
			wrong.add(claims(p.judge(onVisits, 0).Verdict.Outcome))
		}
		t.Logf("%s: %v", c.name, wrong)
		wrong.atMost(t, c.name, 0.1)
	}
}

// One page's loss of half its readers is too near its own drift to be plain, so this fault is only mostly seen.
func TestCountsTakenFromSeveralPages(t *testing.T) {
	var wrong rate
	for p := range steadyGround().placebos(edits(40), random) {
		p.takeFromOthers(0.5)
		wrong.add(claims(p.judge(onVisits, 0).Verdict.Outcome))
	}
	t.Log(wrong)
	wrong.atMost(t, "false", 0.3)
}

func TestSearchTakesDaysToSeeAnEdit(t *testing.T) {
	var clicks, visits float64
	const n = 20
	for p := range steadyGround().placebos(n, busiest) {
		p.multiply(p.edited, p.landing+searchLag+1, p.End(), 1.5)
		v, plain := p.judge(judging(model.Clicks, defaults), 21).Verdict, p.judge(onVisits, 21).Verdict
		if v.WindowDays != 21 || v.Measurement == nil {
			t.Fatalf("after %d days: %s", v.WindowDays, v.Explanation)
		}
		if clicks += v.Effect / n; plain.Measurement != nil {
			visits += plain.Effect / n
		}
		if days := p.judge(judging(model.Clicks, defaults), 0).Verdict.WindowDays; days < 28 {
			t.Errorf("clicks were judged after %d days", days)
		}
	}
	if math.Abs(clicks-50) > 6 || visits > 40 {
		t.Errorf("of 50%% more from the second week, clicks show %.0f%% and visits %.0f%%", clicks, visits)
	}
}

func TestALaunchIsNoBaselineForACount(t *testing.T) {
	r := calmRepo()
	r.last(0).Change.Arrived = noon(landing - 20)
	if picked := r.numbers(r.plan(onVisits, landing, PlanRequest{Effect: 1}).Edit); len(picked) == 0 || slices.Contains(picked, 0) {
		t.Errorf("the plan has %v, and the busiest page is 20 days old", picked)
	}
	e := r.edit("skill", landing, 0)
	expect(t, must(r.site(onVisits, later).Edit(t.Context(), e)).Verdict, model.CannotTell, model.NoBaseline, "20 days", "28 are needed")
	expect(t, r.judge(e).Verdict, model.NoChange, "")
}

func TestAStubCountsReadersTwice(t *testing.T) {
	s := sim.New(sim.Options{Seed: 1, Pages: 30, Daily: 3000, Start: 20000, Days: 160, VisitDrift: 0.05})
	r, day := newRepo(s), s.Start+100
	e := r.edit("skill", day, 3)
	r.last(3).moveTo("/moved")
	s.Pages, s.Cells = append(s.Pages, "/moved"), append(s.Cells, slices.Clone(s.Cells[3]))
	s.Alter([]int{30}, s.Start, day, func(sim.Cell) sim.Cell { return sim.Cell{} })
	if v := must(r.site(onVisits, s.End()+1).Edit(t.Context(), e)).Verdict; !strings.Contains(v.Explanation, "counted at both") {
		t.Errorf("%s: %s", v.Outcome, v.Explanation)
	}
}

func TestASkillIsScoredOnCounts(t *testing.T) {
	g := steadyGround()
	for _, c := range []struct {
		percent float64
		pick    pick
	}{{0, fading}, {0, random}, {20, random}} {
		var found rate
		effect := 0.0
		for p := range g.placebos(edits(200)/10, random) {
			r, first := newRepo(p.Site), p.landing
			var list []model.Edit
			for c.pick.count = 2; len(list) < 10; p.landing = first + model.Day(5*len(list)) {
				pages := p.choose(c.pick)
				p.multiply(pages, p.landing+1, p.End(), 1+c.percent/100)
				list, p.taken = append(list, r.edit("skill", p.landing, pages...)), append(p.taken, pages...)
			}
			site := r.site(onVisits, p.End()+1)
			for i := range list {
				list[i].Verdict = must(site.Edit(t.Context(), list[i])).Verdict
			}
			s := Score(list, current(must(site.Skills(t.Context(), list, nil)), "skill"), "")
			if found.add(s.Found()); s.PooledEffect != nil {
				effect += s.Effect
			}
		}
		effect /= float64(found.tries)
		t.Logf("%g%% on %s pages: found %v, mean %.1f%%", c.percent, c.pick.name, found, effect)
		if c.percent == 0 {
			found.atMost(t, c.pick.name, 0.05)
		} else if found.atLeast(t, "found", 0.8); math.Abs(effect-c.percent) > 4 {
			t.Errorf("of %g%%, the score shows %.1f%%", c.percent, effect)
		}
	}
}

func TestCalibratingCounts(t *testing.T) {
	s := sim.New(sim.Options{Seed: *labSeed, Pages: 50, Daily: 1500, Start: 20000, Days: 500, VisitDrift: 0.12})
	c := must(New(nil, s.Traffic(), onVisits, s.End()+1).Calibrate(t.Context(), 90))
	t.Logf("%+v", c)
	rate{c.False, c.Judged}.atMost(t, "false", 0.05)
	if r := c.Sizes[2]; r.SmallestEffect < 8 || r.SmallestEffect > 30 || r.Found < 55 {
		t.Errorf("edits of ten pages: %+v", r)
	}
}
