package pages

import "afterword/internal/model"

// A tracedPage is a page with its events so far.
type tracedPage struct {
	model.Page
	source *file
	blob   string // its source's, as last published
	opened int    // the step that last published it
}

func (p *tracedPage) last() *model.PageEvent { return &p.Events[len(p.Events)-1] }

// handOver lets a page stay at its URL when a new layout puts another file there. When Docusaurus cuts
// a version, for example, readers stay at /docs/a, and docs/a.md goes to /docs/next/a as a new page.
func (t *tracer) handOver() {
	displaced := func(f *file) bool { return f.hasPage() && f.url != f.page.last().URL }
	for _, f := range t.touched {
		if displaced(f) && f.moved != t.step && len(t.claims[f.page.last().URL]) > 0 {
			t.close(f)
			f.page = nil
		}
	}
	for _, f := range t.touched {
		if given := t.vacant[f.url]; displaced(f) && given != nil && given.last().Commit == t.commit {
			t.close(f)
		}
	}
}

// hasPage reports whether, by the events so far, the file is a published page's source.
func (f *file) hasPage() bool {
	return f.page != nil && f.page.source == f && f.page.last().URL != ""
}

func (t *tracer) close(f *file) {
	t.vacant[f.page.last().URL] = f.page
	f.page.Events = append(f.page.Events, model.PageEvent{Commit: t.commit, Change: f.cause, Indirect: f.cause == t.reconfig, Material: true})
}

// open publishes a file: as the page that it was before, or the one that was last at its URL, or a new one.
func (t *tracer) open(f *file) {
	switch former := t.vacant[f.url]; {
	case former != nil && former.last().URL == "":
		f.page = former
	case f.page == nil || f.page.source != f:
		f.page = &tracedPage{}
		t.pages = append(t.pages, f.page)
	}
	delete(t.vacant, f.url)
	p, cause := f.page, f.cause
	stayed := len(p.Events) > 0 && p.last().Commit == t.commit // to its readers, it never went away
	if stayed {
		p.Events = p.Events[:len(p.Events)-1]
	}
	copied := stayed && p.blob == f.blob
	if copied && t.reconfig != nil {
		cause = t.reconfig
	}
	p.source, p.opened = f, t.step
	t.record(f, cause, cause == t.reconfig, !copied)
}

func (t *tracer) record(f *file, c *model.Change, indirect, material bool) {
	t.hold(eventBytes)
	f.page.blob = f.blob
	f.page.Events = append(f.page.Events, model.PageEvent{
		Commit: t.commit, Change: c, Indirect: indirect, Material: material, URL: f.url, Original: f.original,
	})
}
