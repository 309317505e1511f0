package local

import (
	"bytes"
	"errors"

	"github.com/bluekeyes/go-gitdiff/gitdiff"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/rogpeppe/go-internal/diff"

	"afterword/gitwatch/internal/objects"
	"afterword/internal/document"
)

// filePatch returns the patch from a blob to a file's new content, or "" if either is not text.
func (r *Repo) filePatch(oldPath, path string, base plumbing.Hash, after []byte) (string, error) {
	before, err := r.Objects.Blob(base)
	if err != nil || bytes.IndexByte(before, 0) >= 0 || bytes.IndexByte(after, 0) >= 0 {
		return "", skipTooLarge(err)
	}
	return unifiedDiff(oldPath, path, base, before, after)
}

// skipTooLarge passes over a file that is too large to be a page.
func skipTooLarge(err error) error {
	if errors.Is(err, objects.ErrTooLarge) {
		return nil
	}
	return err
}

// unifiedDiff writes git's form of a patch. Line ends are left out of it, since
// a checkout on Windows has its own.
func unifiedDiff(oldPath, path string, base plumbing.Hash, before, after []byte) (string, error) {
	text := diff.Diff("a", []byte(document.UnixLineEnds(string(before))), "b", []byte(document.UnixLineEnds(string(after))))
	files, _, err := gitdiff.Parse(bytes.NewReader(text))
	if err != nil || len(files) == 0 && oldPath == path {
		return "", err
	}
	const regular = 0o100644
	f := &gitdiff.File{IsRename: oldPath != path}
	if len(files) > 0 {
		f.TextFragments = files[0].TextFragments
	}
	f.OldName, f.OldMode, f.OldOIDPrefix = oldPath, regular, base.String()
	f.NewName, f.NewMode, f.NewOIDPrefix = path, 0, plumbing.ComputeHash(plumbing.BlobObject, after).String()
	if f.IsNew = before == nil; f.IsNew {
		f.OldName, f.OldMode, f.NewMode = "", 0, regular
	}
	if f.IsDelete = after == nil; f.IsDelete {
		f.NewName, f.NewOIDPrefix = "", plumbing.ZeroHash.String()
	}
	return f.String(), nil
}
