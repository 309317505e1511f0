package judge

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"

	"afterword/internal/model"
	"afterword/internal/sim"
)

// A fault is something other than the edit that happens to the traffic.
type fault struct {
	name   string
	apply  func(p labEdit)
	picks  []pick       // nil is every way
	reason model.Reason // the refusal that names it, if one should
}

var sixPages = []pick{random, busiest, section}

var faults = []fault{
	{name: "already improving by half a point a week", apply: trend(-0.5), picks: sixPages, reason: model.AlreadyMoving},
	{name: "already improving by a point a week", apply: trend(-1), picks: sixPages, reason: model.AlreadyMoving},
	{name: "a bot doubles one page's visits in the window", reason: model.AudienceChanged, apply: func(p labEdit) {
		p.crowd(p.edited[:1], p.landing+1, p.End(), 1, 100)
	}},
	{name: "a bot doubles the only page's visits in the window", picks: []pick{single}, reason: model.AudienceChanged, apply: func(p labEdit) {
		p.crowd(p.edited, p.landing+1, p.End(), 1, 100)
	}},
	{name: "a bot doubles the pages' visits for one week", apply: func(p labEdit) { p.crowd(p.edited, p.landing+8, p.landing+14, 1, 100) }},
	{name: "a bot quadruples the only page's in the fortnight before", picks: []pick{single}, apply: func(p labEdit) {
		p.crowd(p.edited, p.landing-14, p.landing-1, 3, 100)
	}},
	{name: "a bot quadruples them in the fortnight before", apply: func(p labEdit) {
		p.crowd(p.edited[:1], p.landing-14, p.landing-1, 3, 100)
	}},
	{name: "a bot quadruples all the pages' in the fortnight before", apply: func(p labEdit) {
		p.crowd(p.edited, p.landing-14, p.landing-1, 3, 100)
	}},
	{name: "a bot doubles all the pages' visits in the window", reason: model.AudienceChanged, apply: func(p labEdit) {
		p.crowd(p.edited, p.landing+1, p.End(), 1, 100)
	}},
	{name: "a bot adds a fifth to the untouched pages alone", reason: model.AudienceChanged, apply: func(p labEdit) {
		untouched := slices.DeleteFunc(p.All(), func(page int) bool { return slices.Contains(p.edited, page) })
		p.crowd(untouched, p.landing+1, p.End(), 0.2, 100)
	}},
	{name: "a crawler adds a fifth to the site, evenly by page", reason: model.AudienceChanged, apply: func(p labEdit) {
		p.crawl(p.landing+1, p.End(), 0.2)
	}},
	{name: "such a crawler is filtered out from the landing", apply: func(p labEdit) { p.crawl(p.Start, p.landing, 0.2) }},
	{name: "visits triple, and newcomers bounce 10 points more", reason: model.AudienceChanged, apply: func(p labEdit) {
		for i, page := range p.edited {
			p.crowd(p.edited[i:i+1], p.landing+1, p.End(), 2, p.usualRate(page)+10)
		}
	}},
	{name: "bounces collapse on the edited pages", reason: model.TrackingChanged, apply: func(p labEdit) {
		p.keepBounces(p.edited, p.landing+1, 0.05)
	}},
	{name: "bounces fall to a fifth on the edited pages", reason: model.TrackingChanged, apply: func(p labEdit) {
		p.keepBounces(p.edited, p.landing+1, 0.2)
	}},
	{name: "bounces collapse on one edited page in mid-window", reason: model.TrackingChanged, apply: func(p labEdit) {
		p.keepBounces(p.edited[:1], p.landing+8, 0.05)
	}},
	{name: "bounces collapse site-wide in mid-window", reason: model.TrackingChanged, apply: func(p labEdit) {
		p.keepBounces(p.All(), p.landing+8, 0.05)
	}},
	{name: "bounces collapse site-wide a week before", reason: model.TrackingChanged, apply: func(p labEdit) {
		p.keepBounces(p.All(), p.landing-7, 0.05)
	}},
	{name: "bounces halve site-wide in mid-window", apply: func(p labEdit) { p.keepBounces(p.All(), p.landing+8, 0.5) }},
	{name: "a fix restores a third of the site's bounces", picks: []pick{alwaysUp}, apply: func(p labEdit) {
		p.Alter(p.All(), p.Start, p.landing, func(c sim.Cell) sim.Cell { return sim.Cell{Visits: c.Visits, Bounces: p.Some(c.Bounces, 0.7)} })
	}},
	{name: "a third of the site's other visits become bounces", picks: []pick{alwaysUp}, apply: func(p labEdit) {
		p.Alter(p.All(), p.landing+1, p.End(), func(c sim.Cell) sim.Cell { return c.Add(sim.Cell{Bounces: p.Some(c.Visits-c.Bounces, 0.3)}) })
	}},
	{name: "every visit to the edited pages counts as a bounce", reason: model.TrackingChanged, apply: func(p labEdit) {
		p.Alter(p.edited, p.landing+1, p.End(), func(c sim.Cell) sim.Cell { return sim.Cell{Visits: c.Visits, Bounces: c.Visits} })
	}},
	{name: "the tracker misses most visits to the edited pages", apply: func(p labEdit) {
		p.Alter(p.edited, p.landing+1, p.End(), func(c sim.Cell) sim.Cell {
			bounces := p.Some(c.Bounces, 0.1)
			return sim.Cell{Visits: bounces + p.Some(c.Visits-c.Bounces, 0.3), Bounces: bounces}
		})
	}},
	{name: "the tracker is out for five days", apply: func(p labEdit) {
		p.Alter(p.All(), p.landing+4, p.landing+8, nobody)
	}},
	{name: "a 30-fold spike for one day", apply: func(p labEdit) { p.crowd(p.edited[:1], p.landing+5, p.landing+5, 29, 95) }},
	{name: "traffic shifts between the edited pages", picks: []pick{random, busiest}, apply: func(p labEdit) {
		for i, page := range p.edited {
			if i%2 == 0 {
				p.crowd(p.edited[i:i+1], p.landing+1, p.End(), 0.4, p.usualRate(page))
				continue
			}
			p.Alter(p.edited[i:i+1], p.landing+1, p.End(), func(c sim.Cell) sim.Cell {
				bounces := p.Some(c.Bounces, 0.6)
				return sim.Cell{Visits: bounces + p.Some(c.Visits-c.Bounces, 0.6), Bounces: bounces}
			})
		}
	}},
	{name: "every visit counts three times", apply: func(p labEdit) {
		p.Alter(p.All(), p.Start, p.End(), func(c sim.Cell) sim.Cell { return c.Add(c).Add(c) })
	}},
	{name: "the whole site falls 2 points", apply: func(p labEdit) { p.Plant(p.All(), p.landing+1, -2) }},
	{name: "the whole site falls 4 points", apply: func(p labEdit) { p.Plant(p.All(), p.landing+1, -4) }},
	{name: "the whole site falls 6 points", apply: func(p labEdit) { p.Plant(p.All(), p.landing+1, -6) }},
	{name: "the whole site falls 9 points", apply: func(p labEdit) { p.Plant(p.All(), p.landing+1, -9) }},
	{name: "pages picked for a bad fortnight", picks: []pick{worst, slipped}, apply: func(labEdit) {}},
	{name: "pages picked for always being bad", picks: []pick{alwaysUp}, apply: func(labEdit) {}},
	{name: "pages picked for a rise, with 28 days of history", picks: []pick{slipped}, apply: func(p labEdit) {
		p.Alter(p.All(), p.Start, p.landing-minHistory-1, nobody)
	}},
}

// trend moves the edited pages by so many points a week, from the first day to the last.
func trend(weekly float64) func(labEdit) {
	return func(p labEdit) {
		for _, page := range p.edited {
			usual := p.usualRate(page)
			for day := p.Start; day <= p.End(); day++ {
				p.Alter([]int{page}, day, day, func(c sim.Cell) sim.Cell { return p.Turn(c, usual, weekly*float64(day-p.Start)/7) })
			}
		}
	}
}

// crowd adds visits from another audience, as a multiple of each page's usual ones.
func (p labEdit) crowd(pages []int, from, through model.Day, times, percent float64) {
	for _, page := range pages {
		read := p.Between(page, p.Start, p.landing-1)
		if p.pages != nil { // it may have been published lately
			read = read[max(slices.IndexFunc(read, func(c sim.Cell) bool { return c.Visits > 0 }), 0):]
		}
		daily := float64(p.Tally(page, p.Start, p.landing-1).Visits) / float64(len(read))
		p.Alter([]int{page}, from, through, func(c sim.Cell) sim.Cell { return c.Add(p.Crowd(times*daily, percent/100)) })
	}
}

// crawl adds a share of the site's usual visits, all bounces, spread evenly over the pages that anyone reads.
func (p labEdit) crawl(from, through model.Day, share float64) {
	var read []int
	visits := 0
	for _, page := range p.All() {
		if n := p.Tally(page, p.Start, p.landing-1).Visits; n >= minPageVisits {
			read, visits = append(read, page), visits+n
		}
	}
	each := share * float64(visits) / float64(p.landing-p.Start) / float64(len(read))
	p.Alter(read, from, through, func(c sim.Cell) sim.Cell { return c.Add(p.Crowd(each, 1)) })
}

// keepBounces loses most bounces from a day on, as a tag that fires twice does.
func (p labEdit) keepBounces(pages []int, from model.Day, share float64) {
	p.Alter(pages, from, p.End(), func(c sim.Cell) sim.Cell { return sim.Cell{Visits: c.Visits, Bounces: p.Some(c.Bounces, share)} })
}

func TestFaults(t *testing.T) {
	t.Run("simulated", func(t *testing.T) { testFaults(t, simulated("small", 60, 150), simulated("medium", 150, 1500)) })
	t.Run("real", func(t *testing.T) { testFaults(t, needReal(t)...) })
	t.Run("Mintlify", func(t *testing.T) {
		if needReal(t); *editsFlag == 0 {
			t.Skip("it is one of the figures, and -edits is not set")
		}
		c, rng := readCalendar(t, "mintlify_calendar.csv"), rand.New(rand.NewPCG(*labSeed, 0))
		var grounds []ground
		for i := range 8 {
			r := c.replay(rng, c.simulate(rng, []float64{1500, 10000}[i%2]), mixed)
			grounds = append(grounds, ground{site: r.Site, pages: r.pages, history: Lookback})
		}
		testFaults(t, grounds...)
	})
}

func testFaults(t *testing.T, grounds ...ground) {
	t.Helper()
	for _, f := range faults {
		t.Run(f.name, func(t *testing.T) {
			var wrong, judged, named rate
			if f.picks == nil {
				f.picks = allPicks
			}
			for _, g := range grounds {
				g.history = cmp.Or(g.history, 84)
				for p := range g.placebos(edits(36)/len(grounds), f.picks...) {
					f.apply(p)
					v := p.judge(defaults, 0).Verdict
					wrong.add(claims(v.Outcome))
					judged.add(v.Outcome.Measured())
					named.add(v.Reason == f.reason)
				}
			}
			t.Logf("%-60s false %v, judged %v", f.name, wrong, judged)
			wrong.atMost(t, "false verdicts", 0.07)
			if f.reason != "" && named.hits == 0 {
				t.Errorf("no edit was refused as %s", f.reason)
			}
		})
	}
}

func TestSectionsThatDriftTogether(t *testing.T) {
	for _, drift := range []float64{0.04, 0.1} {
		g := simulatedWith("large", sim.Options{Pages: 400, Daily: 20000, SectionDrift: drift})
		for _, k := range []pick{{"whole", 400, nil, oneSection}, {"part", 20, nil, oneSection}} {
			var wrong rate
			for p := range g.placebos(edits(60)/2, k) {
				wrong.add(claims(p.judge(defaults, 0).Verdict.Outcome))
			}
			t.Logf("drift %g, %s section: false %v", drift, k.name, wrong)
			wrong.atMost(t, "false verdicts", 0.1)
		}
	}
}
