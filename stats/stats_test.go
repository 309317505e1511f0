package stats

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// The error rates on realistic traffic are tested where windows and floors apply, in internal/judge.

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %g, want %g±%g", what, got, want, tolerance)
	}
}

// A shape gives a page's visits and bounce rate on a day. The landing is day 0.
type shape func(day int32) (visits, rate float64)

func level(visits, rate float64) shape { return jump(visits, rate, visits, rate) }

func jump(visits, rate, visitsAfter, rateAfter float64) shape {
	return func(day int32) (float64, float64) {
		if day > 0 {
			return visitsAfter, rateAfter
		}
		return visits, rate
	}
}

// pages returns n pages of a shape: exactly so, or with coin flips if there is an rng.
func pages(n int, s shape, rng *rand.Rand) []Page {
	list := make([]Page, n)
	for i := range list {
		list[i] = Page{From: -History, Through: 14}
		for day := int32(-History); day <= 14; day++ {
			visits, rate := s(day)
			bounces := math.Round(visits * rate)
			if rng != nil {
				bounces = distuv.Binomial{N: visits, P: rate, Src: rng}.Rand()
			}
			list[i].Counts = append(list[i].Counts, Count{day, int32(visits), int32(bounces)})
		}
	}
	return list
}

func compare(t *testing.T, edited, controls []Page) Result {
	t.Helper()
	return measure(t, BounceRate, edited, controls)
}

func measure(t *testing.T, kind Kind, edited, controls []Page) Result {
	t.Helper()
	return resultOf(t, Study{Metric: Metric{Kind: kind}, Window: 14, Edited: edited, Controls: controls})
}

func resultOf(t *testing.T, s Study) (r Result) {
	t.Helper()
	a, err := Analyze(t.Context(), s)
	if err == nil {
		r, err = a.Result(t.Context())
	}
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func analyze(t *testing.T, edited, controls []Page) *Analysis {
	t.Helper()
	a, err := Analyze(t.Context(), Study{Window: 14, Edited: edited, Controls: controls})
	if err != nil {
		t.Fatal(err)
	}
	return a
}

func TestDifferenceOfDifferences(t *testing.T) {
	r := compare(t, pages(6, jump(1000, 0.5, 1200, 0.41), nil), pages(40, jump(1000, 0.5, 1000, 0.48), nil))
	near(t, "the effect", r.Effect, -0.07, 0.001)
	near(t, "the site's change", r.SiteChange, -0.02, 0.001)
	near(t, "the change in visits", r.VisitsChange, 0.2, 1e-9)
	near(t, "a page's weight", r.Pages[0].Weight, 1.0/6, 1e-9)
	near(t, "a page's rate", r.Pages[0].Observed, 0.41, 1e-9)
	if r.P() > 1e-6 || r.Collapse != nil || r.AlreadyMoving() {
		t.Errorf("got %+v", r)
	}
}

func TestTheLandingDayCountsOnNeitherSide(t *testing.T) {
	edited, controls := pages(1, level(100, 0.5), nil), pages(9, level(100, 0.5), nil)
	want := compare(t, edited, controls)
	edited[0].Counts[History] = Count{0, 5000, 5000}
	if got := compare(t, edited, controls); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestErrorMatchesCoinFlips(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	var effects, errors []float64
	for range 150 {
		r := compare(t, pages(2, level(5, 0.6), rng), pages(30, level(5, 0.6), rng))
		effects, errors = append(effects, r.Effect), append(errors, r.Error)
	}
	// Four pooled rates, on 14 and 168 days of 10 and 150 visits.
	theory := math.Sqrt(0.6 * 0.4 * (1.0/14 + 1.0/168) * (1.0/10 + 1.0/150))
	near(t, "the effects' mean", stat.Mean(effects, nil), 0, 0.008)
	near(t, "their deviation", stat.StdDev(effects, nil), theory, theory/6)
	near(t, "the stated error", stat.Mean(errors, nil), 1.1*theory, theory/8)
}

func TestAudience(t *testing.T) {
	during := func(from, through int32, visits float64) shape {
		return func(day int32) (float64, float64) {
			if from <= day && day <= through {
				return visits, (visits - 50) / visits // all but the usual 100 bounce
			}
			return 100, 0.5
		}
	}
	for name, c := range map[string]struct {
		page      shape
		displaced bool
	}{
		"a spike":           {during(5, 5, 3000), false},
		"a crowded past":    {during(-14, -1, 400), false},
		"a crowded week":    {during(8, 14, 180), false},
		"a crowded window":  {during(1, 14, 200), true},
		"a deserted window": {jump(100, 0.5, 10, 0.5), true},
		"half the visits":   {jump(100, 0.5, 50, 0.5), false},
	} {
		edited, controls := pages(1, c.page, nil), pages(20, level(100, 0.5), nil)
		if got := analyze(t, edited, controls).Pages[0]; got.Displaced != c.displaced {
			t.Errorf("%s: got %+v", name, got)
		} else if !got.Displaced {
			near(t, name+": the effect", compare(t, edited, controls).Effect, 0, 0.003)
		}
	}
	// A page that grows with its site has the same audience.
	if r := analyze(t, pages(1, jump(100, 0.5, 300, 0.5), nil), pages(20, jump(100, 0.5, 300, 0.5), nil)); r.Pages[0].Displaced {
		t.Errorf("growth: got %+v", r.Pages[0])
	}
}

func TestCollapse(t *testing.T) {
	steady := level(100, 0.6)
	for name, c := range map[string]struct {
		first, second, controls shape
		want                    *Collapse
	}{
		"a large effect":        {jump(100, 0.6, 100, 0.3), steady, steady, nil},
		"one page":              {steady, jump(100, 0.6, 100, 0.02), steady, &Collapse{Page: 1, From: 1}},
		"all bounce":            {jump(100, 0.6, 100, 1), jump(100, 0.6, 100, 1), steady, &Collapse{Page: AllEdited, From: 1}},
		"mended that day":       {jump(100, 0.02, 100, 0.6), steady, steady, &Collapse{Page: 0, From: 1}},
		"all bounce, site-wide": {steady, steady, func(day int32) (float64, float64) { return 100, 0.4 + 0.55*float64(min(max(day-2, 0), 1)) }, &Collapse{Page: WholeSite, From: 3}},
		"the site":              {steady, steady, jump(100, 0.6, 100, 0.25), &Collapse{Page: WholeSite, From: 1}},
		"always few leave":      {level(100, 0.02), level(100, 0.99), steady, nil},
	} {
		got := compare(t, append(pages(1, c.first, nil), pages(1, c.second, nil)...), pages(9, c.controls, nil)).Collapse
		if (got == nil) != (c.want == nil) || got != nil && (got.Page != c.want.Page || got.From != c.want.From) {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}

func TestTrend(t *testing.T) {
	sliding := func(drop float64) []Page {
		return pages(6, func(day int32) (float64, float64) {
			return 1000, 0.45 - 0.005*float64(day)/7 - drop*float64(min(max(day, 0), 1))
		}, nil)
	}
	controls := pages(40, level(1000, 0.5), nil)
	r := compare(t, sliding(0), controls)
	near(t, "the weekly trend", r.Trend.Weekly, -0.005, 0.001)
	if !r.AlreadyMoving() {
		t.Errorf("a bare trend passed for an effect: %+v", r)
	}
	if r := compare(t, sliding(0.15), controls); r.AlreadyMoving() {
		t.Errorf("a step far beyond the trend was refused: %+v", r)
	}
}

func TestASectionIsComparedWithItsOwn(t *testing.T) {
	var edited, controls []Page
	for section, after := range []float64{0.44, 0.53, 0.47, 0.56, 0.5, 0.52} {
		for _, p := range pages(12, jump(1000, 0.5, 1000, after), nil) {
			p.Section = fmt.Sprint(section)
			if section == 0 && len(edited) < 3 {
				edited = append(edited, p)
			} else {
				controls = append(controls, p)
			}
		}
	}
	near(t, "the effect", compare(t, edited, controls).Effect, 0, 0.01)
}

func TestSampleKeepsTheBusiestAndSpansTheRest(t *testing.T) {
	var all []int32
	for visits := int32(100); visits > 0; visits-- {
		all = append(all, visits)
	}
	got := Sample(all, 8)
	if want := []int32{100, 99, 98, 97, 96, 72, 48, 24}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestBetween(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 2000 {
		var counts []Count
		for day, share := int32(0), rng.Float64(); day < 20; day++ {
			if rng.Float64() < 2*share {
				counts = append(counts, Count{Day: day})
			}
		}
		from, through := rng.Int32N(30)-5, []int32{rng.Int32N(30) - 5, math.MaxInt32}[rng.IntN(2)]
		want := slices.DeleteFunc(slices.Clone(counts), func(c Count) bool { return c.Day < from || c.Day > through })
		if got := Between(counts, from, through); !slices.Equal(got, want) {
			t.Fatalf("%d to %d of %v: got %v", from, through, counts, got)
		}
	}
}

func TestEstimate(t *testing.T) {
	e := Estimate{Effect: -0.05, Error: 0.02, Freedom: 10}
	near(t, "the margin", e.Margin(Alpha), 0.02*2.228138851986, 1e-10) // scipy.stats.t.ppf(0.975, 10)
	near(t, "p", e.P(), 0.031446844236, 1e-10)                         // 2 * scipy.stats.t.sf(2.5, 10)
}

func TestPool(t *testing.T) {
	for name, c := range map[string]struct{ second, variance float64 }{
		"alike":     {0, 0.0008},
		"differing": {0.2, 0.01}, // that of the mean of two values
	} {
		e, _ := Pool([]Mean{{Variance: 0.0016, Scale: 1}, {Effect: c.second, Variance: 0.0016, Scale: 1}})
		near(t, name+": the effect", e.Effect, c.second/2, 1e-12)
		near(t, name+": its variance", square(e.Error), c.variance+0.005*0.005, 1e-12)
	}
}

func TestPoolAllowsForDifferingEffects(t *testing.T) {
	const rounds = 2000
	rng := rand.New(rand.NewPCG(1, 3))
	for _, n := range []int{10, 40} {
		for _, spread := range []float64{0, 0.03, 0.1} {
			wrong := 0.0
			for range rounds {
				sites := make([]Mean, n)
				for i := range sites {
					noise := 0.01 + 0.05*rng.Float64()
					sites[i] = Mean{Effect: math.Hypot(noise, spread) * rng.NormFloat64(), Variance: square(noise), Scale: 1}
				}
				if e, _ := Pool(sites); e.P() < Alpha {
					wrong += 1.0 / rounds
				}
			}
			t.Logf("%d sites whose effects differ by %g around zero: %.1f%% false", n, spread, 100*wrong)
			if wrong > 0.07 {
				t.Error("too many")
			}
		}
	}
}

func TestControlsFor(t *testing.T) {
	for _, c := range []struct{ edited, visits, want int }{
		{1, 100_000, 64}, {3, 100_000, 96}, {1, 400, 128}, {1, 0, MaxControls}, {20, 100_000, MaxControls}, {100, 100_000, 300},
	} {
		if got := ControlsFor(c.edited, func(int) int { return c.visits }); got != c.want {
			t.Errorf("%+v: got %d", c, got)
		}
	}
}
