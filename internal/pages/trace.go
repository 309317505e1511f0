package pages

import (
	"context"
	"slices"

	"afterword/internal/model"
)

// A file is a source file, followed through moves.
type file struct {
	path string
	blob string // empty once it is deleted
	doc  model.Document

	mount         Mount       // the zero Mount if none holds it
	place         *place      // nil if it cannot be a page
	url, original string      // what it would be published as, if no other file has a better claim
	page          *tracedPage // the last that it was published as

	includes []*include
	size     int // the words that it shows, with its includes
	sizedAt  int // the tracer's generation when that was counted
	reached  int // the last search of the includes that reached it

	cause                   *model.Change // what last touched it: its own change, or one that took or freed its URL
	touched, changed, moved int           // the last steps that did so, counting from 1
}

func (f *file) live() bool { return f.blob != "" }

// A tracer replays a history.
type tracer struct {
	*router
	mounts map[string]Mount // by folder

	files     map[string]*file       // deleted ones too, which may be restored
	all       []*file                // in order of creation
	claims    map[string][]*file     // by URL
	includers map[string][]*include  // by a path that they may mean
	vacant    map[string]*tracedPage // by the URL at which they were unpublished
	pages     []*tracedPage

	step       int
	commit     string
	reconfig   *model.Change // stands for this commit's change to the layout; nil if it made none
	touched    []*file       // by this step
	generation int           // grows whenever an include may have come to mean another file
	searches   int

	below     map[string][]*file // for Hugo: by a folder, the files that are or were in or below it
	rebundled []bundleChange     // by this step
}

// What tracing costs.
const (
	changeSteps = 2000 // allowed for each change
	eventBytes  = 100
)

// Trace replays a whole history, oldest commit first, and returns each page that
// was ever published, in order of first publication. Events point into commits.
// The list is never nil, which would tell the judge that there is no repository.
func (h History) Trace(ctx context.Context, commits []model.Commit) ([]model.Page, error) {
	changes := 0
	for i := range commits {
		changes += len(commits[i].Changes)
	}
	pages := []model.Page{}
	const advice = "too many of its pages include one another or share a URL, or it has too many patterns"
	err := withBudget(ctx, changeSteps*changes, advice, func(b *budget) error {
		t := &tracer{files: map[string]*file{}, claims: map[string][]*file{}, includers: map[string][]*include{}, vacant: map[string]*tracedPage{}}
		layouts := append(slices.Clip(h.Former), FormerLayout{Layout: h.Layout})
		t.setLayout(layouts[0].Layout, b)
		for i := range commits {
			t.step, t.commit, t.touched, t.reconfig = i+1, commits[i].Hash, t.touched[:0], nil
			if len(layouts) > 1 && layouts[0].Commit == t.commit {
				t.reconfig, layouts = &model.Change{Path: layouts[1].Dir, Arrived: arrival(commits[i])}, layouts[1:]
			}
			t.replay(commits[i].Changes, &layouts[0].Layout)
		}
		for _, p := range t.pages {
			pages = append(pages, p.Page)
		}
		return nil
	})
	return pages, err
}

// replay applies one commit, which leaves the site with a layout.
func (t *tracer) replay(changes []model.Change, layout *Layout) {
	t.generation++
	before, included := t.router, t.includedBefore(changes)
	if t.reconfig != nil {
		t.setLayout(*layout, t.budget)
	}
	changed := t.apply(changes)
	if t.reconfig != nil {
		t.remount(before.Layout)
		t.handOver()
	}
	t.generation++
	// Pages close first, so that a file can take over a page that another gave up in the same commit.
	for _, f := range t.touched {
		if f.hasPage() && !t.published(f) {
			t.close(f)
		}
	}
	for _, f := range t.touched {
		switch {
		case !t.published(f):
		case !f.hasPage():
			t.open(f)
		case f.changed == t.step:
			t.record(f, f.cause, false, f.cause.Diff.Material || t.swappedIncludes(f, included[f]))
		case f.url != f.page.last().URL:
			t.record(f, f.cause, true, false)
		}
	}
	for i, f := range changed {
		t.spread(f, &changes[i])
	}
}
