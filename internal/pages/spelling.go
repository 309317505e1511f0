package pages

import (
	"regexp"
	"strings"
	"unicode"
)

// githubSlug is the rule of github-slugger: "My v1.2" gives "my-v12".
func githubSlug(name string) string { return strings.ToLower(keeping("-_", name)) }

// hugoPath leaves letter case to the caller, since a setting can keep it.
func hugoPath(name string) string {
	var spelt strings.Builder
	for word := range strings.FieldsSeq(name) {
		word = keeping("-_./+~@#", word)
		if word != "" && word[0] != '-' && spelt.Len() > 0 && !strings.HasSuffix(spelt.String(), "-") {
			spelt.WriteByte('-')
		}
		spelt.WriteString(word)
	}
	return spelt.String()
}

// keeping turns spaces into hyphens, and drops all punctuation but the given marks.
func keeping(marks, name string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == ' ':
			return '-'
		case unicode.In(r, unicode.L, unicode.N, unicode.M) || strings.ContainsRune(marks, r):
			return r
		}
		return -1
	}, name)
}

var (
	numberPrefix  = regexp.MustCompile(`^\d+\s*[-_.]+\s*([^-_.\s].*)$`)
	dateOrVersion = regexp.MustCompile(`^\d+[-_.]\d`)
)

// withoutNumber strips the "02-" of "02-guides", but leaves "2021-11-notes" and "7.0-upgrade".
func withoutNumber(name string) string {
	if m := numberPrefix.FindStringSubmatch(name); m != nil && !dateOrVersion.MatchString(name) {
		return m[1]
	}
	return name
}
