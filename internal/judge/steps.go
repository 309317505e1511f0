package judge

import (
	"cmp"
	"slices"
	"sort"

	"afterword/internal/document"
	"afterword/internal/model"
	"afterword/stats"
)

// byBranch returns a page's events in the order of the branch.
func (p *page) byBranch() []*event {
	events := make([]*event, len(p.events))
	for i := range events {
		events[i] = &p.events[i]
	}
	return events
}

// byDay returns them in the order in which readers met them.
func (p *page) byDay() []*event {
	events := p.byBranch()
	slices.SortStableFunc(events, func(a, b *event) int { return cmp.Compare(a.day, b.day) })
	return events
}

// stepsOf returns one step for each author and day of some events, which are in order of day.
// A step names no edit, since which changes are edits depends on settings, and a verdict must not.
func stepsOf(events []*event) (steps []stats.Step) {
	for _, e := range events {
		steps = addStep(steps, stats.Step{Day: int32(e.day), Author: e.Change.Claim.Skill})
	}
	return steps
}

// addStep appends a step, unless its day has the same one already.
func addStep(steps []stats.Step, s stats.Step) []stats.Step {
	for i := len(steps) - 1; i >= 0 && steps[i].Day == s.Day; i-- {
		if steps[i] == s {
			return steps
		}
	}
	return append(steps, s)
}

func stepsBetween(steps []stats.Step, from, through model.Day) []stats.Step {
	steps = steps[sort.Search(len(steps), func(i int) bool { return steps[i].Day >= int32(from) }):]
	return steps[:sort.Search(len(steps), func(i int) bool { return steps[i].Day > int32(through) })]
}

// rivals returns the other changes to an edited page that could take the credit, in order of day:
// the material ones, small ones after the edit once they add up to a material one, and, if the
// edit is itself small, one of its size or more by another skill, or by the same one on the same day.
func (t *trial) rivals(p *page) (rivals []*event) {
	own, rewritten := t.sizeOn(p), 0
	for _, e := range p.byDay() {
		if t.owns(e) || e.day > t.horizon {
			continue
		}
		claim, diff := e.Change.Claim, e.Change.Diff
		// Small changes on the day of an edit with no skill are as likely part of it.
		if !e.Indirect && (e.day > t.landing || e.day == t.landing && t.skill != "") {
			rewritten += diff.Body
		}
		addsUp := !e.Indirect && rewritten > 0 && document.Material(rewritten, e.Change.Document.Words)
		asLarge := !own.material && t.skill != "" && claim.Skill != "" && (claim.Skill != t.skill || e.day == t.landing) && diff.Words >= own.words
		if e.isStep || addsUp || asLarge {
			rivals, rewritten = append(rivals, e), 0
		}
	}
	return rivals
}

// A size is how much a change did to a page.
type size struct {
	material bool
	words    int
}

// sizeOn returns the size of the trial's own changes to a page.
func (t *trial) sizeOn(p *page) (s size) {
	for i := range p.events {
		if e := &p.events[i]; t.owns(e) {
			s = size{s.material || e.isStep, s.words + e.Change.Diff.Words}
		}
	}
	return s
}

// overwrites reports whether a change left next to nothing of the page's text, and so of any edit to it.
func (e *event) overwrites() bool {
	const share = 0.9
	words := e.Change.Document.Words
	return !e.Indirect && e.rewrites() && words > 0 && float64(e.Change.Diff.Body) >= share*float64(words)
}

// undoes reports whether a change reverts one of the trial's own.
func (t *trial) undoes(p *page, revert *event) bool {
	for i := 0; i < len(p.events) && len(revert.Change.Reverts) > 0; i++ {
		e := &p.events[i]
		// A commit may change the page's own file and several that it includes, and a revert is of one file.
		sameFile := e.Indirect == revert.Indirect && (!e.Indirect || e.Change.Path == revert.Change.Origin())
		if sameFile && slices.Contains(revert.Change.Reverts, e.Commit) && t.owns(e) {
			return true
		}
	}
	return false
}
