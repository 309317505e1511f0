package judge

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"afterword/internal/model"
	"afterword/internal/sim"
)

// TestOneLook asks for verdicts in every way that must not matter, on messy
// sites: from tiny to busy, with other changes, moves and gaps.
func TestOneLook(t *testing.T) {
	outcomes := map[model.Outcome]int{}
	for seed := range uint64(edits(100)) {
		rng := rand.New(rand.NewPCG(*labSeed, seed))
		r, e := messyRepo(rng)
		want := must(r.site(defaults, landing+Lookahead+20).Edit(t.Context(), e))
		outcomes[want.Verdict.Outcome]++
		checkCoherent(t, want)
		if want.Verdict.Outcome == model.Waiting {
			continue
		}
		today := want.Completed
		if today == 0 { // refused early: from its first day, once the source has reached the landing
			today = r.firstTrafficFrom(landing) + 1
			for today < r.End() && must(r.asOf(rng, today).Edit(t.Context(), e)).Verdict.Outcome == model.Waiting {
				today++
			}
		} else if early := must(r.site(defaults, today-1).Edit(t.Context(), e)).Verdict; early.Outcome != model.Waiting {
			t.Fatalf("seed %d: a day before completion, got %+v", seed, early)
		}
		if diff := cmp.Diff(want, must(r.asOf(rng, today).Edit(t.Context(), e))); diff != "" {
			t.Fatalf("seed %d: day %d differs from hindsight:\n%s", seed, today-landing, diff)
		}
	}
	if outcomes[model.NoChange] == 0 || outcomes[model.CannotTell] == 0 {
		t.Errorf("the sites are not varied enough: %v", outcomes)
	}
}

func messyRepo(rng *rand.Rand) (*repo, model.Edit) {
	pages, past := 1+rng.IntN(40), model.Day(20+rng.IntN(200))
	r := newRepo(sim.New(sim.Options{Seed: rng.Uint64(), Pages: pages, Daily: math.Exp(9 * rng.Float64()), Start: landing - past, Days: int(past) + Lookahead + 10}))
	anyDay := func() model.Day { return r.Start + model.Day(rng.IntN(int(past)+Lookahead)) }
	var e model.Edit
	days := []model.Day{landing}
	for range rng.IntN(pages + 1) {
		days = append(days, anyDay())
	}
	slices.Sort(days)
	for _, day := range days {
		if day == landing && e.ID == "" {
			e = r.edit("skill", landing, rng.Perm(pages)[:1+rng.IntN(min(pages, 5))]...)
		} else if c := r.change(day, rng.IntN(pages)); rng.IntN(3) == 0 {
			c.small(0).moveTo(append(r.Pages, "", "/elsewhere")[rng.IntN(pages+2)])
		}
	}
	for range rng.IntN(3) {
		from := anyDay()
		r.silence(r.All()[rng.IntN(2)*rng.IntN(pages):], from, from+model.Day(rng.IntN(30)))
	}
	if rng.IntN(10) == 0 {
		r.Plant(r.All(), r.Start, float64(200*rng.IntN(2)-100))
	}
	return r, e
}

func (r *repo) firstTrafficFrom(day model.Day) model.Day {
	return r.site(defaults, landing+Lookahead+20).daysFrom(day)[0].day
}

// asOf returns the site as a pass on a day has it: no later changes, no traffic
// older than it needs, and pages and counts in another order.
func (r *repo) asOf(rng *rand.Rand, today model.Day) *Site {
	traffic, order := r.Copy(landing-Lookback, today-1, 0), rng.Perm(len(r.Pages))
	shuffled, pages := &sim.Site{Start: traffic.Start}, []model.Page{}
	for _, i := range order {
		shuffled.Pages, shuffled.Cells = append(shuffled.Pages, traffic.Pages[i]), append(shuffled.Cells, traffic.Cells[i])
		pages = append(pages, model.Page{Events: slices.DeleteFunc(slices.Clone(r.pages[i].Events), func(e model.PageEvent) bool {
			return !e.Change.Arrived.Before(noon(today))
		})})
	}
	return New(pages, shuffled.Traffic(), defaults, today)
}

// checkCoherent checks what holds of every judgement.
func checkCoherent(t *testing.T, j model.Judgement) {
	t.Helper()
	if _, err := json.Marshal(j); err != nil { // a figure is not a number
		t.Fatalf("%v in %+v", err, j)
	}
	v := j.Verdict
	if !v.Outcome.Measured() {
		if v.Measurement != nil || v.Reason == "" || v.Explanation == "" || v.NextPages != nil {
			t.Fatalf("got %+v", v)
		}
		return
	}
	if outside := v.Low > 0 || v.High < 0; outside != claims(v.Outcome) || outside != (v.P < 0.05) || v.High-v.Low > 2*defaults.MaxMargin {
		t.Fatalf("%s disagrees with %+v", v.Outcome, v.Measurement)
	}
	effect, visits := 0.0, 0
	for _, p := range j.Evidence.Pages {
		effect += p.Weight * (p.Observed - p.Expected)
	}
	for _, w := range j.Evidence.Weeks {
		visits += w.Edited.Visits
	}
	near(t, "the pages' weighted misses", effect, v.Effect, 1e-6)
	near(t, "the weeks' visits", float64(visits), float64(v.Visits+v.VisitsBefore), 0)
}

func TestTheWindowIgnoresHowTheEditedPagesBounced(t *testing.T) {
	for p := range simulated("small", 60, 150).placebos(edits(60), allPicks...) {
		before := p.judge(defaults, 0).Verdict
		p.Plant(p.edited, p.landing+1, 40*p.rng.Float64()-20)
		after := p.judge(defaults, 0).Verdict
		if before.WindowDays != after.WindowDays {
			t.Fatalf("the window went from %d days to %d", before.WindowDays, after.WindowDays)
		}
		if before.Measurement != nil && after.Measurement != nil {
			near(t, "the range's width", after.High-after.Low, before.High-before.Low, 1e-9)
		}
	}
}
