package document

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"

	"afterword/internal/model"
)

// maxIncludes bounds what is kept of one file. The most seen in a real page is about a hundred.
const maxIncludes = 1000

// A scanner gathers what one pass over a file's markup finds.
type scanner struct {
	words       words
	heading     string // the words of the first top-level heading
	headingAt   int    // where in words it starts
	description string
	includes    []string
	unclosed    [len(hidden)]bool // sought in vain, so not worth seeking again
}

// headingFrom takes the words from start on as the title, if the file has none yet.
func (s *scanner) headingFrom(start int) {
	if s.heading == "" {
		s.heading, s.headingAt = string(s.words[start:]), start
	}
}

func (s *scanner) include(reference []byte) {
	if ref := strings.Trim(string(reference), " \t\r\"'<>"); ref != "" && len(s.includes) < maxIncludes {
		s.includes = append(s.includes, model.Storable(ref))
	}
}

func (s *scanner) text(front FrontMatter) *Text {
	t := &Text{
		exists:      true,
		title:       cmp.Or(wordsOf(front.String("title")), s.heading),
		description: wordsOf(cmp.Or(front.String("description"), s.description)),
		shown:       string(s.words),
	}
	// A title is the same title in front matter as in a heading, so it is no part of the body.
	at := 0
	if s.heading == t.title {
		at = s.headingAt
	}
	t.body = t.shown[:at] + strings.TrimPrefix(t.shown[at:], t.title)
	slices.Sort(s.includes)
	t.doc = model.Document{
		Words:    strings.Count(t.title, " ") + strings.Count(t.description, " ") + strings.Count(t.body, " "),
		Includes: slices.Compact(s.includes),
		Route:    front.route(),
	}
	if route := &t.doc.Route; route.Title == "" && route.Date != "" { // a post's URL is made from its heading
		route.Title = strings.TrimSpace(s.heading)
	}
	return t
}

var licence = regexp.MustCompile(`^(?i:copyright (\(c\)|©|\d{4})|SPDX-|Licensed (under|to) the )`)

// skipLicence drops a licence header that is not in a comment.
func skipLicence(text []byte) []byte {
	for licence.Match(bytes.TrimLeft(text, "\r\n")) {
		text = afterParagraph(bytes.TrimLeft(text, "\r\n"))
	}
	return text
}
