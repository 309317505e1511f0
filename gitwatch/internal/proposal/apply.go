package proposal

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"

	"github.com/go-git/go-git/v5/plumbing"

	"afterword/gitwatch/internal/objects"
	"afterword/internal/document"
	"afterword/internal/model"
)

// errConflict is wrapped when a patch does not fit the published branch.
var errConflict = errors.New("the change does not apply to the published branch; it may have landed already, or need a rebase")

// Apply returns the changes that a patch would make on top of some commits, to documents and the files that they include.
func Apply(r *objects.Reader, commits []model.Commit, patch string) (changes []model.Change, err error) {
	files, err := parsePatch(patch)
	if err != nil {
		return nil, err
	}
	blobs, byName := present(commits)
	for _, f := range files {
		c := model.Change{Path: f.path}
		if !f.created {
			found := f.locate(byName)
			found = slices.DeleteFunc(found, func(p string) bool { return blobs[p] == "" })
			switch {
			case len(found) == 0 && !document.Is(f.oldPath): // no page shows it
				continue
			case len(found) == 0:
				return nil, fmt.Errorf("%s: %w", f.oldPath, errConflict)
			case len(found) > 1 && !f.moves():
				return nil, fmt.Errorf("%s could be %s or %s; make the patch with `git diff`", f.path, found[0], found[1])
			case f.moves():
				c.OldPath = f.oldPath
			default:
				c.Path = found[0]
			}
		}
		if c.OldBlob = blobs[c.Origin()]; f.created && c.OldBlob != "" {
			return nil, fmt.Errorf("%s: %w", f.path, errConflict)
		}
		if err := f.fill(r, &c); err != nil {
			return nil, fmt.Errorf("%s: %w", c.Path, err)
		}
		changes = append(changes, c)
	}
	slices.SortFunc(changes, func(a, b model.Change) int { return cmp.Compare(a.Path, b.Path) })
	return changes, nil
}

// present returns the blob of each file that the commits leave, and those files by their base names.
func present(commits []model.Commit) (blobs map[string]string, byName map[string]map[string]bool) {
	blobs, byName = map[string]string{}, map[string]map[string]bool{}
	for i := range commits {
		for _, c := range commits[i].Changes {
			delete(blobs, c.OldPath)
		}
		for _, c := range commits[i].Changes {
			blobs[c.Path] = c.Blob
		}
	}
	for file, blob := range blobs {
		name := path.Base(file)
		if byName[name] == nil {
			byName[name] = map[string]bool{}
		}
		if blob != "" {
			byName[name][file] = true
		}
	}
	return blobs, byName
}

// moves tells git's rename from the two names of `diff -u page.md draft.md`.
func (f *filePatch) moves() bool {
	return f.path != f.oldPath && (f.baseBlob != "" || len(f.hunks) == 0)
}

// fill patches a change's old blob, and says what that does to the file.
func (f *filePatch) fill(r *objects.Reader, c *model.Change) error {
	old, err := r.Blob(plumbing.NewHash(c.OldBlob))
	if err != nil {
		return err
	}
	var after []byte
	if !f.deleted {
		patched, ok := f.apply(document.UnixLineEnds(string(old)))
		if !ok {
			return errConflict
		}
		after = []byte(patched)
		c.Blob = plumbing.ComputeHash(plumbing.BlobObject, after).String()
	}
	text := document.Parse(c.Path, after)
	c.Diff, c.Document = document.Compare(document.Parse(c.Origin(), old), text), text.Document()
	return nil
}
