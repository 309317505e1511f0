// Package skills reads a site's catalog of skills: Agent Skills folders, their
// AstraCode interface files, Docsbook indexes and Arc OS registries.
package skills

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"afterword/internal/model"
	"afterword/internal/userpath"
)

// Sources says where to look. Any of its fields may be empty.
type Sources struct {
	Tree     fs.FS  // the published branch
	WorkTree string // the checkout, which may hold uncommitted skills
	Home     string // whose usual folders are read
	Dir      string // the config file's folder, absolute; without it, a relative location is sought only in the repository
	// Locations is the site's `skills` setting: folders, index files and index
	// URLs, the first of which wins. If there are any, no other place is read.
	Locations []string
}

// usual lists where skills are kept in a repository or a home folder.
var usual = []string{".agents/skills", ".claude/skills", ".astracode/skills", "skills"}

// Load returns the catalog, sorted by name, and a warning for each file that is
// broken. Of two skills with one name, the more local wins. It fails only if ctx
// ends or a limit is passed, since part of a catalog would attribute commits wrongly.
func Load(ctx context.Context, s Sources) (catalog []model.Skill, warnings []string, err error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	l := &loader{budget: budget{ctx: ctx, cancel: cancel}, skills: map[string]model.Skill{}}
	for _, location := range s.Locations {
		l.location(s, location)
	}
	if len(s.Locations) == 0 {
		for _, r := range append(s.repository(), folder(s.Home, "~")...) {
			for _, dir := range usual {
				l.folder(r, dir, 0)
			}
			l.index(r, "index.json", false)
		}
	}
	if err := context.Cause(ctx); err != nil {
		return nil, nil, err
	}
	byName := func(a, b model.Skill) int { return strings.Compare(a.Name, b.Name) }
	return slices.SortedFunc(maps.Values(l.skills), byName), l.warnings, nil
}

// A root is a file system, with the name by which warnings call its top.
type root struct {
	fs.FS
	name string
}

func folder(dir, name string) []root {
	if dir == "" {
		return nil
	}
	return []root{{os.DirFS(dir), name}}
}

func (s Sources) repository() []root {
	roots := folder(s.WorkTree, "")
	if s.Tree != nil {
		roots = append(roots, root{FS: s.Tree})
	}
	return roots
}

// A loader gathers skills, the most local first.
type loader struct {
	budget
	skills   map[string]model.Skill
	warnings []string
}

func (l *loader) add(s model.Skill) {
	s.Name, s.Mode = strings.ToLower(tidy(s.Name)), strings.ToLower(tidy(s.Mode))
	s.DisplayName, s.Description, s.DescriptionRU = tidy(s.DisplayName), tidy(s.Description), tidy(s.DescriptionRU)
	if _, taken := l.skills[s.Name]; !taken {
		l.skills[s.Name] = s
	}
	if len(l.skills) > maxSkills {
		l.refuse(maxSkills, "skills")
	}
}

// tidy puts text on one line.
func tidy(text string) string {
	return strings.Join(strings.Fields(model.OneLine(model.Storable(text))), " ")
}

// warn says each thing once, although the checkout and the branch hold the same files.
func (l *loader) warn(file string, err error) {
	if len(l.warnings) == maxWarnings {
		return
	}
	if warning := tidy(fmt.Sprintf("skills: %s: %v", file, err)); !slices.Contains(l.warnings, warning) {
		l.warnings = append(l.warnings, warning)
	}
}

// location reads one entry of the `skills` setting. A relative path is sought
// from the config file's folder, and in the repository.
func (l *loader) location(s Sources, location string) {
	if strings.HasPrefix(location, "http://") || strings.HasPrefix(location, "https://") {
		l.remote(location)
		return
	}
	local, shown := userpath.Resolve(s.Dir, location), filepath.ToSlash(filepath.Clean(location))
	found := filepath.IsAbs(local) && l.path(root{os.DirFS(filepath.Dir(local)), filepath.Dir(shown)}, filepath.Base(local))
	for _, r := range s.repository() {
		found = l.path(r, shown) || found
	}
	if !found {
		l.warn(location, errMissing)
	}
}

// path reads a folder or a file, and reports whether it exists.
func (l *loader) path(r root, name string) bool {
	info, err := l.stat(r, name)
	switch {
	case err != nil:
		return false
	case info.IsDir():
		l.folder(r, name, 0)
	case strings.EqualFold(filepath.Base(name), skillFile):
		l.skill(r, name, model.Skill{})
	default:
		l.index(r, name, true)
	}
	return true
}
