package gitwatch

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"afterword/internal/model"
)

// SkillName returns the one spelling of a skill's name: in lower case, and
// without the / or $ that calls it.
func SkillName(s string) (string, error) {
	name := strings.ToLower(strings.TrimLeft(strings.TrimSpace(s), "/$"))
	first, _ := utf8.DecodeRuneInString(name)
	if !isWordRune(first) || utf8.RuneCountInString(name) > model.MaxSkillName ||
		strings.ContainsFunc(name, func(r rune) bool { return !isNameRune(r) }) {
		return "", fmt.Errorf("%.80q is not a skill's name: use up to %d letters, digits and hyphens, as in docs-title-rewriter",
			s, model.MaxSkillName)
	}
	return name, nil
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
func isNameRune(r rune) bool { return isWordRune(r) || strings.ContainsRune("-_.:/", r) }

// skillLines returns the names in a message's "Skill:" lines, which may be
// bullets of a squash or carry a pull request's Markdown.
func skillLines(message string) (names []string) {
	const key = "skill"
	for line := range strings.Lines(message) {
		line = strings.TrimLeft(line, " \t*-+_`")
		if len(line) <= len(key) || !strings.EqualFold(line[:len(key)], key) {
			continue
		}
		if value, ok := strings.CutPrefix(strings.TrimLeft(line[len(key):], " *_"), ":"); ok {
			names = append(names, skillList(value)...)
		}
	}
	return names
}

var (
	// A remark in parentheses, where it ends an item of a list.
	remark = regexp.MustCompile(` \([^()]*\)[ \t*_.]*(,|\+|$)`)
	// A version, which has no space before or in it.
	versionSuffix = regexp.MustCompile(`(\S)@\S+$`)
)

// skillList reads "a, b@2 (a remark)". Anything else is prose and names no skill, as in
// "skill: add examples, tidy" and "Skill: explain (not list) the options".
func skillList(value string) (names []string) {
	value = remark.ReplaceAllString(strings.TrimSpace(value), "$1")
	for item := range strings.SplitSeq(strings.ReplaceAll(value, "+", ","), ",") {
		name, err := SkillName(strings.Trim(versionSuffix.ReplaceAllString(strings.TrimSpace(item), "$1"), " \t*_`\"'."))
		if err != nil {
			return nil
		}
		if !slices.Contains([]string{"none", "n/a"}, name) { // a template's line, filled in
			names = append(names, name)
		}
	}
	return names
}

// mentions returns the catalog's skills that a message calls as /name or $name.
// A name within a path or a URL is no call.
func mentions(message string, catalog map[string]bool) (names []string) {
	if len(catalog) == 0 {
		return nil
	}
	for at := 0; ; {
		next := strings.IndexAny(message[at:], "/$")
		if next < 0 {
			return names
		}
		before := message[:at+next]
		at += next + 1
		if last, _ := utf8.DecodeLastRuneInString(before); before != "" && !opensWord(last) || strings.HasSuffix(before, "](") {
			continue
		}
		word := message[at:]
		if end := strings.IndexFunc(word, func(r rune) bool { return !isNameRune(r) }); end >= 0 {
			word = word[:end]
		}
		if name := strings.ToLower(strings.TrimRight(word, ".:")); catalog[name] {
			names = append(names, name)
		}
	}
}

func opensWord(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("([`\"'*,“‘«", r) }
