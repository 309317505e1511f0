package judge

import (
	"afterword/internal/message"
	"afterword/internal/model"
)

// What the controls must amount to.
const (
	minControls = 5
	// ampleShare is the share of the site's visits under which the controls are what limits a measurement.
	ampleShare = 0.2
)

// findControls collects the published pages that the edit did not touch, and that have a past.
// Others may have changed them: each such change is a step in the model.
func (t *trial) findControls() {
	touched, originals := map[*page]bool{}, map[string]bool{}
	for _, p := range t.touched {
		_, original := p.address(t.landing)
		touched[p], originals[original] = true, original != ""
	}
	siteVisits, controlVisits := 0, 0
	t.controls = make([]span, 0, len(t.pages))
	for _, p := range t.pages {
		url, original := p.address(t.landing)
		if url == "" {
			continue
		}
		recent := tally(p.between(t.landing-recentDays, t.landing-1)).Visits
		if siteVisits += recent; touched[p] || originals[original] {
			continue
		}
		s := t.spanOf(p, url, func(*event) bool { return false })
		if s.from > t.landing-minAge || s.through < t.landing+minAfter {
			continue
		}
		controlVisits += recent
		if past := s.within(s.from, t.landing-1); len(past) >= minPageVisits || tally(past).Visits >= minPageVisits {
			t.controls = append(t.controls, s)
		}
	}
	t.share = float64(controlVisits) / float64(max(siteVisits, 1))
}

// noControl refuses an edit that so many pages are too few to compare with.
func noControl(pages int) *refusal {
	if pages >= minControls {
		return nil
	}
	return refuse(model.NoControl, "why.few_controls", args{"pages": message.Count("count.pages", pages), "needed": number(minControls)})
}
