package stats

import "math"

// readCounts completes the result of a study of counts.
func (a *Analysis) readCounts(r *Result, fit *solution) {
	m, p := a.model, a.panel
	// Pages that disagree about the step say less about their mean than pages that agree:
	// one has a crawler or a new link, or has taken another's readers.
	var disagreement mean
	disagreement.add(1, spreadPages)
	steps := make([]reading, len(a.edited))
	var centre mean
	for i, s := range a.edited {
		steps[i] = m.residualStep(s, fit.mean)
		steps[i].variance *= s.dispersion
		centre.add(steps[i].value, 1/steps[i].variance)
	}
	for _, own := range steps {
		disagreement.sum += square(own.value-centre.value()) / own.variance
	}
	disagreement.weight += float64(len(steps) - 1)
	r.Error = math.Sqrt(square(r.Error) + max(disagreement.value()-1, 0)/centre.weight)

	r.VisitsChange = Counts.Change(r.Effect)
	for _, row := range p.edited {
		if page := &r.Pages[row.index]; page.Weight > 0 {
			_, window := split(row.cells, p.landing+p.Lag)
			daily := row.level * p.exposure(window).volume / float64(len(window))
			page.Expected, page.Observed = daily*(1+Counts.Change(page.Expected)), daily*(1+Counts.Change(page.Observed))
		}
	}
	var before, after mean
	for day, volume := range p.daily {
		if volume > 0 && day >= p.landing+p.Lag {
			after.add(volume, 1)
		} else if volume > 0 && p.landing-dipDays <= day && day < p.landing {
			before.add(volume, 1)
		}
	}
	if before.weight > 0 {
		r.SiteChange = after.value()/before.value()*math.Exp(r.SiteChange) - 1
	}
}
