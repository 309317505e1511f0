package gitwatch

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"afterword/internal/document"
)

// A Rule gives a skill the commits that carry no label. With both Author and
// Message set, a commit must fit both.
type Rule struct {
	Author  string `mapstructure:"author"`  // a whole name or address, in any letter case
	Message string `mapstructure:"message"` // a regular expression; ^ and $ match at each line
	Skill   string `mapstructure:"skill"`
}

// Validate reports what is wrong with the rule.
func (r Rule) Validate() error {
	_, err := r.compile()
	return err
}

type compiledRule struct {
	author  string
	message *regexp.Regexp // nil for any
	skill   string
}

func (r Rule) compile() (c compiledRule, err error) {
	c.author = strings.TrimSpace(r.Author)
	if c.author == "" && r.Message == "" {
		return c, errors.New("attribute: a rule needs an author or a message")
	}
	if c.skill, err = SkillName(r.Skill); err != nil {
		return c, fmt.Errorf("attribute: skill: %w", err)
	}
	if r.Message != "" {
		if c.message, err = regexp.Compile("(?m)" + r.Message); err != nil {
			return c, fmt.Errorf("attribute: message: %w", err)
		}
	}
	return c, nil
}

func (r compiledRule) fits(author, message string) bool {
	name, address, _ := strings.Cut(strings.TrimSuffix(author, ">"), " <")
	if r.author != "" && !strings.EqualFold(r.author, name) && !strings.EqualFold(r.author, address) && !strings.EqualFold(r.author, author) {
		return false
	}
	return r.message == nil || r.message.MatchString(document.UnixLineEnds(message))
}
