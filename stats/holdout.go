package stats

import "slices"

// holdOut leaves only the held-out pages to compare with, now that all the controls have shown the site's noise.
//
// The two arms must enter the model alike, or a move that they share would not quite cancel. The effect is a step
// in points, where the site's move is one in log-odds. So both arms get a step in points as well.
func (a *Analysis) holdOut() {
	a.controls = slices.DeleteFunc(a.controls, func(s *series) bool { return !a.heldOut(s) })
	a.model.bothArms, a.study.FewControls = a.model.newTerm(flat), true
}

func (a *Analysis) heldOut(control *series) bool {
	return control.index < len(a.study.Edited)+len(a.study.HeldOut)
}
