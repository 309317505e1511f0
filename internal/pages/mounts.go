package pages

import (
	"path"
	"slices"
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
	changed := changedFolders(before, t.Layout)
	for _, f := range t.all {
		if t.spend(1); !f.live() || f.moved == t.step {
			continue
		}
		dir := f.path
		for dir != "." && !changed[dir] {
			t.spend(lookupSteps + len(dir)/8)
			dir = parent(dir)
		}
		if changed[dir] {
			t.locate(f)
			t.claim(f, t.reconfig)
			t.link(f)
		}
	}
	for _, f := range t.touched { // an unchanged file's new URL is due to the layout, not to an edit
		if f.changed != t.step {
			f.cause = t.reconfig
		}
	}
}

// changedFolders returns the folders whose files two layouts may map differently.
// The cut of a version changes a few, while the older versions hold most of the files.
func changedFolders(before, after Layout) map[string]bool {
	changed := map[string]bool{}
	sameMounts := noteDifferences(before.Mounts, after.Mounts, func(m Mount) { changed[m.Dir] = true })
	sameGlobs := noteDifferences(before.Exclude, after.Exclude, func(glob string) { changed[globFolder(glob)] = true })
	sameRoot := before.Root() == after.Root()
	before.Mounts, before.Exclude, before.Base, before.Version = after.Mounts, after.Exclude, after.Base, after.Version
	if !sameMounts || !sameGlobs || !sameRoot || !before.equal(after) {
		changed["."] = true
	}
	return changed
}

// noteDifferences notes the items that only one of two lists has, and reports whether the others are in the same order.
func noteDifferences[T comparable](a, b []T, note func(T)) bool {
	shared := func(list, other []T) (kept []T) {
		has := map[T]bool{}
		for _, item := range other {
			has[item] = true
		}
		for _, item := range list {
			if has[item] {
				kept = append(kept, item)
			} else {
				note(item)
			}
		}
		return kept
	}
	return slices.Equal(shared(a, b), shared(b, a))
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
		if p := t.place(m, name); p != nil && (!t.rules.has(bundles) || !t.enclosed(f, p)) {
			f.place = p
		}
	}
}
