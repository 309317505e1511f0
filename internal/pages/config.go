package pages

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"afterword/internal/model"
)

// maxConfig bounds a configuration file. The largest real ones list a big site's navigation.
const maxConfig = 4 << 20

// A siteConfig builds a Layout from a generator's configuration in a tree.
type siteConfig struct {
	*detector
	Layout
	marker string // the file or folder that identified the generator, named from Dir

	inputs, missing []string // the paths that it has read, and has looked for in vain
	unreadable      bool     // one of the inputs could not be parsed
}

// newSite reads a generator's site in dir. It has no mounts if the marker proves false.
func (d *detector) newSite(g *generator, dir, marker string) *siteConfig {
	s := &siteConfig{detector: d, marker: marker, Layout: Layout{Generator: g.name, Dir: dir}}
	if marker != "" && g.mention != "" && !strings.Contains(s.read(marker), g.mention) {
		return s
	}
	s.setRoot(g.root)
	for _, folder := range g.snippets {
		s.Snippets = append(s.Snippets, s.path(folder))
	}
	if g.configure(s); len(s.Mounts) > 0 && s.Version == "" && len(s.readTheDocsFiles()) > 0 {
		s.Version = latestVersion // as which Read the Docs publishes the default branch
	}
	s.Exclude = slices.DeleteFunc(s.Exclude, s.refuses)
	s.Patterns = slices.DeleteFunc(s.Patterns, func(p Pattern) bool { return s.refuses(p.Glob) || s.refuses(p.Permalink) })
	s.Rewrites = slices.DeleteFunc(s.Rewrites, func(r Rewrite) bool { return s.refuses(r.From) || s.refuses(r.To) })
	return s
}

func (s *siteConfig) hasContent() bool { return len(s.Mounts) > 0 && s.stat(s.Root()) }

// refuses warns of a pattern that could take hours to match.
func (s *siteConfig) refuses(pattern string) bool {
	s.spend(len(pattern))
	costly := tooCostly(pattern)
	if costly {
		s.warnf("the site's pattern %.60q has over %d spellings or %d bytes, so it is ignored; split it up", pattern, maxSpellings, maxPattern)
	}
	return costly
}

// path turns a name from the site's folder into one from the top of the repository.
func (s *siteConfig) path(name string) string { return path.Join(s.Dir, name) }

// setRoot makes a folder the only mount. An empty name changes nothing.
func (s *siteConfig) setRoot(dir string) {
	if dir != "" && len(dir) <= maxPattern {
		s.Mounts = []Mount{{Dir: s.path(dir)}}
	}
}

// mount adds a folder if it exists, and reports whether it does.
func (s *siteConfig) mount(dir, url, language string) bool {
	if !s.exists(dir) {
		return false
	}
	s.spend(lookupSteps * len(url))
	s.Mounts = append(s.Mounts, Mount{Dir: s.path(dir), URL: path.Clean("/" + url)[1:], Language: language})
	return true
}

func (s *siteConfig) exists(name string) bool { return s.stat(s.path(name)) }

// stat reports whether a path from the top of the repository exists.
func (s *siteConfig) stat(name string) bool {
	s.spend(folderSteps + len(name))
	_, err := fs.Stat(s.tree, name)
	if err != nil {
		s.missing = append(s.missing, name)
	}
	return err == nil
}

func (s *siteConfig) isFolder(name string) bool { return s.exists(name) && len(s.list(name)) > 0 }

// list returns the names in a folder, and none if there is no such folder.
func (s *siteConfig) list(dir string) []string {
	var names []string
	for _, e := range s.readDir(s.path(dir)) {
		names = append(names, e.Name())
	}
	return names
}

// first returns the first of some names that exists, or "".
func (s *siteConfig) first(names []string) string {
	if i := slices.IndexFunc(names, s.exists); i >= 0 {
		return names[i]
	}
	return ""
}

// read returns "" for a file that is missing, since every configuration file is optional.
func (s *siteConfig) read(name string) string { return s.readPath(s.path(name)) }

// readPath is read for a path from the top of the repository.
func (s *siteConfig) readPath(file string) string {
	s.spend(folderSteps)
	s.inputs = append(s.inputs, file)
	f, err := s.tree.Open(file)
	if err != nil {
		return ""
	}
	defer f.Close()
	content, _ := io.ReadAll(io.LimitReader(f, maxConfig+1))
	if s.spend(len(content)); len(content) > maxConfig {
		s.warnUnreadable(file, fmt.Errorf("over %d MB", maxConfig>>20))
		return ""
	}
	return strings.TrimPrefix(model.Storable(string(content)), "\uFEFF")
}

// config reads a configuration file in the language that its extension names.
func (s *siteConfig) config(name string) value {
	if name == "" {
		return value{}
	}
	content := []byte(s.read(name))
	s.spend(parseSteps * len(content))
	var v value
	var err error
	switch path.Ext(name) {
	case ".yml", ".yaml", ".json":
		v, err = parseYAML(content)
	case ".toml":
		s.spend(min(len(content), maxTOML) * bytes.Count(content, []byte("=")) / 50) // see maxTOML
		v, err = parseTOML(content)
	case ".py":
		v = parseScript(content, pythonToken)
	default:
		v = parseScript(content, jsToken)
	}
	if err != nil {
		s.warnUnreadable(s.path(name), err)
	}
	return v
}

// maxWarnings keeps a configuration with a fault on every line from flooding the log.
const maxWarnings = 10

func (s *siteConfig) warnf(format string, args ...any) {
	if len(s.Warnings) < maxWarnings {
		s.Warnings = append(s.Warnings, model.OneLine(fmt.Sprintf(format, args...)))
	}
}

func (s *siteConfig) warnUnreadable(file string, err error) {
	s.unreadable = true
	s.warnf("%s cannot be read (%v), so pages are mapped as they last were, or by the generator's defaults; mend it, or set pages.root", file, err)
}

// computed warns if a setting that decides URLs is there, but is not written as a literal.
func (s *siteConfig) computed(v value, advice string) {
	if v.exists() && v.text == "" && v.items == nil {
		s.warnf("%s computes %s, which cannot be read without running it, so pages may be mapped wrongly; %s", s.path(s.marker), v.key, advice)
	}
}

func textOr(v value, fallback string) string { return cmp.Or(v.text, fallback) }
