package gitwatch

import (
	"slices"
	"strings"

	"afterword/internal/model"
)

// Version is the version of the code that reads commits, here and in package document. Raise it
// with any change to what is derived from a commit, and the next pass reads stored history again.
// Commits of format 1 have version 0.
const Version = 4

// upToDate returns the commits before the first that older code read.
func upToDate(commits []model.Commit) []model.Commit {
	if i := slices.IndexFunc(commits, func(c model.Commit) bool { return c.ReadBy < Version }); i >= 0 {
		return commits[:i]
	}
	return commits
}

// commitText is the text of a commit that claims can have been read from, in lower case.
type commitText struct{ messages, skillLines string }

func newCommitText(c *model.Commit) commitText {
	var messages, skillLines strings.Builder
	messages.WriteString(strings.ToLower(c.Message))
	for _, side := range c.Merged {
		messages.WriteString("\n" + strings.ToLower(side.Message))
	}
	for line := range strings.Lines(messages.String()) {
		if _, rest, ok := strings.Cut(line, "skill"); ok {
			skillLines.WriteString(rest)
		}
	}
	return commitText{messages.String(), skillLines.String()}
}

// reopen clears the attribution of a claim that came from the commit's own messages, so that Attribute
// reads it afresh. Other claims are kept, since their evidence is not in the commit: a proposal's,
// a platform's, or one inherited from a commit that a force-push replaced.
func (t commitText) reopen(claim model.Claim) model.Claim {
	name, _, _ := strings.Cut(claim.Skill, "+")
	if claim.By == model.BySkillLine && strings.Contains(t.skillLines, name) ||
		claim.By == model.ByMention && (strings.Contains(t.messages, "/"+name) || strings.Contains(t.messages, "$"+name)) {
		claim.By = ""
	}
	return claim
}
