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
func (s *site) ignore(dir, text string) {
	s.spend(lookupSteps * len(dir) * strings.Count(text, "\n"))
	s.Exclude = append(s.Exclude, ignoreGlobs(dir, strings.Split(text, "\n"))...)
}

// globsIn anchors patterns at dir.
func (s *site) globsIn(dir string, patterns []string) []string {
	var globs []string
	for _, pattern := range patterns {
		s.spend(lookupSteps * (len(dir) + len(pattern)))
		globs = append(globs, globIn(dir, pattern))
	}
	return globs
}

var globEscaper = strings.NewReplacer(`\`, `\\`, `*`, `\*`, `?`, `\?`, `[`, `\[`, `{`, `\{`, `!`, `\!`)

func globIn(dir, pattern string) string { return path.Join(globEscaper.Replace(dir), pattern) }

// excluded reports whether the last glob to match a file, or a folder above it, leaves it out.
func excluded(globs []string, file string) bool {
	for _, glob := range slices.Backward(globs) {
		if glob, undoes := strings.CutPrefix(glob, "!"); matches(glob, file) || matches(glob+"/**", file) {
			return !undoes
		}
	}
	return false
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
