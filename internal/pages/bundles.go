package pages

import (
	"path"
	"slices"

	"afterword/internal/model"
)

// enclosed reports whether a file of a Hugo site is a resource of a leaf bundle, or lies in a hidden section.
func (t *tracer) enclosed(f *file, p *place) bool {
	dir := parent(f.path)
	if p.index && dir != f.mount.Dir {
		dir = parent(dir)
	}
	for ; dir != f.mount.Dir; dir = parent(dir) {
		t.spend(lookupSteps + len(dir))
		bundle, section := t.files[dir+"/index.md"], t.files[dir+"/_index.md"]
		if bundle != nil && bundle.live() || section != nil && section.live() && section.doc.Route.HidesBelow {
			return true
		}
	}
	return false
}

// A bundleChange is a change to a folder's index, which decides whether the files below it are pages.
type bundleChange struct {
	dir   string
	cause *model.Change
}

// noteBundle is told of each file of a Hugo site that came, went, moved or began or ceased to hide its section.
func (t *tracer) noteBundle(oldPath string, f *file, cause *model.Change) {
	if oldPath != f.path {
		t.indexByFolder(f)
	}
	for _, name := range slices.Compact([]string{oldPath, f.path}) {
		if base := path.Base(name); base == "index.md" || base == "_index.md" {
			t.rebundled = append(t.rebundled, bundleChange{parent(name), cause})
		}
	}
}

func (t *tracer) indexByFolder(f *file) {
	for dir := parent(f.path); dir != "."; dir = parent(dir) {
		t.spend(lookupSteps + len(dir)/8)
		t.below[dir] = append(t.below[dir], f)
	}
}

// rebundle places anew the files below each index that this commit changed.
func (t *tracer) rebundle() {
	for _, change := range t.rebundled {
		for _, f := range t.below[change.dir] {
			was := f.place != nil
			if t.locate(f); f.live() && was != (f.place != nil) {
				t.claim(f, change.cause)
			}
		}
	}
	t.rebundled = nil
}
