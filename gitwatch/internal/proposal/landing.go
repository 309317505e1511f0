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
	// With its context, a patch has the same n-grams of its commit. Without, it
	// has those that outlive a change to the lines around it.
	withContext, bare ngrams
}

// grams reports false for a patch that changes no text.
func (f *filePatch) grams() (patchGrams, bool) {
	for _, split := range tokenizers {
		s := patchGrams{split, ngrams{}, ngrams{}}
		for _, hunk := range f.hunks {
			before, after := sides(hunk)
			s.withContext.replace(split, before, after)
		}
		if len(s.withContext) > 0 {
			for _, b := range f.blocks() {
				s.bare.replace(split, b.removed, b.added)
			}
			return s, true
		}
	}
	return patchGrams{}, false
}

// compare takes the better of the two readings. The bare one may not win by
// having lost the n-grams that the patch adds, as when a line is only moved.
func (s patchGrams) compare(made, before ngrams) similarity {
	l := compare(s.withContext, made, before)
	if bare := compare(s.bare, made, before); len(s.bare) > 0 && bare.recall() > l.recall() && (bare.added.proposed > 0 || l.added.proposed == 0) {
		return bare
	}
	return l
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

	s, hasText := f.grams()
	if f.deleted || !hasText {
		for _, c := range changes {
			if f.deleted || c.OldPath == f.oldPath && c.Path == f.path {
				return []landing{{change: c, own: model.Diff{Material: true}, mixed: !f.deleted && c.Diff.Material}}, nil
			}
		}
		return nil, nil
	}
	scored, err := scoreChanges(r, f, s, changes)
	if err != nil {
		return nil, err
	}
	var best *candidate
	for i, t := range scored {
		if t.landed() && (best == nil || t.score() > best.score()+1e-9) {
			best = &scored[i]
		}
	}
	if parts, whole := s.assemble(scored); len(parts) > 1 && whole.landed() && (best == nil || best.recall() < nearlyAll) {
		return parts, nil
	} else if best != nil {
		return []landing{best.landing(f)}, nil
	}
	return nil, nil
}

// score ranks changes that each landed a patch: by how much of it, then by how little else.
func (l similarity) score() float64 { return l.recall() + l.precision()/10 }

// scoreChanges compares each change with the patch, and returns those that share a piece of it.
func scoreChanges(r *objects.Reader, f *filePatch, s patchGrams, changes []*model.Change) (scored []candidate, err error) {
	held := 0
	for _, c := range changes {
		oldBlob := c.OldBlob
		if f.created && c.OldPath != "" { // the patch shows this move as a deletion and a new file
			oldBlob = ""
		}
		before, beforeErr := r.Blob(plumbing.NewHash(oldBlob))
		after, afterErr := r.Blob(plumbing.NewHash(c.Blob))
		if err := cmp.Or(beforeErr, afterErr); errors.Is(err, objects.ErrTooLarge) || oldBlob == "" && !f.created {
			continue
		} else if err != nil {
			return nil, err
		}
		t := candidate{change: c, before: document.UnixLineEnds(string(before)), after: document.UnixLineEnds(string(after))}
		t.made = ngrams{}
		removed, added := changedSpan(t.before, t.after)
		t.made.replace(s.split, removed, added)
		if s.compare(t.made, nil).recall() >= leastPiece { // most changes end here, without a count of the whole file
			t.similarity = s.against(t)
			scored = append(scored, t)
			if held += len(before) + len(after) + gramSize*len(t.made); held > maxHeld {
				break // the rest are further from the recording
			}
		}
	}
	return scored, nil
}

// against compares the patch with what the candidates made between them.
func (s patchGrams) against(scored ...candidate) similarity {
	made, before := ngrams{}, ngrams{}
	before.count(s.split(scored[0].before), 1)
	for _, t := range scored {
		for key, n := range t.made {
			made.add(key, n)
		}
	}
	return s.compare(made, before)
}

// assemble gathers the changes of one day that hold little but pieces of the
// patch, as when a branch of several commits is rebased onto the published one.
func (s patchGrams) assemble(scored []candidate) (parts []landing, whole similarity) {
	pieces := lists.Filter(scored, func(t candidate) bool { return t.precision() >= nearlyAll && t.recall() < nearlyAll })
	if len(pieces) < 2 {
		return nil, whole
	}
	largest := slices.MaxFunc(pieces, func(a, b candidate) int { return cmp.Compare(a.recall(), b.recall()) })
	pieces = lists.Filter(pieces, func(t candidate) bool { return t.change.Arrived.Sub(largest.change.Arrived).Abs() < 24*time.Hour })
	for _, t := range pieces {
		parts = append(parts, landing{change: t.change, own: t.change.Diff})
	}
	return parts, s.against(pieces...)
}

// landing tells the patch's part of a change from the rest. A material rest makes
// it mixed, but rewording what the patch wrote is no such thing.
func (t candidate) landing(f *filePatch) landing {
	made := t.change.Diff
	l := landing{change: t.change, own: made, exact: t.recall() >= nearlyAll}
	patched, ok := f.apply(t.before)
	if !ok {
		l.mixed = made.Material && t.precision() < reworded
		return l
	}
	parse := func(text string) *document.Text { return document.Parse(t.change.Path, []byte(text)) }
	proposed := parse(patched)
	own, rest := document.Compare(parse(t.before), proposed), document.Compare(proposed, parse(t.after))
	l.own.Words, l.own.Material = min(own.Words, made.Words), own.Material && made.Material
	l.mixed = made.Title && !own.Title || made.Description && !own.Description ||
		rest.Material && document.Material(made.Words-own.Words, t.change.Document.Words)
	return l
}
