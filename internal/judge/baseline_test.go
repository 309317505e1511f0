package judge

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"afterword/internal/model"
)

// A finding is a method's effect and p-value. A refusal has a p-value of 1.
type finding struct{ effect, p float64 }

func normal(effect, variance float64) finding {
	return finding{effect, 2 * distuv.UnitNormal.CDF(-math.Abs(effect)/math.Sqrt(max(variance, 1e-24)))}
}

// zTest compares four pooled rates, a fortnight on each side.
func zTest(p labEdit) finding {
	var groups [2]model.Comparison
	for page := range p.Pages {
		g := &groups[0]
		if slices.Contains(p.edited, page) {
			g = &groups[1]
		}
		*g = add(*g, model.Comparison{Before: p.recent(page), After: p.Tally(page, p.landing+1, p.landing+14)})
	}
	var effect, variance float64
	for i, t := range []model.Tally{groups[1].After, groups[1].Before, groups[0].Before, groups[0].After} {
		effect += t.Percent() * float64(1-2*(i%2))
		variance += t.Percent() * (100 - t.Percent()) / float64(max(t.Visits, 1))
	}
	return normal(effect, variance)
}

// fixedEffects is a visit-weighted fit with an effect for each page and day,
// on all the history and a fortnight after, with errors clustered by page.
func fixedEffects(p labEdit) finding {
	type cell struct {
		group        [2]int // page, day
		visits, x, y float64
	}
	var cells []cell
	landing := int(p.landing - p.Start)
	for page := range p.Pages {
		for day, c := range p.Cells[page][:landing+15] {
			if c.Visits > 0 && day != landing {
				cells = append(cells, cell{[2]int{page, day}, float64(c.Visits), 0, float64(c.Bounces) / float64(c.Visits)})
				if day > landing && slices.Contains(p.edited, page) {
					cells[len(cells)-1].x = 1
				}
			}
		}
	}
	means := make([]cell, max(len(p.Pages), landing+15))
	for round := range 24 {
		clear(means)
		for _, c := range cells {
			m := &means[c.group[round%2]]
			m.visits, m.x, m.y = m.visits+c.visits, m.x+c.visits*c.x, m.y+c.visits*c.y
		}
		for i := range cells {
			c, m := &cells[i], &means[cells[i].group[round%2]]
			c.x, c.y = c.x-m.x/m.visits, c.y-m.y/m.visits
		}
	}
	xx, xy := 1e-12, 0.0
	for _, c := range cells {
		xx, xy = xx+c.visits*c.x*c.x, xy+c.visits*c.x*c.y
	}
	scores, variance := make([]float64, len(p.Pages)), 0.0
	for _, c := range cells {
		scores[c.group[0]] += c.visits * c.x * (c.y - xy/xx*c.x) / xx
	}
	for _, s := range scores {
		variance += s * s
	}
	return normal(xy/xx, variance)
}
