package document

import (
	"bytes"
	"regexp"
)

// opens marks the bytes at which something other than shown text may begin.
var opens = [256]bool{'\n': true, '<': true, '{': true, ']': true, '`': true, '&': true}

// inline reads to the end of a line, and through any comment or tag that runs past it.
func (s *scanner) inline(text []byte) []byte {
	for {
		i := 0
		for i < len(text) && !opens[text[i]] {
			i++
		}
		s.words.add(text[:i])
		if i == len(text) {
			return nil
		}
		if text[i] == '\n' {
			return text[i+1:]
		}
		text = s.construct(text[i:])
	}
}

// hidden lists the pairs between which nothing is shown.
var hidden = [...][2]string{
	{"<!--", "-->"}, {"{/*", "*/"}, {"<script", "</script>"}, {"<style", "</style>"}, {"<svg", "</svg>"},
	{"{% comment %}", "{% endcomment %}"}, {"{%- comment -%}", "endcomment -%}"},
}

// construct reads what starts at an opening byte, or else skips that byte.
func (s *scanner) construct(text []byte) []byte {
	switch {
	case text[0] == '`':
		return s.code(text)
	case text[0] == '&':
		return text[max(1, len(entity.Find(text[:min(len(text), 10)]))):]
	case hasPrefix(text, "]("):
		return enclosed(text, ')', "\n]")
	case hasPrefix(text, "]["):
		return enclosed(text[1:], ']', "\n[")
	case hasPrefix(text, "{#") || hasPrefix(text, "{ #") || hasPrefix(text, "{:") || hasPrefix(text, "{ ."):
		return enclosed(text, '}', "\n{") // a heading's anchor, or a list of attributes
	}
	for i, pair := range hidden {
		if s.unclosed[i] || !hasPrefix(text, pair[0]) {
			continue
		}
		inside, rest, closed := bytes.Cut(text[len(pair[0]):], []byte(pair[1]))
		if s.unclosed[i] = !closed; closed {
			if hasPrefix(bytes.TrimSpace(inside), "@include:") { // VitePress writes these as comments
				s.includeIn(inside)
			}
			return rest
		}
	}
	return s.tag(text)
}

var entity = regexp.MustCompile(`^&#?\w+;`)

// enclosed skips past closer, or skips one byte if a byte of stops comes first.
func enclosed(text []byte, closer byte, stops string) []byte {
	for i := 1; i < len(text) && text[i] != stops[0] && text[i] != stops[1]; i++ {
		if text[i] == closer {
			return text[i+1:]
		}
	}
	return text[1:]
}

// code reads a span of code, in which markup is shown as it is written.
func (s *scanner) code(text []byte) []byte {
	text = text[leading(text, '`'):]
	end := bytes.IndexAny(text, "`\n")
	if end < 0 || text[end] == '\n' {
		return text
	}
	s.words.add(text[:end])
	return text[end+leading(text[end:], '`'):]
}

// tag reads a tag of HTML, JSX, Liquid or Markdoc, a shortcode, or an include in braces.
func (s *scanner) tag(text []byte) []byte {
	var body, rest []byte
	switch {
	case hasPrefix(text, "{{<") || hasPrefix(text, "{{%"):
		body, rest = cutTag(text[3:], "}}", "{{")
	case hasPrefix(text, "{%"):
		body, rest = cutTag(text[2:], "%}", "{%")
	case hasPrefix(text, "{!") || hasPrefix(text, "{* "):
		body, rest = cutTag(text[1:], "}", "{")
	case len(text) > 1 && text[0] == '<' && (isLetter(text[1]) || text[1] == '/'):
		body, rest = cutTag(text[1:], ">", "<")
	}
	if body == nil {
		return text[1:]
	}
	if text[0] == '{' || hasPrefix(body, "Snippet ") {
		s.includeIn(body)
	}
	s.attributes(body)
	if s.heading == "" && text[0] == '<' && (hasPrefix(body, "h1") || string(body) == "title") {
		shown, _, _ := bytes.Cut(rest, []byte("<"))
		s.heading, s.headingAt = wordsOf(string(shown)), len(s.words)
	}
	return rest
}

// cutTag cuts at closer. It gives up at a blank line, since a stray "<" must not
// hide the text below it, and at the next opener, so that no byte is searched twice.
func cutTag(text []byte, closer, opener string) (body, rest []byte) {
	for i, c := range text {
		if c == closer[0] && hasPrefix(text[i:], closer) && (i == 0 || text[i-1] != '=') { // not JSX's =>
			return text[:i], text[i+len(closer):]
		}
		if c == opener[0] && hasPrefix(text[i:], opener) || c == '\n' && (hasPrefix(text[i+1:], "\n") || hasPrefix(text[i+1:], "\r\n")) {
			break
		}
	}
	return nil, nil
}

// shownAttributes are those that components commonly put on the page.
var shownAttributes = map[string]bool{
	"title": true, "label": true, "caption": true, "description": true, "header": true, "heading": true,
	"summary": true, "text": true, "name": true, "path": true, "query": true, "body": true, "default": true,
}

func (s *scanner) attributes(tag []byte) {
	for {
		before, value, _ := bytes.Cut(tag, []byte("="))
		if len(value) == 0 {
			return
		}
		if tag = value; value[0] != '"' && value[0] != '\'' {
			continue
		}
		value, tag, _ = bytes.Cut(value[1:], value[:1])
		if shownAttributes[string(before[bytes.LastIndexAny(before, " \t\n")+1:])] {
			s.words.add(value)
		}
	}
}

var includeTag = regexp.MustCompile(`^(?:[-\s]*(?:include[\w-]*|readfile|partial|snippet|Snippet|code_sample)\s|\s*@include:|!+>?|\*)` +
	`\s*(?:\w+=)?["']?([^\s"'{}#!%>]+)`)

// includeIn notes the file, if any, that the inside of a tag or comment draws in.
func (s *scanner) includeIn(tag []byte) {
	if m := includeTag.FindSubmatch(tag); m != nil {
		s.include(m[1])
	}
}
