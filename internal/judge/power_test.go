package judge

import (
	"math"
	"slices"
	"testing"

	"afterword/internal/sim"
)

const plantedPoints = 7

// A method's results on placebo edits, and on the same edits with an effect planted.
type method struct {
	name             string
	run              func(labEdit) finding
	placebo, planted []finding // a planted effect's sign is turned so that right is positive
}

func ours(p labEdit) finding {
	if v := p.judge(noFloors, 14).Verdict; v.Outcome.Measured() {
		return finding{v.Effect, v.P}
	}
	return finding{0, 1}
}

// falseVerdicts returns the share of placebos called an effect.
func (m *method) falseVerdicts() (r rate) {
	for _, f := range m.placebo {
		r.add(f.p < 0.05)
	}
	return r
}

// found returns the share of planted effects found, with the method held to a true 5% of false verdicts.
func (m *method) found() (r rate) {
	ps := make([]float64, len(m.placebo))
	for i, f := range m.placebo {
		ps[i] = f.p
	}
	slices.Sort(ps)
	for _, f := range m.planted {
		r.add(f.effect > 0 && f.p < ps[len(ps)/20])
	}
	return r
}

// plant moves the edited pages by plantedPoints, up half the time if they have room, and returns the move.
func (p labEdit) plant() float64 {
	move := -plantedPoints
	if p.rng.IntN(2) == 0 && !slices.ContainsFunc(p.edited, func(page int) bool { return p.usualRate(page) >= 80 }) {
		move = plantedPoints
	}
	for _, page := range p.edited {
		rate := p.Tally(page, p.landing+1, p.landing+14).Percent()
		p.Alter([]int{page}, p.landing+1, p.End(), func(c sim.Cell) sim.Cell { return p.Turn(c, rate, float64(move)) })
	}
	return float64(move)
}

func TestPower(t *testing.T) {
	t.Run("simulated", func(t *testing.T) {
		testPower(t, simulated("small", 60, 150), simulated("medium", 150, 1500), simulated("large", 400, 20000))
	})
	t.Run("real", func(t *testing.T) { testPower(t, needReal(t)...) })
}

func testPower(t *testing.T, grounds ...ground) {
	t.Helper()
	methods := []*method{{name: "afterword", run: ours}, {name: "z-test", run: zTest}, {name: "fixed effects", run: fixedEffects}}
	const lead = 1.5 // times what the usual methods find
	var covers rate
	for _, g := range grounds {
		for p := range g.placebos(edits(60), random, worst, slipped, busiest, section) {
			for _, m := range methods {
				m.placebo = append(m.placebo, m.run(p))
			}
			move := p.plant()
			for _, m := range methods {
				f := m.run(p)
				m.planted = append(m.planted, finding{f.effect * move, f.p})
			}
			if v := p.judge(noFloors, 14).Verdict; v.Outcome.Measured() {
				covers.add(math.Abs(v.Effect-move) <= v.High-v.Effect)
			}
		}
	}
	for _, m := range methods {
		t.Logf("%-14s false %v, found %v", m.name, m.falseVerdicts(), m.found())
		if m != methods[0] {
			methods[0].found().atLeast(t, "effects found, against the "+m.name, lead*m.found().share())
		}
	}
	t.Logf("the range holds the planted effect in %v", covers)
	methods[0].falseVerdicts().atMost(t, "false verdicts", 0.05)
	covers.atLeast(t, "ranges that hold the planted effect", 0.93)
}

func TestPlacebos(t *testing.T) {
	for _, g := range append(realGrounds(t), simulated("small", 60, 150), simulated("medium", 150, 1500), simulated("large", 400, 20000)) {
		var judged, wrong rate
		var byPick []string
		for _, k := range allPicks {
			var mine rate
			for p := range g.placebos(edits(100)/5, k) {
				v := p.judge(defaults, 0).Verdict
				if judged.add(v.Outcome.Measured()); v.Outcome.Measured() {
					wrong.add(claims(v.Outcome))
					mine.add(claims(v.Outcome))
				}
			}
			byPick = append(byPick, k.name+" "+mine.String())
		}
		t.Logf("%s: judged %v, falsely %v; %q", g.name, judged, wrong, byPick)
		wrong.atMost(t, g.name+": false verdicts", 0.05)
	}
}
