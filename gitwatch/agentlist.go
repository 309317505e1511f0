package gitwatch

import "regexp"

// An agent is an AI tool that signs commits. Raise [Version] with any change to these lists.
type agent struct {
	skill string
	// Whole addresses, since people have the same names, and work at the same domains.
	// A GitHub account's is given by its login alone: see [accountOf].
	accounts []string
	// nameSuffix is for an agent that commits at its user's address.
	nameSuffix string
	// relayed matches the messages of commits that the account only makes for a person.
	relayed *regexp.Regexp
}

var agents = []agent{
	{skill: "aider", accounts: []string{"aider@aider.chat", "noreply@aider.chat", "noreply@aider.dev"}, nameSuffix: " (aider)"},
	{skill: "claude", accounts: []string{"noreply@anthropic.com", "claude[bot]"}},
	{skill: "codex", accounts: []string{"noreply@openai.com"}},
	{skill: "copilot", accounts: []string{"copilot@github.com", "copilot", "copilot-swe-agent[bot]"}},
	{skill: "cursor", accounts: []string{"cursoragent@cursor.com"}},
	{skill: "devin", accounts: []string{"devin-ai-integration[bot]"}},
	{skill: "jules", accounts: []string{"google-labs-jules[bot]"}},
	{skill: "mintlify", accounts: []string{"agent@mintlify.com"}},
	{skill: "mintlify", accounts: []string{"mintlify[bot]"},
		relayed: regexp.MustCompile(`(?im)^[ *]*(Mintlify-Source: dashboard-editor|Updated mintlify pages|Documentation edits made through Mintlify web editor)`)},
	{skill: "openhands", accounts: []string{"openhands@all-hands.dev"}},
	{skill: "promptless", accounts: []string{"promptless[bot]"}},
}

// choreBots translate, or update dependencies. Their commits are no agent's edit, whoever else is named in them.
var choreBots = []string{
	"locadex-agent[bot]", "crowdin-bot", "support+bot@crowdin.com", "noreply@weblate.org", "hosted@weblate.org",
	"transifex-integration[bot]", "gitlocalize-app[bot]", "lingo-dot-dev[bot]",
	"dependabot[bot]", "dependabot-preview[bot]", "renovate[bot]", "bot@renovateapp.com", "snyk-bot@snyk.io", "pre-commit-ci[bot]",
}
