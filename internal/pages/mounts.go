package pages

import (
	"path"
	"slices"

	"afterword/internal/model"
)

func (t *tracer) setLayout(l Layout, b *budget) {
	t.router, t.mounts, t.below = newRouter(l, b), map[string]Mount{}, map[string][]*file{}
	for _, m := range slices.Backward(l.Mounts) { // of two for one folder, the first counts
		t.mounts[m.Dir] = m
	}
	if t.rules.has(bundles) {
		for _, f := range t.all {
			t.indexByFolder(f)
		}
	}
}

// remount places the files anew, after a commit has changed the layout.
func (t *tracer) remount(before Layout) {
	after := t.Layout
	sameRoot := before.Root() == after.Root()
	before.Mounts, before.Base, before.Version = after.Mounts, after.Base, after.Version
	onlyMounts := sameRoot && before.equal(after)
	for _, f := range t.all {
		if t.spend(1); !f.live() || f.moved == t.step {
			continue
		}
		if m, _ := t.mountOf(f.path); !onlyMounts || m != f.mount {
			t.locate(f)
			t.claim(f, t.reconfig)
			t.link(f)
		}
	}
	for _, f := range t.touched { // what happened to the others is no edit's doing
		if f.changed != t.step {
			f.cause = t.reconfig
		}
	}
}

// mountOf returns the deepest mount that holds a file, or the zero Mount, and the file's name from there.
func (t *tracer) mountOf(file string) (m Mount, name string) {
	for dir := file; ; dir = parent(dir) {
		t.spend(lookupSteps + len(dir)/8)
		if m, ok := t.mounts[dir]; ok {
			name, _ = within(dir, file)
			return m, name
		}
		if dir == "." {
			return Mount{}, ""
		}
	}
}

// locate finds a file's mount and place.
func (t *tracer) locate(f *file) {
	m, name := t.mountOf(f.path)
	switch f.mount, f.place = m, nil; name {
	case "":
	case ".": // a mount of one file
		f.place = t.place(Mount{Dir: path.Dir(m.Dir), URL: path.Dir(m.URL), Language: m.Language}, path.Base(m.URL))
	default:
		if p := t.place(m, name); p != nil && !(t.rules.has(bundles) && t.enclosed(f, p)) {
			f.place = p
		}
	}
}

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
