package stats

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
)

// An observed point is one row of the model written out in full.
type observed struct {
	*series
	at     int
	time   float64 // weeks since its series began
	edited bool
}

// covariance is the model's covariance of two points, term by term, with no filter and no normal equations.
func (m *model) covariance(a, b observed) (sum float64) {
	p, q := a.points[a.at], b.points[b.at]
	sum = 1 + float64(min(p.week, q.week))*square(siteFree)
	for i := range a.scaling {
		sum += square(scalingSD) * a.scaling[i] * (m.jumps[p.week] - m.jumps[a.points[0].week]) * b.scaling[i] * (m.jumps[q.week] - m.jumps[b.points[0].week])
	}
	if a.section == b.section && a.at >= a.landing && b.at >= b.landing {
		sum += m.priors[m.sections[a.section]]
	}
	for i, term := range m.traits {
		if a.at >= a.landing && b.at >= b.landing {
			sum += m.priors[term] * a.traits[i] * b.traits[i]
		}
	}
	own := 0.0
	for _, j := range a.shocks {
		for _, k := range b.shocks {
			if j.at > a.at || k.at > b.at {
				continue
			}
			if j.change.author == k.change.author {
				sum += square(authorMean)
			}
			if j.change == k.change && j.change.pages > 1 {
				sum += j.change.variance
			} else if j.change == k.change {
				own += j.change.variance
			}
			if j.change == k.change {
				own += pageShare*j.change.variance + j.outlier
			}
		}
	}
	if a.series != b.series {
		return sum
	}
	own += a.levelVariance + m.drift*(levelWalk*min(a.time, b.time)+math.Pow(driftMemory, math.Abs(a.time-b.time)))
	if a.at == b.at {
		own += p.variance
	}
	return sum + a.dispersion*own
}

// TestTheFilterGivesTheDenseSolution checks the effect and its variance
// against the textbook's (x'V⁻¹x)⁻¹ x'V⁻¹y, on pages with gaps and many changes.
func TestTheFilterGivesTheDenseSolution(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	var all []Page
	for i := range 9 {
		rate := 0.3 + 0.05*float64(i)
		page := pages(1, jump(40, rate, 40, rate+0.08), rng)[0]
		page.Counts = slices.DeleteFunc(page.Counts, func(c Count) bool { return int(-c.Day)/20 == i+1 })
		page.Section = []string{"a", "b"}[i%2]
		for _, day := range []int32{-100, -45, -44, -9, 0, 4, 11} {
			if rng.IntN(3) == 0 {
				page.Steps = append(page.Steps, Step{Day: day, Author: []string{"", "skill"}[rng.IntN(2)]})
			}
		}
		all = append(all, page)
	}
	a := analyze(t, all[:3], all[3:])
	c, err := a.compare(t.Context(), a.edited)
	if err != nil {
		t.Fatal(err)
	}

	var rows []observed
	for i, s := range slices.Concat(a.edited, a.controls) {
		time := -s.points[0].elapsed
		for at, p := range s.points {
			time += p.elapsed
			rows = append(rows, observed{s, at, time, i < len(a.edited)})
		}
	}
	v, x, y := mat.NewDense(len(rows), len(rows), nil), mat.NewVecDense(len(rows), nil), mat.NewVecDense(len(rows), nil)
	for i, r := range rows {
		if y.SetVec(i, r.points[r.at].value); r.edited && r.at >= r.landing {
			x.SetVec(i, 1/a.model.slope)
		}
		for j, other := range rows {
			v.Set(i, j, a.model.covariance(r, other))
		}
	}
	var weights mat.VecDense
	if err := weights.SolveVec(v, x); err != nil {
		t.Fatal(err)
	}
	got, variance := c.solution.reading(a.model.effect), 1/mat.Dot(&weights, x)
	near(t, "the effect", got.value, variance*mat.Dot(&weights, y), 1e-9)
	near(t, "its variance", got.variance, variance, 1e-11)
	if shared := slices.IndexFunc(a.model.changes, func(c *change) bool { return c.term != 0 }); shared < 0 || len(a.model.changes) < 8 {
		t.Error("the pages have too few changes to check the steps")
	}
}
