package judge

import (
	"cmp"
	"context"
	"math"
	"slices"
	"testing"
	"time"

	"afterword/internal/model"
	"afterword/internal/sim"
)

// outlook looks ahead from the morning of a day, with the traffic of the days before it.
func (r *repo) outlook(settings Settings, day model.Day, measuring ...string) *Outlook {
	return r.site(settings, day).Outlook(day.Start(time.UTC), func(edit string) bool { return slices.Contains(measuring, edit) })
}

// stored returns a plan's hold-out as it would be stored on the morning of a day.
func stored(p model.Plan, day model.Day) model.HoldOut {
	h := *p.HoldOut
	h.ID, h.Created = "p1", day.Start(time.UTC)
	h.Expires = h.Created.Add(model.HoldOutLife)
	return h
}

func (r *repo) numbers(candidates []model.Candidate) (pages []int) {
	for _, c := range candidates {
		pages = append(pages, slices.Index(r.Pages, c.Page))
	}
	return pages
}

func (r *repo) urls(pages []int) (urls []string) {
	for _, page := range pages {
		urls = append(urls, r.Pages[page])
	}
	return urls
}

// follow makes a plan on the landing day, lands its edit with an effect in points, and judges that.
func (p labEdit) follow(settings Settings, request PlanRequest, effect float64) (model.Plan, model.Verdict) {
	r, ctx := newRepo(p.Site), context.Background()
	request.Skill, request.Seed = "skill", p.rng.Uint64()
	plan := must(r.outlook(settings, p.landing).Plan(ctx, request))
	if request.HoldOut {
		settings.HoldOuts = []model.HoldOut{stored(plan, p.landing)}
	}
	if effect != 0 {
		r.Plant(r.numbers(plan.Edit), p.landing+1, effect)
	}
	e := r.edit("skill", p.landing, r.numbers(plan.Edit)...)
	return plan, must(r.site(settings, r.End()+1).Edit(ctx, e)).Verdict
}

func planGrounds(t *testing.T) []ground {
	grounds := append(realGrounds(t), simulated("medium", 60, 1500))
	for i := range grounds {
		grounds[i].history = Lookback
	}
	return grounds
}

func TestPlannedMarginsAreTheVerdicts(t *testing.T) {
	t.Parallel()
	for _, g := range planGrounds(t) {
		for _, holdOut := range []bool{false, true} {
			var judged, near int
			for p := range g.placebos(edits(30), single) {
				if plan, v := p.follow(defaults, PlanRequest{HoldOut: holdOut, Effect: 6 + 6*p.rng.Float64()}, 0); plan.Measurable && v.Outcome.Measured() {
					if judged++; math.Abs(plan.Margin/(v.High-v.Effect)-1) <= 0.2 {
						near++
					}
				}
			}
			t.Logf("%s, hold-out %t: %d of %d margins within a fifth", g.name, holdOut, near, judged)
			if g.name == "medium" && judged < edits(30)*2/3 || 5*near < 4*judged {
				t.Errorf("%s, hold-out %t: only %d of %d margins were within a fifth", g.name, holdOut, near, judged)
			}
		}
	}
}

// improve makes some pages better by a point a week, from eight weeks before the landing to eight after.
func (p labEdit) improve(pages []int) {
	for _, page := range pages {
		rate := p.Tally(page, p.Start, p.End()).Percent()
		for day := p.Start; day <= p.End(); day++ {
			weeks := min(max(float64(day-p.landing)/7, -8), 8)
			p.Alter([]int{page}, day, day, func(c sim.Cell) sim.Cell { return p.Turn(c, rate, -weeks) })
		}
	}
}

// busiest returns the pages with most visits in the four weeks before the landing.
func (p labEdit) busiest(n int) []int {
	visits := func(page int) int { return p.Tally(page, p.landing-28, p.landing-1).Visits }
	read := slices.DeleteFunc(p.All(), func(page int) bool { return visits(page) < minPageVisits })
	slices.SortStableFunc(read, func(a, b int) int { return visits(b) - visits(a) })
	return read[:min(n, len(read))]
}

func TestHoldOutsCancelWhatMadePagesCandidates(t *testing.T) {
	t.Parallel()
	byVisits := defaults
	byVisits.Metric = model.Visits
	improving := func(p labEdit) []int {
		pages := p.busiest(20)
		p.improve(pages)
		return pages
	}
	slipped := func(p labEdit) []int {
		kept := func(page int) float64 {
			return float64(p.Tally(page, p.landing-28, p.landing-1).Visits) / float64(p.Tally(page, p.landing-84, p.landing-29).Visits+1)
		}
		pages := p.busiest(36)
		slices.SortStableFunc(pages, func(a, b int) int { return cmp.Compare(kept(a), kept(b)) })
		return pages[:min(12, len(pages))]
	}
	for _, g := range planGrounds(t) {
		for _, c := range []struct {
			name       string
			settings   Settings
			candidates func(labEdit) []int
			effect     float64
		}{
			{"improving", defaults, improving, 0},
			{"slipped", defaults, slipped, 0},
			{"slipped, by visits", byVisits, slipped, 0},
			{"improving, and 10 points", defaults, improving, -10},
		} {
			outcomes, reasons, all := map[model.Outcome]int{}, map[model.Reason]int{}, 0
			for p := range g.placebos(edits(40), single) {
				_, v := p.follow(c.settings, PlanRequest{HoldOut: true, Pages: newRepo(p.Site).urls(c.candidates(p))}, c.effect)
				if !v.Randomised {
					t.Fatalf("%s, %s: not randomised: %+v", g.name, c.name, v)
				}
				outcomes[v.Outcome]++
				reasons[v.Reason]++
				all++
			}
			t.Logf("%s, %s: %v %v", g.name, c.name, outcomes, reasons)
			// Two standard errors over 5% is what chance allows so few edits.
			if wrong := outcomes[model.Improved] + outcomes[model.Worsened]; c.effect == 0 && float64(wrong) > 0.05*float64(all)+2*math.Sqrt(0.05*float64(all)) {
				t.Errorf("%s, %s: %d of %d verdicts were false", g.name, c.name, wrong, all)
			}
			if c.effect != 0 && g.name == "medium" && 4*outcomes[model.Improved] < 3*all {
				t.Errorf("%s, %s: found in only %d of %d", g.name, c.name, outcomes[model.Improved], all)
			}
		}
	}
}
