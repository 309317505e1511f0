package pages

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// ignoreGlobs turns the lines of a .gitignore-like file in dir into globs for Layout.Exclude.
func ignoreGlobs(dir string, lines []string) []string {
	var globs []string
	for _, line := range lines {
		line, _, _ = strings.Cut(line, " #")
		pattern, undoes := strings.CutPrefix(strings.TrimSpace(line), "!")
		if pattern = strings.TrimSuffix(pattern, "/"); pattern == "" || pattern[0] == '#' {
			continue
		}
		if !strings.Contains(pattern, "/") {
			pattern = "**/" + pattern
		}
		glob := globIn(dir, pattern)
		if undoes {
			glob = "!" + glob
		}
		globs = append(globs, glob)
	}
	return globs
}

// ignore excludes what a .gitignore-like text in dir names.
func (s *siteConfig) ignore(dir, text string) {
	s.spend(lookupSteps * len(dir) * strings.Count(text, "\n"))
	s.Exclude = append(s.Exclude, ignoreGlobs(dir, strings.Split(text, "\n"))...)
}

// globsIn anchors patterns at dir.
func (s *siteConfig) globsIn(dir string, patterns []string) []string {
	var globs []string
	for _, pattern := range patterns {
		s.spend(lookupSteps * (len(dir) + len(pattern)))
		globs = append(globs, globIn(dir, pattern))
	}
	return globs
}

var globEscaper = strings.NewReplacer(`\`, `\\`, `*`, `\*`, `?`, `\?`, `[`, `\[`, `{`, `\{`, `!`, `\!`)

func globIn(dir, pattern string) string { return path.Join(globEscaper.Replace(dir), pattern) }

// An exclusion is a glob of a list in which the last to match decides.
type exclusion struct {
	glob   string
	undoes bool
	order  int // from 1
	steps  int
}

// exclusions holds a list of globs by the folder that each starts with, so that a file is tried only against its own.
type exclusions map[string][]exclusion

func newExclusions(globs []string) exclusions {
	byFolder := exclusions{}
	for i, glob := range globs {
		glob, undoes := strings.CutPrefix(glob, "!")
		dir := globFolder(glob)
		byFolder[dir] = append(byFolder[dir], exclusion{glob, undoes, i + 1, matchSteps(glob)})
	}
	return byFolder
}

// globFolder returns the deepest folder that a glob spells out.
func globFolder(glob string) string {
	glob = strings.TrimPrefix(glob, "!")
	if i := strings.IndexAny(glob, `*?[{\`); i >= 0 {
		glob = glob[:i]
	}
	return parent(glob)
}

// match reports whether the last glob to match a file, or a folder above it, leaves it out.
func (x exclusions) match(b *budget, file string) bool {
	var last exclusion
	for dir := file; dir != "." && len(x) > 0; {
		dir = parent(dir)
		b.spend(lookupSteps + len(dir)/8)
		for _, e := range slices.Backward(x[dir]) {
			if e.order < last.order {
				break
			}
			if b.spend(e.steps * (1 + len(file)/64)); matches(e.glob, file) || matches(e.glob+"/**", file) {
				last = e
			}
		}
	}
	return last.order > 0 && !last.undoes
}

func matches(glob, name string) bool { return doublestar.MatchUnvalidated(glob, name) }

// Limits of one pattern.
const (
	maxSpellings = 1000 // that its braces stand for, since a match may try each in turn
	maxPattern   = 4096 // bytes
)

func tooCostly(pattern string) bool {
	return len(pattern) > maxPattern || spellings(pattern) > maxSpellings
}

// spellings counts at least as many as there are, and more where braces nest. It stops past maxSpellings.
func spellings(glob string) int {
	n := 1
	for _, group := range strings.Split(glob, "{")[1:] {
		if n *= 1 + strings.Count(group, ","); n > maxSpellings {
			break
		}
	}
	return n
}

// matchSteps bounds the work of matching a glob against 64 bytes of a name.
func matchSteps(glob string) int { return lookupSteps + len(glob)*spellings(glob) }
