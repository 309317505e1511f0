// Package document reads a source file as its reader meets it: a title, a
// description and a run of words, without markup, comments or layout. It says
// how much two versions differ, and whether the difference is material.
package document

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"path"
	"strings"

	"afterword/internal/model"
)

// A syntax is a family of markup.
type syntax int

const (
	plain    syntax = iota
	markdown        // with HTML, JSX, shortcodes and Liquid
	html            // the same, less Markdown's headings and fences
	rst
)

var syntaxes = map[string]syntax{
	".md": markdown, ".mdx": markdown, ".markdown": markdown, ".mdown": markdown,
	".mkdn": markdown, ".mkd": markdown, ".mdoc": markdown,
	".html": html,
	".rst":  rst, ".rest": rst, ".inc": rst, ".txt": rst,
}

func syntaxOf(file string) syntax { return syntaxes[strings.ToLower(path.Ext(file))] }

// Is reports, by its extension, whether a file can be a page or a snippet.
func Is(path string) bool { return syntaxOf(path) != plain }

// UnixLineEnds returns text with "\n" in place of each "\r\n".
func UnixLineEnds(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }

// A Text is one version of a file. It holds no reference to the file's bytes.
type Text struct {
	exists bool
	doc    model.Document
	// Each of these is a run of lower-case words, each followed by a space.
	title, description, body string
	// shown is the body as it is displayed, with the heading that repeats the title, if there is one.
	shown string
}

// Parse reads any file. Nil content is a file that does not exist.
func Parse(path string, content []byte) *Text {
	if content == nil {
		return &Text{}
	}
	if bytes.IndexByte(content, 0) >= 0 { // an image, say: one word, which changes when the file does
		word := fmt.Sprintf("%x ", sha256.Sum256(content))
		return &Text{exists: true, body: word, shown: word, doc: model.Document{Words: 1}}
	}
	s := scanner{words: make(words, 0, len(content)+1)}
	var front FrontMatter
	switch kind := syntaxOf(path); kind {
	case markdown, html:
		front, content, _ = Split(content) // what broken front matter still says is enough here
		s.markup(skipLicence(content), kind)
	case rst:
		s.rst(skipLicence(bytes.TrimPrefix(content, byteOrderMark)))
	case plain:
		s.words.add(content)
	}
	return s.text(front)
}

// Document returns what the file says about where it is published and what it draws in.
func (t *Text) Document() model.Document { return t.doc }

// Included is the set of base names of the files that documents include. Such a
// file is shown to readers, although it is no document itself.
type Included map[string]bool

// Add records the references that a file makes, if it is a document.
func (n Included) Add(file string, references []string) {
	if len(references) > 0 && Is(file) {
		for _, reference := range references {
			n[path.Base(reference)] = true
		}
	}
}

// Has reports whether file is included, and is no document. An import may leave out the extension.
func (n Included) Has(file string) bool {
	name := path.Base(file)
	return (n[name] || n[name[:len(name)-len(path.Ext(name))]]) && !Is(file)
}
