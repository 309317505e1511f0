package pages

import (
	"io/fs"
	"path"
	"slices"
	"strings"
)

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

// usualRoots are where the pages of a site with no marker may be.
var usualRoots = []string{"docs", "doc", "documentation", "content"}

// A detector finds the site in the tree of one commit.
type detector struct {
	*budget
	tree       fs.FS
	settings   Settings
	lastRoot   string // the root before this commit
	formerRoot string // what today's root was at this commit, if it has ever moved

	folders  int      // how many it has opened
	siteDirs []string // of every site that it has found
	awaited  []string // missing paths, each of which might make a site of a marker that it has found
}

// detect takes, of several sites, the one that the settings point at, or else the one with the most pages.
func (d *detector) detect() *siteConfig {
	sites := d.findSites()
	if d.settings.Root != "" {
		sites = pointedAt(sites, d.settings.root())
	}
	if len(sites) == 0 {
		return d.unmarked()
	}
	if len(sites) == 1 {
		return sites[0]
	}
	best, most := sites[0], -1
	for _, s := range sites {
		// Another site's folder may lie within this one's, as docs/ does under a Jekyll home page.
		var nested []string
		for _, other := range sites {
			if other.Root() != s.Root() && holds(s.Root(), other.Root()) {
				nested = append(nested, other.Root())
			}
		}
		if n := d.countPages(s.Layout, nested); n > most {
			best, most = s, n
		}
	}
	return best
}

// findSites returns the sites whose markers are near the top of the tree, or on the way to the set root.
func (d *detector) findSites() []*siteConfig {
	var sites []*siteConfig
	d.walk(".", func(dir string, entries []fs.DirEntry) bool {
		if s := d.siteIn(dir, entries); s != nil {
			sites, d.siteDirs = append(sites, s), append(d.siteDirs, dir)
		}
		return len(sites) < maxSites
	}, d.settings.searches)
	return sites
}

// searches reports whether markers are sought in a folder.
func (s Settings) searches(dir string) bool {
	if dir == "." || s.Root != "" && holds(dir, s.root()) {
		return true
	}
	name := path.Base(dir)
	return strings.Count(dir, "/") < maxDepth && !slices.Contains(unsearched, name) && name[0] != '.' && s.searches(path.Dir(dir))
}

// siteIn returns the site whose marker is among a folder's entries, or nil.
func (d *detector) siteIn(dir string, entries []fs.DirEntry) *siteConfig {
	var markers []string
	for _, e := range entries {
		if isMarker[e.Name()] {
			markers = append(markers, e.Name())
		}
	}
	for _, g := range generators {
		for _, marker := range g.markers {
			if only := d.settings.generator(); only != "" && g.name != only || !slices.Contains(markers, marker) {
				continue
			}
			s := d.newSite(g, dir, marker)
			if s.hasContent() {
				return s
			}
			d.awaited = append(d.awaited, s.missing...)
		}
	}
	return nil
}

// pointedAt keeps the sites that have root as their folder or a mount or, failing that, the nearest above it.
func pointedAt(sites []*siteConfig, root string) []*siteConfig {
	var exact, above []*siteConfig
	for _, s := range sites {
		if s.Dir == root || slices.ContainsFunc(s.Mounts, func(m Mount) bool { return m.Dir == root }) {
			exact = append(exact, s)
		} else if holds(s.Dir, root) {
			above = []*siteConfig{s}
		}
	}
	if len(exact) > 0 {
		return exact
	}
	return above
}

// unmarked returns the site of a tree in which no generator's marker was found.
func (d *detector) unmarked() *siteConfig {
	g := generatorNamed(d.settings.generator())
	s := d.newSite(g, ".", "")
	if g.root != "." && s.hasContent() {
		return s
	}
	if s.Mounts = []Mount{{Dir: d.settings.root()}}; d.settings.Root != "" {
		return s
	}
	// Every folder of code has a README, so those say nothing of where the site is.
	outside := s.Layout
	outside.Exclude = ignoreGlobs(".", slices.Concat(unsearched, []string{"README.*", "CHANGELOG.*"}))
	// If the site keeps "docs" in its URLs, Fit finds that as the prefix.
	for _, dir := range slices.DeleteFunc(append(slices.Clone(usualRoots), d.lastRoot), func(dir string) bool { return dir == "." || !s.exists(dir) }) {
		inside := s.Layout
		inside.Mounts = []Mount{{Dir: dir}}
		// It takes a quarter of the pages to become the root, and a tenth to remain it.
		others := 3
		if dir == d.lastRoot {
			others = 9
		}
		if n := d.countPages(inside, nil); n > 0 && others*n >= d.countPages(outside, []string{dir}) {
			s.Layout = inside
			return s
		}
	}
	if d.formerRoot != "" && s.exists(d.formerRoot) {
		s.setRoot(d.formerRoot)
	}
	return s
}

// countPages counts the files under a layout's root, less some folders, that can be pages.
func (d *detector) countPages(l Layout, except []string) int {
	r, n := newRouter(l, d.budget), 0
	d.walk(l.Root(), func(dir string, entries []fs.DirEntry) bool {
		for _, e := range entries {
			if e.IsDir() || !r.renders(e.Name()) {
				continue
			}
			if file, _ := within(l.Root(), path.Join(dir, e.Name())); !r.skips(l.Mounts[0], file) {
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
func (d *detector) walk(top string, visit func(dir string, entries []fs.DirEntry) bool, enter func(dir string) bool) {
	queue := []string{top}
	for i := 0; i < len(queue); i++ {
		entries := d.readDir(queue[i])
		if !visit(queue[i], entries) {
			return
		}
		for _, e := range entries {
			if !e.IsDir() || len(queue) >= maxFolders {
				continue
			}
			if dir := path.Join(queue[i], e.Name()); enter(dir) {
				queue = append(queue, dir)
			}
		}
	}
}

// readDir returns nothing for a folder that cannot be read, such as a submodule.
func (d *detector) readDir(dir string) []fs.DirEntry {
	entries, _ := fs.ReadDir(d.tree, dir)
	d.folders++
	d.spend(folderSteps + lookupSteps*len(entries))
	return entries
}
