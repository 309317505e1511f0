package report

import (
	"slices"

	"afterword/internal/message"
	"afterword/internal/model"
)

// reviews are the steps for what did harm, and is still in place.
func (s *section) reviews() []step {
	var skills, edits []link
	for _, row := range s.skillsThat(model.Worsened) {
		skills = append(skills, link{row.Name, row.URL})
	}
	// A guard counts only against a win: among many edits that did nothing, some would fail one by chance.
	for _, row := range slices.Concat(s.editsThat(model.Worsened, false), s.editsThat(model.Improved, false)) {
		if !row.Reverted && (row.Outcome == model.Worsened || row.Harmed()) {
			edits = append(edits, row.link())
		}
	}
	return slices.Concat(s.stepFor("report.step.review_skills", skills), s.stepFor("report.step.review_edits", edits))
}

// repeats are the steps for what helped, with nothing against it.
func (s *section) repeats() []step {
	var skills []link
	for _, row := range s.skillsThat(model.Improved) {
		if !row.Audit {
			skills = append(skills, link{row.Name, row.URL})
		}
	}
	steps, harmful := s.stepFor("report.step.keep", skills), s.skillsThat(model.Worsened)
	for _, row := range s.editsThat(model.Improved, false) {
		if len(row.Doubts) > 0 || len(row.NextPages) == 0 || slices.ContainsFunc(harmful, func(h scoreRow) bool { return h.Skill == row.Skill }) {
			continue
		}
		try := step{Text: s.words.say("report.step.try", args{"edit": message.Verbatim(row.Title)})}
		for _, path := range first(row.NextPages, named) {
			try.Pages = append(try.Pages, s.pageLink(path))
		}
		return append(steps, try)
	}
	return steps
}

// waits are the steps for edits that may yet be judged: to load newer traffic, or only to come back.
func (s *section) waits() (steps []step) {
	for _, f := range s.Folds {
		if f.side == later || len(s.Within) == 0 {
			steps = append(steps, step{Text: f.Heading + " " + f.Cure})
		}
	}
	var looks []model.Day
	for _, row := range s.Within {
		if row.NextLook != 0 {
			looks = append(looks, row.NextLook)
		}
	}
	if len(looks) > 0 {
		comeBack := s.words.say("report.step.next_look", args{"date": message.Date(slices.Min(looks))})
		steps = append(steps, step{Text: s.words.count("report.step.waiting", len(looks)) + " " + comeBack})
	}
	return steps
}

// stepFor returns no step if there is nothing for it to be about.
func (s *section) stepFor(id string, about []link) []step {
	if len(about) == 0 {
		return nil
	}
	return []step{{Text: s.words.label(id), Links: first(about, named)}}
}
