package gitwatch

import (
	"regexp"
	"slices"

	"afterword/internal/model"
)

// NeedsDescription reports whether the description of a commit's pull request could make it
// a skill's edit: the commit changes a document's words, and has no Skill line of its own.
func NeedsDescription(c model.Commit) bool {
	return slices.ContainsFunc(c.Changes, func(change model.Change) bool { return change.Diff != model.Diff{} }) && len(skillLines(c.Message)) == 0
}

// asides are where a pull request's template keeps its instructions, and where an author quotes a diff or an example.
var asides = regexp.MustCompile("(?ms)<!--.*?(-->|\\z)|^ {0,3}```.*?(^ {0,3}```|\\z)|^ {0,3}~~~.*?(^ {0,3}~~~|\\z)")

// DescribedSkill returns the skill that the Skill lines of a pull request's description name, or "".
func DescribedSkill(description string) string {
	return joinSkills(skillLines(asides.ReplaceAllString(description, "")))
}
