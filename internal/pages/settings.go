package pages

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Settings is a site's `pages` setting. What is left out is detected.
type Settings struct {
	Root      string   `mapstructure:"root"`      // the folder of the pages; "." is the whole repository
	Prefix    *string  `mapstructure:"prefix"`    // "" or "/" is none; nil leaves it to the traffic
	Exclude   []string `mapstructure:"exclude"`   // as in .gitignore, from the root or from the top of the repository
	Generator string   `mapstructure:"generator"` // whose URL rules apply
}

// Validate names the first key that is wrong.
func (s Settings) Validate() error {
	if !fs.ValidPath(s.root()) {
		return fmt.Errorf("pages.root: %q is outside the repository; name a folder from its top, such as docs", s.Root)
	}
	var names []string
	for _, g := range generators {
		names = append(names, g.name)
	}
	if s.Generator != "" && !slices.Contains(names, s.generator()) {
		return fmt.Errorf("pages.generator: %q is not one of %s", s.Generator, strings.Join(names, ", "))
	}
	for _, pattern := range s.Exclude {
		if !doublestar.ValidatePattern(pattern) {
			return fmt.Errorf("pages.exclude: %q is not a pattern; close its brackets, or put a backslash before them", pattern)
		}
		if tooCostly(pattern) {
			return fmt.Errorf("pages.exclude: %.60q has over %d spellings or %d bytes; split it up", pattern, maxSpellings, maxPattern)
		}
	}
	return nil
}

func (s Settings) root() string {
	return path.Clean(strings.TrimLeft(strings.ReplaceAll(s.Root, `\`, "/"), "/"))
}

func (s Settings) generator() string { return strings.ToLower(s.Generator) }

// apply lays the settings over a detected layout.
func (s Settings) apply(l Layout) Layout {
	mounted := slices.ContainsFunc(l.Mounts, func(m Mount) bool { return m.Dir == s.root() })
	// People also give the folder of the configuration as the root.
	if s.Root != "" && !mounted && (s.root() != l.Dir || l.Generator == plain) {
		l.Mounts = []Mount{{Dir: s.root()}}
	}
	if s.Prefix != nil {
		l.Prefix = new(asPrefix(*s.Prefix))
	}
	for _, dir := range slices.Compact([]string{".", l.Root()}) {
		l.Exclude = append(l.Exclude, ignoreGlobs(dir, s.Exclude)...)
	}
	return l
}
