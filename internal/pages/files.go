package pages

import (
	"slices"

	"afterword/internal/model"
)

// apply brings the files up to date with a commit, and returns the file of each change.
func (t *tracer) apply(changes []model.Change) []*file {
	files := make([]*file, len(changes))
	for i := range changes { // all files leave before any arrives, since two may swap names
		files[i] = t.files[changes[i].Origin()]
	}
	for _, c := range changes {
		delete(t.files, c.OldPath)
	}
	for i := range changes {
		c, f := &changes[i], files[i]
		if f == nil || c.OldPath == "" && t.files[c.Path] != f {
			f = &file{}
			t.all = append(t.all, f)
		}
		if replaced := t.files[c.Path]; replaced != nil && replaced != f {
			replaced.blob = ""
			t.claim(replaced, c)
		}
		t.files[c.Path], files[i] = f, f
		t.update(f, c)
	}
	if t.rules.has(bundles) {
		t.rebundle()
	}
	return files
}

// update works out again only what a change can have altered, since most alter only words.
func (t *tracer) update(f *file, c *model.Change) {
	before := *f
	f.path, f.blob, f.doc = c.Path, c.Blob, c.Document
	t.touch(f, c)
	f.cause, f.changed = c, t.step
	t.spend(lookupSteps * (1 + len(f.doc.Includes)))
	moved := f.path != before.path || f.live() != before.live()
	if moved {
		f.moved = t.step
		t.locate(f)
	}
	if t.rules.has(bundles) && (moved || f.doc.Route.HidesBelow != before.doc.Route.HidesBelow) {
		t.noteBundle(before.path, f, c)
	}
	if moved || f.doc.Route != before.doc.Route {
		t.claim(f, c)
	}
	if moved || !slices.Equal(f.doc.Includes, before.doc.Includes) {
		t.link(f)
	}
}

func (t *tracer) touch(f *file, cause *model.Change) {
	if f.touched != t.step {
		f.touched, f.cause = t.step, cause
		t.touched = append(t.touched, f)
	}
}

// claim gives a file its URL, and touches the files that gain or lose by that.
func (t *tracer) claim(f *file, cause *model.Change) {
	url := ""
	if f.live() && f.place != nil {
		url = t.url(f.place, f.doc.Route)
		t.holdText(url)
	}
	t.touch(f, cause)
	for _, u := range []string{f.url, url} {
		if rivals := t.claims[u]; len(rivals) > 0 { // only the holder and the next in line can be affected
			t.touch(rivals[0], cause)
			t.touch(rivals[min(1, len(rivals)-1)], cause)
		}
	}
	if url == f.url {
		return
	}
	t.spend(len(t.claims[f.url]) + len(t.claims[url]))
	t.claims[f.url] = slices.DeleteFunc(t.claims[f.url], func(rival *file) bool { return rival == f })
	if f.url, f.original = url, ""; url != "" {
		f.original = original(f.place, url)
		rivals := t.claims[url]
		at := len(rivals)
		for at > 0 && rivals[at-1].place != nil && rivals[at-1].place.rank > f.place.rank {
			at--
		}
		t.claims[url] = slices.Insert(rivals, at, f)
	}
}

func (t *tracer) published(f *file) bool { return f.url != "" && t.claims[f.url][0] == f }
