package gitwatch

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"afterword/internal/model"
)

const requestNumberPattern = `(\d{1,9})`

// requestSubjects are the subjects that code hosts give a merged or squashed pull request.
var requestSubjects = []*regexp.Regexp{
	regexp.MustCompile(`^Merge pull request #?` + requestNumberPattern + ` (?:from|in) `),     // GitHub, Azure, Bitbucket Data Center
	regexp.MustCompile(`^Merge pull request '.*' \([#!]` + requestNumberPattern + `\) from `), // Gitea
	regexp.MustCompile(`^Merged in .* \(pull request #` + requestNumberPattern + `\)`),        // Bitbucket Cloud
	regexp.MustCompile(`^(?:Merged PR |Pull request #)` + requestNumberPattern + `:`),         // Azure, Bitbucket Data Center
	regexp.MustCompile(`\((?:#|[\w./-]*!)` + requestNumberPattern + `\)(?: \[[^\[\]]*\])*$`),  // a squash on GitHub, Gitea or GitLab
}

// requestLine is the line that GitLab and Gitea add to the message.
var requestLine = regexp.MustCompile(`^(?:See merge request:? \S*(?:!|/merge_requests/)|Reviewed-on: \S+/pulls/)` + requestNumberPattern + `\s*$`)

// PullRequest returns the number of the pull request that a commit's message says it landed, or 0.
// A number anywhere else in a message is only a reference, as in "Fixes #12".
func PullRequest(message string) (number int) {
	subject := model.Subject(message)
	for _, pattern := range requestSubjects {
		if number = matchNumber(pattern, subject); number != 0 {
			return number
		}
	}
	for line := range strings.Lines(message) { // the host's own comes last, after any that the description quotes
		if n := matchNumber(requestLine, line); n != 0 {
			number = n
		}
	}
	return number
}

func matchNumber(pattern *regexp.Regexp, text string) (number int) {
	if match := pattern.FindStringSubmatch(text); match != nil {
		number, _ = strconv.Atoi(match[1]) // the pattern allows only digits
	}
	return number
}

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
