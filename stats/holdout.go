package stats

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

// compareWith makes the held-out pages all that the edited ones are compared with. The effect is a step
// in points, where the site's move is one in log-odds. So both arms get a step in points as well.
func (a *Analysis) compareWith(held []*series) {
	a.controls, a.model.bothArms, a.study.FewControls = held, a.model.newTerm(flat), true
}
