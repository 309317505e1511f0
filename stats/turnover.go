package stats

import "math"

// volume returns a running total of how busy some pages were on each day. Pages
// come and go, so each day is set against its own pages' usual visits.
func (p *panel) volume(rows []*row) []float64 {
	total, sums := make([]float64, p.days+1), make([]float64, len(rows))
	for i, r := range rows {
		for j := range r.cells {
			total[r.cells[j].day+1] = 1
		}
		sums[i] = r.visits()
	}
	accumulate(total)
	for range 2 {
		visits, usual := make([]float64, p.days), make([]float64, p.days+1)
		for i, r := range rows {
			daily := sums[i] / (total[r.end] - total[r.first])
			most := siteSpike * (daily + 1) // one page's spike is not the site's
			for j := range r.cells {
				if c := &r.cells[j]; c.visits < most {
					visits[c.day] += c.visits
				} else {
					visits[c.day] += most
				}
			}
			usual[r.first] += daily
			usual[r.end] -= daily
		}
		accumulate(usual)
		for day, n := range visits {
			total[day+1] = n / max(usual[day], 1e-9)
		}
		accumulate(total)
	}
	return total
}

func accumulate(x []float64) {
	for i := 1; i < len(x); i++ {
		x[i] += x[i-1]
	}
}

// growth returns the daily volume in the window as a multiple of that in the
// recent weeks before it. Days with none are missing, and do not count.
func (p *panel) growth(volume []float64) float64 {
	var sides [2]mean
	for day := p.recent; day < p.days; day++ {
		if busy := volume[day+1] - volume[day]; busy > 0 {
			sides[min(day/p.landing, 1)].add(busy, 1)
		}
	}
	if sides[0].weight == 0 {
		return 1
	}
	return sides[1].value() / sides[0].value()
}

// turnover returns the least share of an audience that came or went, given its growth.
func turnover(growth float64) float64 { return 1 - min(growth, 1/growth) }

// SiteAudienceChanged reports whether an effect stands out only because the controls
// moved, where their change of audience could have moved them: as when a crawler
// visits every page alike, and so swamps the quiet ones.
func (r Result) SiteAudienceChanged() bool {
	fromSite := -math.Copysign(1, r.Effect) * r.SiteChange // the part of the effect that is the site's move
	if r.P() >= Alpha || r.Turnover < leastChurn || fromSite < math.Abs(r.Effect)/2 {
		return false
	}
	return math.Abs(r.Effect)-min(fromSite, churnRate*r.Turnover) < r.Margin(Alpha)
}
