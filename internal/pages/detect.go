package pages

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
)

// Version is that of the code that derives a Layout and a Fit. Raise it with any mend that changes them, and the stored ones are made again.
const Version = 1

// The search for a site is bounded, since the tree may be a monorepo's.
const (
	maxDepth   = 4    // of a marker's folder
	maxFolders = 5000 // opened in one walk
	maxSites   = 50   // compared with one another
)

// unsearched names the folders whose sites are samples, fixtures or other people's.
var unsearched = []string{
	"node_modules", "vendor", "_vendor", "third_party", "third-party", "themes", "test", "tests", "__tests__", "testdata",
	"fixtures", "e2e", "__e2e__", "example", "examples", "samples", "template", "templates", "playground",
}

// Detect finds the site in a tree. Of several, it takes the one that the
// settings point at, or else the one with the most pages.
func Detect(tree fs.FS, s Settings) (Layout, error) {
	if err := s.Validate(); err != nil {
		return Layout{}, err
	}
	if _, err := fs.ReadDir(tree, s.root()); err != nil {
		if s.Root == "" {
			return Layout{}, fmt.Errorf("reading the repository's files: %w", err)
		}
		return Layout{}, fmt.Errorf("pages.root: the branch has no folder %q; name one from the top of the repository, "+
			"or leave root out to use what is detected (%s)", s.Root, detect(tree, Settings{}))
	}
	return s.apply(detect(tree, s)), nil
}

func detect(tree fs.FS, s Settings) Layout {
	sites := findSites(tree, s)
	if s.Root != "" {
		sites = pointedAt(sites, s.root())
	}
	if len(sites) == 0 {
		return unmarked(tree, s)
	}
	if len(sites) == 1 {
		return sites[0]
	}
	best, most := sites[0], -1
	for _, l := range sites {
		// Another site's folder may lie within this one's, as docs/ does under a Jekyll home page.
		var nested []string
		for _, other := range sites {
			if other.Root() != l.Root() && holds(l.Root(), other.Root()) {
				nested = append(nested, other.Root())
			}
		}
		if n := countPages(tree, l, nested); n > most {
			best, most = l, n
		}
	}
	return best
}

// findSites returns the sites whose markers are near the top of the tree, or on the way to the set root.
func findSites(tree fs.FS, s Settings) []Layout {
	var sites []Layout
	walk(tree, ".", func(dir string, entries []fs.DirEntry) bool {
		if l, ok := siteIn(tree, dir, entries, s.generator()); ok {
			sites = append(sites, l)
		}
		return len(sites) < maxSites
	}, func(dir string) bool {
		if s.Root != "" && holds(dir, s.root()) {
			return true
		}
		return strings.Count(dir, "/") < maxDepth && !slices.Contains(unsearched, path.Base(dir)) && path.Base(dir)[0] != '.'
	})
	return sites
}

func siteIn(tree fs.FS, dir string, entries []fs.DirEntry, only string) (Layout, bool) {
	for _, g := range generators {
		if only != "" && g.name != only {
			continue
		}
		for _, marker := range g.markers {
			i := slices.IndexFunc(entries, func(e fs.DirEntry) bool { return matches(marker, e.Name()) })
			if i < 0 {
				continue
			}
			if l := newSite(tree, g, dir, entries[i].Name()); hasContent(tree, l) {
				return l, true
			}
		}
	}
	return Layout{}, false
}

func hasContent(tree fs.FS, l Layout) bool {
	_, err := fs.Stat(tree, l.Root())
	return len(l.Mounts) > 0 && err == nil
}

// pointedAt keeps the sites that have root as their folder or a mount or, failing that, the nearest above it.
func pointedAt(sites []Layout, root string) []Layout {
	var exact, above []Layout
	for _, l := range sites {
		if l.Dir == root || slices.ContainsFunc(l.Mounts, func(m Mount) bool { return m.Dir == root }) {
			exact = append(exact, l)
		} else if holds(l.Dir, root) {
			above = []Layout{l}
		}
	}
	if len(exact) > 0 {
		return exact
	}
	return above
}

// unmarked returns the layout of a tree in which no generator's marker was found.
func unmarked(tree fs.FS, s Settings) Layout {
	g := generatorNamed(s.generator())
	l := newSite(tree, g, ".", "")
	if g.root != "." && hasContent(tree, l) {
		return l
	}
	l.setOnlyMount(".")
	if s.Root != "" {
		l.setOnlyMount(s.root())
		return l
	}
	// If the site keeps "docs" in its URLs, Fit finds that as the prefix.
	for _, dir := range []string{"docs", "doc", "documentation", "content"} {
		inside := l
		inside.setOnlyMount(dir)
		if n := countPages(tree, inside, nil); n > 0 && 3*n >= countPages(tree, withoutReadmes(l), []string{dir}) {
			return inside
		}
	}
	return l
}

func (l *Layout) setOnlyMount(dir string) { l.Mounts = []Mount{{Dir: dir}} }

// withoutReadmes discounts the files that every folder of code has.
func withoutReadmes(l Layout) Layout {
	l.Exclude = ignoreGlobs(".", slices.Concat(unsearched, []string{"README.*", "CHANGELOG.*"}))
	return l
}

// countPages counts the files under a layout's root, less some folders, that can be pages.
func countPages(tree fs.FS, l Layout, except []string) int {
	r, n := newRouter(l), 0
	walk(tree, l.Root(), func(dir string, entries []fs.DirEntry) bool {
		for _, e := range entries {
			if file, _ := within(l.Root(), path.Join(dir, e.Name())); !e.IsDir() && r.place(l.Mounts[0], file) != nil {
				n++
			}
		}
		return true
	}, func(dir string) bool {
		return !slices.Contains(except, dir) && path.Base(dir) != "node_modules" && path.Base(dir)[0] != '.'
	})
	return n
}

// walk visits folders, the shallowest first, until visit returns false. It opens only those that enter accepts.
func walk(tree fs.FS, top string, visit func(dir string, entries []fs.DirEntry) bool, enter func(dir string) bool) {
	queue := []string{top}
	for i := 0; i < len(queue); i++ {
		entries, _ := fs.ReadDir(tree, queue[i]) // such as a submodule: it has no files here
		if !visit(queue[i], entries) {
			return
		}
		for _, e := range entries {
			if dir := path.Join(queue[i], e.Name()); e.IsDir() && len(queue) < maxFolders && enter(dir) {
				queue = append(queue, dir)
			}
		}
	}
}
