package stats

import (
	"math"
	"slices"
	"testing"
)

// Each test here fails if one protective term for counts is taken out.

// during multiplies a shape's visits on the days from..through.
func during(from, through int32, factor float64, s shape) shape {
	return func(day int32) (float64, float64) {
		visits, rate := s(day)
		if from <= day && day <= through {
			visits *= factor
		}
		return visits, rate
	}
}

func after(factor float64, s shape) shape { return during(1, 14, factor, s) }

func analyzeCounts(t *testing.T, edited, controls []Page) *Analysis {
	t.Helper()
	list := slices.Concat(edited, controls)
	for i := range list { // a source has no row for a day without visits
		list[i].Counts = slices.DeleteFunc(slices.Clone(list[i].Counts), func(c Count) bool { return c.Visits == 0 })
	}
	a, err := Analyze(t.Context(), Study{Metric: Metric{Kind: Counts}, Window: 14, Edited: list[:len(edited)], Controls: list[len(edited):]})
	if err != nil {
		t.Fatal(err)
	}
	return a
}

func compareCounts(t *testing.T, edited, controls []Page) Result {
	t.Helper()
	r, err := analyzeCounts(t, edited, controls).Result(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestACountsEffectIsARatio(t *testing.T) {
	for _, ratio := range []float64{0.5, 1.25, 3} {
		r := compareCounts(t, pages(4, after(2*ratio, even), nil), pages(30, after(2, even), nil))
		near(t, "the effect", Counts.Change(r.Effect), ratio-1, 0.02)
		near(t, "the site's change", r.SiteChange, 1, 0.02)
		near(t, "the visits that were due", r.Pages[0].Expected, 200, 4)
		near(t, "those that came", r.Pages[0].Observed, 200*ratio, 4)
	}
}

func TestADayWithoutARow(t *testing.T) {
	out := during(3, 9, 0, even)
	near(t, "where no page has one, the effect", compareCounts(t, pages(4, out, nil), pages(30, out, nil)).Effect, 0, 0.01)
	r := compareCounts(t, pages(4, out, nil), pages(30, even, nil))
	near(t, "where the others have, the effect", Counts.Change(r.Effect), -0.55, 0.1)
	if r.Burst == nil || *r.Burst != (Burst{3, 9, 0}) {
		t.Errorf("the outage is %+v", r.Burst)
	}
}

func TestASpikeIsNoGain(t *testing.T) {
	near(t, "the effect", compareCounts(t, pages(4, during(5, 5, 30, even), nil), pages(30, even, nil)).Effect, 0, 0.1)
}

func TestABurstIsNotAGainThatLasts(t *testing.T) {
	controls := pages(30, even, nil)
	if b := compareCounts(t, pages(4, during(4, 10, 2, even), nil), controls).Burst; b == nil || b.From != 4 || b.Through != 10 {
		t.Errorf("a doubled week is %+v", b)
	}
	if b := compareCounts(t, pages(4, during(4, 6, 1.6, after(2, even)), nil), controls).Burst; b != nil {
		t.Errorf("three good days of a lasting gain are %+v", b)
	}
}

func TestTheControlsShowHowMuchOfADipComesBack(t *testing.T) {
	for name, dipped := range map[string]shape{"all": during(-28, -1, 0.75, even), "none": during(-28, 14, 0.75, even)} {
		t.Run(name, func(t *testing.T) {
			r := compareCounts(t, pages(6, dipped, nil), slices.Concat(pages(20, dipped, nil), pages(20, even, nil)))
			near(t, "the effect", r.Effect, 0, 0.04)
		})
	}
}

func TestADipThatNoControlSharesWidensTheRange(t *testing.T) {
	slide := func(day int32) (float64, float64) { return 100 * math.Exp(-0.006*float64(max(min(day, 0)+84, 0))), 0 }
	a := analyzeCounts(t, pages(20, slide, nil), pages(30, even, nil))
	if itsVariance := math.Sqrt(a.model.priors[a.model.rebound]); itsVariance < 0.1 {
		t.Errorf("their rebound is known to within %.2f of the dip", itsVariance)
	}
	wantNothing(t, compareCounts(t, pages(6, during(-14, -1, 3, even), nil), pages(30, even, nil)))
	wantNothing(t, compareCounts(t, pages(6, during(-12, -3, 0, even), nil), pages(30, even, nil)))
}

func TestACrawlerSwampsQuietPages(t *testing.T) {
	crawled := func(visits float64) shape { return jump(visits, 0, visits+8, 0) }
	var controls []Page
	for visits := 4.0; visits < 400; visits *= 1.12 {
		controls = append(controls, pages(1, crawled(visits), nil)...)
	}
	near(t, "the effect on busy pages", compareCounts(t, pages(6, crawled(200), nil), controls).Effect, 0, 0.07)
}

func TestPagesThatDisagreeWidenTheRange(t *testing.T) {
	wantNothing(t, compareCounts(t, slices.Concat(pages(1, after(2.5, even), nil), pages(5, even, nil)), pages(30, even, nil)))
}

func TestACountThatNoEditExplains(t *testing.T) {
	edited := slices.Concat(pages(1, after(1.6, even), nil), pages(1, after(6, even), nil), pages(1, after(0.1, even), nil))
	for i, page := range analyzeCounts(t, edited, pages(30, even, nil)).Pages {
		if page.Displaced != (i > 0) {
			t.Errorf("page %d: %+v", i, page)
		}
	}
	if !compareCounts(t, pages(4, even, nil), pages(30, after(0.5, even), nil)).OnlyTheSiteMoved() {
		t.Error("the controls' fall is the edit's gain")
	}
}

func TestASkewedRangeAgreesWithP(t *testing.T) {
	for effect := -0.03; effect < 0.08; effect += 0.0007 {
		e := Estimate{Effect: effect, Error: 0.004, Freedom: 60, Skew: OtherRate.skew(0.04, effect)}
		low, high := e.Range(Alpha)
		if (low > 0 || high < 0) != (e.P() < Alpha) || effect > 0 && high-effect <= e.Margin(Alpha) {
			t.Errorf("%+v: %g to %g, and p is %g", e, low, high, e.P())
		}
	}
}

func TestScale(t *testing.T) {
	for _, c := range []struct {
		kind        Kind
		level, want float64
	}{{BounceRate, 0.01, 1}, {OtherRate, 0.3, 1}, {OtherRate, 0.6, 1}, {OtherRate, 0.03, 0.1386}, {OtherRate, 0.97, 0.1386}, {OtherRate, 0, 0.0048}} {
		near(t, "the scale", c.kind.Scale(c.level), c.want, 1e-4)
	}
}
