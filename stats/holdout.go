package stats

import (
	"math"
	"slices"
)

// In a randomised study the two arms must enter the model alike, or a move that they share would not quite
// cancel. So neither arm's window has a say in the variances: were the held-out pages' read, a chance move
// of theirs would set the effect and its error together.

// setAside takes the held-out pages out of the controls, which then only show the site's noise.
func (a *Analysis) setAside() (held []*series) {
	for len(a.controls) > 0 && a.controls[0].index < len(a.study.Edited)+len(a.study.HeldOut) {
		held, a.controls = append(held, a.controls[0]), a.controls[1:]
	}
	return held
}

// compareWith makes the held-out pages all that the edited ones are compared with. The site's move is
// in log-odds, so both arms get a step in fractions as well: what they share then cancels, whichever it is like.
func (a *Analysis) compareWith(held []*series) {
	a.controls, a.model.bothArms, a.study.FewControls = held, a.model.newTerm(flat), true
}

// armFreedom returns the degrees of freedom of a randomised study's error, which rests in part on its own few pages.
func (a *Analysis) armFreedom() float64 {
	return float64(len(a.edited)+len(a.controls)) + spreadPages
}

// widenByArms allows for pages of one arm that moved less alike than foretold. Candidates are unusual pages,
// and the luck of the draw is as large as their real differences, whatever the site's other pages do.
func (a *Analysis) widenByArms(r *Result, fit *solution) {
	unedited := slices.Clone(fit.mean)
	unedited[a.model.effect] = 0
	edited, _ := a.scatter(a.edited, fit.mean)
	held, _ := a.scatter(a.controls, unedited)
	r.Error *= math.Sqrt(max((edited.sum+held.sum+spreadPages)/(edited.weight+held.weight+spreadPages), 1))
}

// scatter returns how far some pages' own steps lie from their mean, as Cochran's Q
// over its degrees of freedom, and the precision of that mean.
func (a *Analysis) scatter(list []*series, terms []float64) (q mean, precision float64) {
	steps := make([]reading, len(list))
	var centre mean
	for i, s := range list {
		steps[i] = a.model.residualStep(s, terms)
		steps[i].variance *= s.dispersion
		centre.add(steps[i].value, 1/steps[i].variance)
	}
	for _, own := range steps {
		q.sum += square(own.value-centre.value()) / own.variance
	}
	q.weight = float64(max(len(steps)-1, 0))
	return q, centre.weight
}
