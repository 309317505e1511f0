package proposal

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/go-git/go-git/v5/plumbing"

	"afterword/gitwatch/internal/lists"
	"afterword/gitwatch/internal/objects"
	"afterword/internal/document"
	"afterword/internal/model"
)

const (
	maxHeld  = 128 << 20 // bytes of one file's candidates that are kept for comparison
	gramSize = 64        // bytes that an n-gram takes in a map
)

// A landing is a change that made a proposal's change to one file.
type landing struct {
	change *model.Change
	own    model.Diff // the part of the change that was proposed
	exact  bool       // nearly all of the file's patch is there
	mixed  bool
}

// patchGrams is a file's patch as n-grams.
type patchGrams struct {
	split tokenizer
	// withContext includes the unchanged lines around each hunk, and so equals the n-grams of a commit
	// that applied the patch as it is. bare has only the changed lines, in case those around them changed too.
	withContext, bare ngrams
}

// grams reports false for a patch that changes no text.
func (f *filePatch) grams() (patchGrams, bool) {
	for _, split := range tokenizers {
		p := patchGrams{split, ngrams{}, ngrams{}}
		for _, hunk := range f.hunks {
			before, after := sides(hunk)
			p.withContext.replace(split, before, after)
		}
		if len(p.withContext) > 0 {
			for _, b := range f.blocks() {
				p.bare.replace(split, b.removed, b.added)
			}
			return p, true
		}
	}
	return patchGrams{}, false
}

// compare scores the patch with and without its context, and takes the better. A patch that
// only moves a line adds no bare n-gram, which would make any change seem to hold it.
func (p patchGrams) compare(made, before ngrams) similarity {
	whole := compare(p.withContext, made, before)
	if bare := compare(p.bare, made, before); len(p.bare) > 0 && bare.recall() > whole.recall() && (bare.added.proposed > 0 || whole.added.proposed == 0) {
		return bare
	}
	return whole
}

// A candidate is a change that may have landed a patch, with its similarity to the patch.
type candidate struct {
	similarity
	change        *model.Change
	before, after string
	made          ngrams
}

// findLandings returns the change that is most like the patch, if it is like
// enough, or else the several that make it up between them.
func findLandings(r *objects.Reader, f *filePatch, changes []*model.Change, recorded time.Time) ([]landing, error) {
	if len(changes) == 0 {
		return nil, nil
	}
	// Of equals, the first after the recording is taken, or else the last before it.
	later := lists.Filter(changes, func(c *model.Change) bool { return !c.Arrived.Before(recorded) })
	earlier := lists.Filter(changes, func(c *model.Change) bool { return c.Arrived.Before(recorded) })
	slices.Reverse(earlier)
	changes = slices.Concat(later, earlier)

	grams, hasText := f.grams()
	if f.deleted || !hasText {
		for _, c := range changes {
			if f.deleted || c.OldPath == f.oldPath && c.Path == f.path {
				return []landing{{change: c, own: model.Diff{Material: true}, mixed: !f.deleted && c.Diff.Material}}, nil
			}
		}
		return nil, nil
	}
	scored, err := scoreChanges(r, f, grams, changes)
	if err != nil {
		return nil, err
	}
	var best *candidate
	for i, c := range scored {
		if c.landed() && (best == nil || c.score() > best.score()+1e-9) {
			best = &scored[i]
		}
	}
	if parts, whole := grams.assemble(scored); len(parts) > 1 && whole.landed() && (best == nil || best.recall() < nearlyAll) {
		return parts, nil
	} else if best != nil {
		return []landing{best.landing(f)}, nil
	}
	return nil, nil
}

// score ranks changes that each landed a patch: by how much of it, then by how little else.
func (s similarity) score() float64 { return s.recall() + s.precision()/10 }

// scoreChanges compares each change with the patch, and returns those that share a piece of it.
func scoreChanges(r *objects.Reader, f *filePatch, grams patchGrams, changes []*model.Change) (scored []candidate, err error) {
	held := 0
	for _, change := range changes {
		oldBlob := change.OldBlob
		if f.created && change.OldPath != "" { // the patch shows this move as a deletion and a new file
			oldBlob = ""
		}
		before, beforeErr := r.Blob(plumbing.NewHash(oldBlob))
		after, afterErr := r.Blob(plumbing.NewHash(change.Blob))
		if err := cmp.Or(beforeErr, afterErr); errors.Is(err, objects.ErrTooLarge) || oldBlob == "" && !f.created {
			continue
		} else if err != nil {
			return nil, err
		}
		c := candidate{change: change, before: document.UnixLineEnds(string(before)), after: document.UnixLineEnds(string(after))}
		c.made = ngrams{}
		removed, added := changedSpan(c.before, c.after)
		c.made.replace(grams.split, removed, added)
		if grams.compare(c.made, nil).recall() >= leastPiece { // most changes end here, without a count of the whole file
			c.similarity = grams.against(c)
			scored = append(scored, c)
			if held += len(before) + len(after) + gramSize*len(c.made); held > maxHeld {
				break // the rest are further from the recording
			}
		}
	}
	return scored, nil
}

// against compares the patch with what the candidates made between them.
func (p patchGrams) against(scored ...candidate) similarity {
	made, before := ngrams{}, ngrams{}
	before.count(p.split(scored[0].before), 1)
	for _, c := range scored {
		for key, n := range c.made {
			made.add(key, n)
		}
	}
	return p.compare(made, before)
}

// assemble gathers the changes of one day that hold little but pieces of the
// patch, as when a branch of several commits is rebased onto the published one.
func (p patchGrams) assemble(scored []candidate) (parts []landing, whole similarity) {
	pieces := lists.Filter(scored, func(c candidate) bool { return c.precision() >= nearlyAll && c.recall() < nearlyAll })
	if len(pieces) < 2 {
		return nil, whole
	}
	largest := slices.MaxFunc(pieces, func(a, b candidate) int { return cmp.Compare(a.recall(), b.recall()) })
	pieces = lists.Filter(pieces, func(c candidate) bool { return c.change.Arrived.Sub(largest.change.Arrived).Abs() < 24*time.Hour })
	for _, c := range pieces {
		parts = append(parts, landing{change: c.change, own: c.change.Diff})
	}
	return parts, p.against(pieces...)
}

// landing splits a change into what the patch proposed and the rest. It is mixed if the
// rest is material, unless that only rewords what the patch wrote.
func (c candidate) landing(f *filePatch) landing {
	made := c.change.Diff
	l := landing{change: c.change, own: made, exact: c.recall() >= nearlyAll}
	patched, ok := f.apply(c.before)
	if !ok {
		l.mixed = made.Material && c.precision() < reworded
		return l
	}
	parse := func(text string) *document.Text { return document.Parse(c.change.Path, []byte(text)) }
	proposed := parse(patched)
	own, rest := document.Compare(parse(c.before), proposed), document.Compare(proposed, parse(c.after))
	l.own.Words, l.own.Material = min(own.Words, made.Words), own.Material && made.Material
	l.mixed = made.Title && !own.Title || made.Description && !own.Description ||
		rest.Material && document.Material(made.Words-own.Words, c.change.Document.Words)
	return l
}
