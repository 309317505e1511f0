package judge

import (
	"testing"

	"afterword/internal/model"
	"afterword/internal/sim"
)

var signUps = judging(model.Metric{Name: "sign-up rate", HigherIsBetter: true}, defaults)

// atLevel returns a simulated site whose rate is about so many percent.
func atLevel(percent, daily float64) ground {
	const usual = 55 // the simulator's rate
	g := simulatedWith("", sim.Options{Pages: 30, Daily: daily, PageDrift: 0.15})
	g.site.Alter(g.site.All(), g.site.Start, g.site.End(), func(c sim.Cell) sim.Cell { return g.site.Turn(c, usual, percent-usual) })
	return g
}

func TestRatesOfAnyLevelKeepTheirPromise(t *testing.T) {
	for _, percent := range []float64{1, 10, 95} {
		var judged, wrong rate
		for p := range atLevel(percent, 5000).placebos(edits(100), allPicks...) {
			v := p.judge(signUps, 0).Verdict
			if judged.add(v.Outcome.Measured()); v.Outcome.Measured() {
				wrong.add(claims(v.Outcome))
			}
		}
		t.Logf("at %g%%: judged %v, false %v", percent, judged, wrong)
		wrong.atMost(t, "false", 0.05)
		judged.atLeast(t, "judged", 0.4)
	}
}

func TestLowRatesThatMove(t *testing.T) {
	for _, c := range []struct{ from, to, daily, wins float64 }{{3, 4, 5000, 0.85}, {3, 4, 500, 0}, {1, 8, 5000, 0.95}} {
		var won, dismissed, held rate
		for p := range atLevel(c.from, c.daily).placebos(edits(40), busiest) {
			p.Plant(p.edited, p.landing+1, c.to-c.from)
			v := p.judge(signUps, 0).Verdict
			won.add(v.Outcome == model.Improved)
			dismissed.add(v.Outcome == model.NoChange && v.Informative() || v.Reason == model.TrackingChanged)
			if v.Measurement != nil {
				held.add(v.Low <= c.to-c.from && c.to-c.from <= v.High)
			}
		}
		t.Logf("%+v: won %v, dismissed %v, held %v", c, won, dismissed, held)
		won.atLeast(t, "won", c.wins)
		dismissed.atMost(t, "no change, or broken tracking", 0.02)
		held.atLeast(t, "the range holds the effect", 0.95)
	}
}

func TestARareOutcomeThatStopsIsBrokenTracking(t *testing.T) {
	for _, daily := range []float64{500, 5000} {
		for p := range atLevel(3, daily).placebos(10, busiest) {
			p.Plant(p.edited, p.landing+1, -100)
			if v := p.judge(signUps, 0).Verdict; v.Outcome.Measured() {
				t.Errorf("with %g visits a day: %s", daily, v.Outcome)
			}
		}
	}
}

func TestARateNearTheMiddleHasBounceRatesLimits(t *testing.T) {
	for p := range simulated("", 40, 1000).placebos(10, busiest) {
		named, bounce := p.judge(judging(model.Metric{Name: "exit rate"}, defaults), 0).Verdict, p.judge(defaults, 0).Verdict
		if all := p.Tally(p.edited[0], p.Start, p.landing); bounce.Measurement == nil || all.Percent() > 65 {
			continue
		}
		if named.Measurement == nil || *named.Measurement != *bounce.Measurement || named.Inconclusive() != bounce.Inconclusive() {
			t.Errorf("got %+v, want %+v", named.Measurement, bounce.Measurement)
		}
	}
}
