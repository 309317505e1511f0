package pages

import (
	"path"
	"slices"
	"strings"

	"afterword/internal/document"
	"afterword/internal/model"
)

// A watch tells which commits can have changed the layout, so that the others' trees are never opened.
type watch struct {
	Root    string   `json:"root,omitempty"`    // the detector's formerRoot at the last search
	Inputs  []string `json:"inputs,omitempty"`  // the files and folders that the layout was read from, or looked for
	Sites   []string `json:"sites,omitempty"`   // the folders of all the repository's sites
	Awaited []string `json:"awaited,omitempty"` // missing paths that would make a site of a marker

	// With several sites or none, the choice rests on counts of pages, which no one file decides. See isStale.
	Documents int `json:"documents"`
	Turnover  int `json:"turnover"` // documents that came, went or moved since the last search
	Folders   int `json:"folders"`  // that the last search opened
}

// triggers is what a commit's changed files call for.
type triggers struct {
	search  bool            // some other site may now be the one
	inputs  bool            // the site's own configuration changed
	markers map[string]bool // the other folders in which a marker changed
}

// check returns the site as a commit left it, or nil if it cannot have changed. Before it, the site's
// configuration was in dir. The detector has no tree yet.
func (w *watch) check(d detector, repo Repository, previous string, commit model.Commit, dir string) (found *siteConfig, err error) {
	w.count(commit)
	seen := triggers{search: previous == "" || w.Root != d.formerRoot || w.isStale(), markers: map[string]bool{}}
	// With no marker, nothing names the root, so it is followed wherever its folder is moved. A set
	// prefix may rest on the new folder's name being in the URLs, which only the traffic can put back.
	var movedTo string
	if len(w.Sites) == 0 && d.settings.Prefix == nil {
		movedTo, _ = movedOutOf(d.lastRoot, commit)
	}
	if !seen.search {
		if err := repo.ChangedFiles(previous, commit.Hash, func(file string) { w.notice(d.budget, &seen, file, dir, d.settings) }); err != nil {
			return nil, err
		}
		if !seen.search && !seen.inputs && len(seen.markers) == 0 && movedTo == "" {
			return nil, nil
		}
	}
	if d.tree, err = repo.Tree(commit.Hash); err != nil {
		return nil, err
	}
	if movedTo != "" && len(d.readDir(d.lastRoot)) == 0 {
		d.lastRoot, seen.search = movedTo, true
	}
	for other := range seen.markers {
		isSite := d.siteIn(other, d.readDir(other)) != nil
		seen.search = seen.search || isSite != slices.Contains(w.Sites, other)
	}
	d.spend(lookupSteps * len(w.Awaited))
	w.Awaited = sortedSet(slices.Concat(w.Awaited, d.awaited))
	if !seen.search && seen.inputs && slices.Contains(w.Sites, dir) {
		found = d.siteIn(dir, d.readDir(dir))
	}
	if found == nil && (seen.search || seen.inputs) {
		d.folders, d.awaited = 0, nil
		found = d.detect()
		w.Root, w.Sites, w.Awaited, w.Turnover, w.Folders = d.formerRoot, d.siteDirs, sortedSet(d.awaited), 0, d.folders
	}
	if found != nil {
		w.Inputs = sortedSet(slices.Concat(found.inputs, found.missing))
	}
	return found, nil
}

// isStale reports whether the counts of pages may have changed enough to alter the choice of site.
// The share of the documents that this takes keeps the cost of searching in proportion to the changes.
func (w *watch) isStale() bool { return len(w.Sites) != 1 && w.Turnover > w.Documents/10+w.Folders/50 }

func (w *watch) count(commit model.Commit) {
	for i := range commit.Changes {
		switch c := &commit.Changes[i]; {
		case !document.Is(c.Path):
		case c.OldBlob == "":
			w.Documents++
			w.Turnover++
		case c.Blob == "":
			w.Documents--
			w.Turnover++
		case c.OldPath != "":
			w.Turnover++
		}
	}
}

// notice adds what one changed file may mean.
func (w *watch) notice(b *budget, seen *triggers, file, dir string, s Settings) {
	for name := file; name != "."; name = parent(name) {
		b.spend(lookupSteps + len(name)/8)
		_, isInput := slices.BinarySearch(w.Inputs, name)
		_, isAwaited := slices.BinarySearch(w.Awaited, name)
		seen.inputs, seen.search = seen.inputs || isInput, seen.search || isAwaited
		// Only a folder's configuration can make a marker of it, and many repositories have a busy config/.
		rest := file[len(name):]
		if !isMarker[path.Base(name)] || path.Base(name) == "config" && !strings.HasPrefix(rest, "/_default/") {
			continue
		}
		if folder := parent(name); folder == dir && slices.Contains(w.Sites, dir) {
			seen.inputs = true
		} else if s.searches(folder) {
			seen.markers[folder] = true
		}
	}
}

func sortedSet(names []string) []string {
	slices.Sort(names)
	return slices.Compact(names)
}
