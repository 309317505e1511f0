package gitwatch

import (
	"slices"
	"strings"

	"afterword/internal/model"
)

// AttributeAgents gives each eligible change that nothing else claims to the AI agents that signed its
// commit. Call it after [Attribute]. It replaces all earlier claims by agents.
func AttributeAgents(commits []model.Commit, eligible func(*model.Change) bool) {
	signers := signers{}
	for _, s := range steps(commits) {
		if strength(s.Claim.By) > strength(model.ByAgent) {
			continue
		}
		var claim model.Claim
		if eligible(s.Change) && len(s.Reverts) == 0 {
			claim = signers.claim(&s)
		}
		setClaim(s.Change, claim)
	}
}

// signers remembers, by hash, the agents that signed each commit.
type signers map[string]string

func (known signers) of(hash, author, message string) string {
	if _, ok := known[hash]; !ok {
		known[hash] = signedBy(author, message)
	}
	return known[hash]
}

// claim goes by the commits that a merge brought in, never by the merge: whoever merges a change did not write it.
func (known signers) claim(s *step) (claim model.Claim) {
	if len(s.commit.Merged) == 0 {
		claim.Skill = known.of(s.commit.Hash, s.commit.Author, s.commit.Message)
	}
	for _, side := range s.sides {
		claim.Skill = joinNames(claim.Skill, known.of(side.Hash, side.Author, side.Message))
	}
	if claim.Skill == "" {
		return claim
	}
	claim.By = model.ByAgent
	for _, side := range s.sides {
		claim.Mixed = claim.Mixed || known[side.Hash] == "" && slices.Contains(side.Material, s.Path)
	}
	return claim
}

// signedBy returns the agents among a commit's author and co-authors, as one skill's name.
func signedBy(author, message string) string {
	if IsChoreBot(author) || quotedSubject(message) != "" {
		return ""
	}
	var names []string
	for _, signature := range append(coAuthors(message), author) {
		name, account := accountOf(signature)
		for _, a := range agents {
			signed := slices.Contains(a.accounts, account) || a.nameSuffix != "" && strings.HasSuffix(name, a.nameSuffix)
			if signed && (a.relayed == nil || !a.relayed.MatchString(message)) {
				names = append(names, a.skill)
			}
		}
	}
	return joinSkills(names)
}

// IsChoreBot reports whether an author, as "Name <address>", is a known translation or dependency bot.
func IsChoreBot(author string) bool {
	_, account := accountOf(author)
	return slices.Contains(choreBots, account)
}

// coAuthors reads the trailers wherever they are, since a squash leaves them among its commits' messages.
func coAuthors(message string) (signatures []string) {
	for line := range strings.Lines(message) {
		if key, value, _ := strings.Cut(line, ":"); strings.EqualFold(strings.TrimLeft(key, " \t*-"), "co-authored-by") {
			signatures = append(signatures, value)
		}
	}
	return signatures
}

// accountOf splits "Name <address>", in lower case. The account is the address or,
// for GitHub's [ID+]LOGIN@users.noreply.github.com, the login.
func accountOf(signature string) (name, account string) {
	name, rest, _ := strings.Cut(strings.ToLower(signature), "<")
	address, _, _ := strings.Cut(rest, ">")
	if login, ok := strings.CutSuffix(address, "@users.noreply.github.com"); ok {
		account = login[strings.IndexByte(login, '+')+1:]
	} else if strings.Contains(address, "@") {
		account = address
	}
	return strings.TrimSpace(name), account
}
