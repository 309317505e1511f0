package judge

import (
	"context"
	"fmt"
	"math/rand/v2"
	"testing"

	"afterword/internal/model"
	"afterword/internal/sim"
)

// largeSite has two years of traffic, 1,000 edits, and 15 changes a page of which a fifth are material.
func largeSite(pages int) (*repo, []model.Edit) {
	r := newRepo(sim.New(sim.Options{Pages: pages, Daily: 50 * float64(pages), Start: 20000, Days: 730}))
	rng := rand.New(rand.NewPCG(1, 1))
	var list []model.Edit
	for i := range 1000 {
		list = append(list, r.edit("skill", r.Start+Lookback+model.Day(i*(730-Lookback-tail)/1000), rng.Perm(pages)[:1+i%6]...))
	}
	for range 12 * pages {
		if c := r.change(r.Start+model.Day(rng.IntN(730)), rng.IntN(pages)); rng.IntN(5) > 0 {
			c.small(3)
		}
	}
	return r, list
}

func BenchmarkEdit(b *testing.B) {
	for _, pages := range []int{200, 2000, 20000} {
		b.Run(fmt.Sprint(pages, " pages"), func(b *testing.B) {
			r, list := largeSite(pages)
			s := r.site(defaults, r.End()+1)
			for i := 0; b.Loop(); i++ {
				must(s.Edit(context.Background(), list[i*37%len(list)]))
			}
		})
	}
}

func BenchmarkNew(b *testing.B) {
	r, _ := largeSite(2000)
	traffic := r.Traffic()
	for b.Loop() {
		New(r.pages, traffic, defaults, r.End()+1)
	}
}

func BenchmarkPlan(b *testing.B) {
	r := newRepo(sim.New(sim.Options{Seed: 1, Pages: 2000, Daily: 100_000, Start: landing - Lookback, Days: Lookback}))
	e := r.edit("skill", landing, six...)
	s := r.site(defaults, landing)
	for name, request := range map[string]*PlanRequest{"plan": {}, "small effect": {Effect: 2}, "hold-out": {HoldOut: true}, "preview": nil} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				o := s.Outlook(noon(landing), func(string) bool { return true })
				if request == nil {
					must(o.Preview(b.Context(), e.ID, e.Skill))
				} else {
					must(o.Plan(b.Context(), *request))
				}
			}
		})
	}
}
