package report

import (
	"slices"
	"strings"

	"afterword/internal/model"
)

// named is how many findings, steps or pages the answer names in one place.
const named = 3

// An answer is a site's first screen: what helped, what hurt, and what to do next.
type answer struct {
	Headline     string
	Helped, Hurt findings
	Steps        []step
}

// findings are the skills and the edits that had one outcome.
type findings struct {
	Class    string
	Items    []finding
	Possible []finding // edits that may yet be chance
	All      link      // lists the edits, if Items lacks some
	sure     int       // how many edits surely had it
}

type finding struct {
	link
	By, Metric, Result string
	Randomised         bool
	Doubts             []string
}

// A step is something to do, with links to what it is about.
type step struct {
	Text  string
	Links []link
	Pages []pageLink
}

func (s *section) answer() answer {
	a := answer{Helped: s.findings(model.Improved), Hurt: s.findings(model.Worsened)}
	a.Headline = s.headline(a)
	a.Steps = slices.Concat(s.reviews(), s.repeats(), s.waits())
	if len(a.Steps) == 0 || len(s.Within) > 0 && len(a.Helped.Items)+len(a.Hurt.Items) == 0 {
		a.Steps = append(a.Steps, step{Text: s.words.label("report.step.plan")})
	}
	return a
}

func (s *section) headline(a answer) string {
	var parts []string
	for _, f := range []findings{a.Helped, a.Hurt} {
		if f.sure > 0 {
			parts = append(parts, s.words.count("report.answer.edits_"+f.Class, f.sure))
		} else if len(f.Items) > 0 {
			parts = append(parts, s.words.count("report.answer.skills_"+f.Class, len(s.skillsThat(model.Outcome(f.Class)))))
		}
	}
	switch {
	case len(parts) > 0:
		return strings.Join(parts, " ")
	case slices.ContainsFunc(s.Rows, func(row *editRow) bool { return row.Range != nil }):
		return s.words.label("report.answer.nothing_clear")
	}
	return s.words.label("report.answer.nothing_judged")
}

func (s *section) skillsThat(outcome model.Outcome) []scoreRow {
	return slices.DeleteFunc(slices.Clone(s.ScoreRows), func(row scoreRow) bool { return row.Outcome != outcome })
}

// editsThat returns the edits that surely had an outcome, or else those that only possibly did.
func (s *section) editsThat(outcome model.Outcome, possibly bool) []*editRow {
	return slices.DeleteFunc(slices.Clone(s.Rows), func(row *editRow) bool { return row.Outcome != outcome || row.Possible() != possibly })
}

// findings puts skills first, since they rest on most evidence, but keeps room for the newest edit.
func (s *section) findings(outcome model.Outcome) findings {
	sure, skills := s.editsThat(outcome, false), s.skillsThat(outcome)
	skills = slices.DeleteFunc(skills, func(skill scoreRow) bool { // one that only repeats its edit
		return skill.Pooled == 1 && slices.ContainsFunc(sure, func(row *editRow) bool { return row.Skill == skill.Skill })
	})
	f := findings{Class: string(outcome), sure: len(sure)}
	for _, row := range first(skills, named-min(len(sure), 1)) {
		f.Items = append(f.Items, finding{link{row.Name, row.URL}, s.words.count("report.answer.skill", row.Pooled), row.MetricName, row.Finding, false, nil})
	}
	if len(f.Items)+len(sure) > named {
		f.All = link{s.words.count("report.answer.all", len(sure)), s.Filter("verdict", f.Class)}
	}
	f.Items = append(f.Items, s.editFindings(first(sure, named-len(f.Items)))...)
	f.Possible = s.editFindings(first(s.editsThat(outcome, true), named-len(f.Items)))
	return f
}

func (s *section) editFindings(rows []*editRow) (all []finding) {
	for _, row := range rows {
		all = append(all, finding{row.link(), row.SkillName + " · " + row.Day.String(), row.MetricName, row.Finding, row.Randomised, row.Doubts})
	}
	return all
}

func (row *editRow) link() link { return link{row.Title, "#edit-" + row.ID} }

func first[T any](all []T, n int) []T { return all[:min(len(all), n)] }
