// Package pages maps a repository's files to the pages that it publishes.
//
// History.Advance reads the generator's configuration into a Layout at each commit that
// changed it. History.Trace replays the commits into pages, and History.Fit finds the
// prefix under which the site served them on each day. None of them lets a later commit
// or a later day's traffic alter how an earlier day maps, except that a move of the pages'
// folder shows which folder was the root before it.
package pages

import (
	"fmt"
	"path"
	"strings"

	"afterword/internal/model"
)

// A Layout says which files are pages, and at which URLs. Its paths start from
// the top of the repository, which is ".".
type Layout struct {
	Generator string  `json:"generator"`
	Dir       string  `json:"dir"`    // the folder of the generator's configuration
	Mounts    []Mount `json:"mounts"` // the first is the content root
	Prefix    *string `json:"prefix,omitempty"`
	Base      string  `json:"base,omitempty"` // the prefix that the generator's configuration names
	// Origin is the scheme and host that it names. HTMLFiles is set where the site is built
	// as a/b.html rather than a/b/index.html. Both are only for links, and map nothing.
	Origin    string `json:"origin,omitempty"`
	HTMLFiles bool   `json:"html_files,omitempty"`
	// Version is the one, of several that the site serves, that its configuration says the branch is published as.
	Version string `json:"version,omitempty"`

	Exclude    []string  `json:"exclude,omitempty"`    // globs; the last match decides, and "!" undoes
	Extensions []string  `json:"extensions,omitempty"` // beyond the generator's usual ones
	Snippets   []string  `json:"snippets,omitempty"`   // further folders in which includes are sought
	Rewrites   []Rewrite `json:"rewrites,omitempty"`
	Patterns   []Pattern `json:"patterns,omitempty"`
	Zone       string    `json:"zone,omitempty"` // in which a post's time becomes the date of its URL

	// Suffixes maps the language in a name like a.de.md to its part of the URL.
	Suffixes map[string]string `json:"suffixes,omitempty"`
	KeepCase bool              `json:"keep_case,omitempty"`
	// KeepNumbers turns off the stripping of number prefixes.
	KeepNumbers bool `json:"keep_numbers,omitempty"`
	// NeedsFrontMatter is set where a file without any is copied, not rendered.
	NeedsFrontMatter bool `json:"needs_front_matter,omitempty"`

	Warnings []string `json:"warnings,omitempty"`
}

// A Mount publishes a folder at a URL.
type Mount struct {
	Dir      string `json:"dir"`
	URL      string `json:"url,omitempty"`
	Language string `json:"language,omitempty"` // goes before URL, if the language has a prefix
	Blog     bool   `json:"blog,omitempty"`     // a date in a file's name becomes three folders
}

// A Rewrite renames the files, named from their mount, that match a regular expression.
type Rewrite struct {
	From string `json:"from"`
	To   string `json:"to"`
}

// A Pattern is a permalink such as /:year/:slug, for the files that match a glob.
// The glob is matched against the mount's URL joined with the file's name from there.
type Pattern struct {
	Glob      string `json:"glob"`
	Permalink string `json:"permalink"`
	Sections  bool   `json:"sections,omitempty"` // for Hugo's _index files, and no others
}

// Root returns the folder that holds the site's main content.
func (l Layout) Root() string {
	if len(l.Mounts) == 0 {
		return "."
	}
	return l.Mounts[0].Dir
}

// String describes the layout for people, as in "MkDocs pages in docs/".
func (l Layout) String() string {
	where := "in " + l.Root() + "/"
	if l.Root() == "." {
		where = "from the top of the repository"
	}
	switch more := len(l.Mounts) - 1; {
	case more == 1:
		where += " and " + l.Mounts[1].Dir + "/"
	case more > 1:
		where += fmt.Sprintf(" and %d more folders", more)
	}
	return model.OneLine(generatorNamed(l.Generator).title + " pages " + where)
}

// within returns a file's name from a folder, if the folder holds it or is it.
func within(dir, file string) (string, bool) {
	switch {
	case dir == file:
		return ".", true
	case dir == ".":
		return file, true
	case len(file) > len(dir) && file[len(dir)] == '/' && strings.HasPrefix(file, dir):
		return file[len(dir)+1:], true
	}
	return "", false
}

func holds(dir, file string) bool {
	_, ok := within(dir, file)
	return ok
}

// asPrefix spells an address as a prefix: a PagePath, but empty for the top of a site.
func asPrefix(address string) string { return strings.TrimSuffix(model.PagePath(address), "/") }

func stem(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }

// parent is path.Dir for a path from the top of the repository, without the cost of cleaning it.
func parent(name string) string {
	if i := strings.LastIndexByte(name, '/'); i > 0 {
		return name[:i]
	}
	return "."
}
