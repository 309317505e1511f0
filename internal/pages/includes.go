package pages

import (
	"path"
	"slices"
	"strings"

	"afterword/internal/document"
	"afterword/internal/model"
)

// maxIncludeDepth bounds the work for one change. Real includes nest two or three deep.
const maxIncludeDepth = 10

// An include is one file's reference to another.
type include struct {
	from    *file // nil once that has dropped it
	written string
	paths   []string // what it may mean: the first that exists is the one

	target     *file
	resolvedAt int // the tracer's generation when target was found
}

// link lists a file's includes. Generators differ in where a reference
// starts from, and seldom leave two files that it could mean, so all are tried.
func (t *tracer) link(f *file) {
	if len(f.includes)+len(f.doc.Includes) == 0 {
		return
	}
	dropped := map[string]*include{}
	for _, old := range f.includes {
		old.from, dropped[old.written] = nil, old
	}
	f.includes = nil
	for _, written := range f.doc.Includes {
		in, paths := dropped[written], t.candidates(f, written)
		if in == nil || !slices.Equal(in.paths, paths) {
			in = &include{written: written, paths: paths}
			for _, name := range paths {
				t.hold(64 + len(name))
				t.includers[name] = append(t.includers[name], in)
			}
		}
		in.from, f.includes = f, append(f.includes, in)
	}
}

// aliases are the ways of writing "from the site's folder, or its sources".
var aliases = []string{"@site/", "@/", "~/", "/"}

func (t *tracer) candidates(from *file, written string) (paths []string) {
	dirs := []string{parent(from.path)}
	for _, alias := range aliases {
		if rest, ok := strings.CutPrefix(written, alias); ok {
			written, dirs = rest, nil
			break
		}
	}
	if from.mount.Dir != "" {
		dirs = append(dirs, from.mount.Dir)
	}
	extensions := []string{""}
	if path.Ext(written) == "" { // Hugo's includes leave it out
		extensions = append(extensions, ".md", "/index.md")
	}
	for _, dir := range slices.Compact(slices.Concat(dirs, []string{t.Root(), t.Dir}, t.Snippets)) {
		for _, ext := range extensions {
			name := path.Join(dir, written+ext)
			if t.spend(lookupSteps + len(name)); name != from.path {
				paths = append(paths, name)
			}
		}
	}
	return paths
}

// resolve returns the file that an include means, if it exists or this commit deleted it.
func (t *tracer) resolve(in *include) *file {
	if in.resolvedAt == t.generation {
		return in.target
	}
	in.target, in.resolvedAt = nil, t.generation
	for _, name := range in.paths {
		t.spend(lookupSteps)
		if f := t.files[name]; f != nil && (f.live() || f.changed == t.step) {
			in.target = f
			break
		}
	}
	return in.target
}

// reach returns the files, besides from, that a breadth-first search along edges finds.
func (t *tracer) reach(from *file, edges func(f *file, visit func(*file))) (found []*file) {
	t.searches++
	from.reached = t.searches
	visit := func(f *file) {
		if f != nil && f.reached != t.searches {
			f.reached, found = t.searches, append(found, f)
		}
	}
	edges(from, visit)
	for depth, done := 1, 0; depth < maxIncludeDepth && done < len(found); depth++ {
		level := found[done:]
		done = len(found)
		t.spend(lookupSteps * len(level))
		for _, f := range level {
			edges(f, visit)
		}
	}
	return found
}

// included visits the files that f includes directly.
func (t *tracer) included(f *file, visit func(*file)) {
	t.spend(len(f.includes))
	for _, in := range f.includes {
		visit(t.resolve(in))
	}
}

// including visits the files that include f directly.
func (t *tracer) including(f *file, visit func(*file)) {
	if includes := t.includers[f.path]; len(includes) > 0 {
		t.spend(2 * len(includes))
		includes = slices.DeleteFunc(includes, func(in *include) bool { return in.from == nil })
		t.includers[f.path] = includes
		for _, in := range includes {
			if in.from.live() && t.resolve(in) == f {
				visit(in.from)
			}
		}
	}
	if f.place == nil && t.rules.has(bundles) { // a leaf bundle's page shows the files beside it
		for dir := parent(f.path); dir != "."; dir = parent(dir) {
			t.spend(lookupSteps + len(dir))
			visit(t.files[dir+"/index.md"])
		}
	}
}

// shownWords counts the words of a page, with all that it includes.
func (t *tracer) shownWords(f *file) int {
	if f.sizedAt != t.generation {
		f.size, f.sizedAt = f.doc.Words+words(t.reach(f, t.included)), t.generation
	}
	return f.size
}

func words(files []*file) int {
	n := 0
	for _, f := range files {
		n += f.doc.Words
	}
	return n
}

// spread records a change on each page that includes its file.
func (t *tracer) spread(changed *file, c *model.Change) {
	for _, f := range t.reach(changed, t.including) {
		if f.hasPage() && f.page.opened != t.step {
			t.record(f, c, true, c.Diff.Material && document.Material(c.Diff.Words, t.shownWords(f)))
		}
	}
}

// includedBefore notes all that each page included, before a commit that changes its includes.
func (t *tracer) includedBefore(changes []model.Change) map[*file][]*file {
	var before map[*file][]*file
	for i := range changes {
		c := &changes[i]
		if f := t.files[c.Origin()]; f != nil && f.hasPage() && !slices.Equal(f.doc.Includes, c.Document.Includes) {
			if before == nil {
				before = map[*file][]*file{}
			}
			before[f] = append(t.reach(f, t.included), f) // with itself, so that nil means its includes are unchanged
			t.hold(8 * len(before[f]))
		}
	}
	return before
}

// swappedIncludes reports whether a page changed materially by the includes that it gained or lost.
func (t *tracer) swappedIncludes(f *file, before []*file) bool {
	if before == nil {
		return false
	}
	after, kept := append(t.reach(f, t.included), f), 0
	for _, old := range before {
		if old.reached == t.searches {
			kept += old.doc.Words
		}
	}
	larger := max(words(before), words(after))
	return larger > kept && document.Material(larger-kept+f.cause.Diff.Words, larger)
}
