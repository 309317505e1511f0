package local

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/gitignore"

	"afterword/gitwatch/internal/lists"
	"afterword/gitwatch/internal/objects"
	"afterword/internal/document"
)

// Uncommitted returns, as a patch, the checkout's changes, staged or not, to documents and the
// files that they include. New files count unless they are ignored. Other files may hold
// secrets, and are left out.
func (r *Repo) Uncommitted() (string, error) {
	if r.WorkTree == "" {
		return "", errors.New("it is bare, so it has no uncommitted changes; give a patch")
	}
	head, err := r.lookup(plumbing.HEAD)
	if err != nil {
		return "", err
	}
	patch, err := r.changedSince(head.Tip)
	if patch == "" && err == nil {
		err = errors.New("no document has uncommitted changes; for committed ones give a patch, as from `git show`")
	}
	return patch, err
}

// changedSince returns the patch from a commit to the checkout's files.
func (r *Repo) changedSince(commit plumbing.Hash) (string, error) {
	w := workTree{Repo: r, files: map[string]plumbing.Hash{}}
	if err := w.listCommitted(commit); err != nil {
		return "", err
	}
	if err := w.listPresent(nil, r.ignoredEverywhere()); err != nil {
		return "", err
	}
	paths := slices.Sorted(maps.Keys(w.files))
	documents := lists.Filter(paths, document.Is)
	differs := make([]bool, len(documents))
	included, err := r.includedBy(documents, func(_ *objects.Reader, i int) (content []byte, err error) {
		content, differs[i], err = w.read(documents[i])
		return content, err
	})
	if err != nil {
		return "", err
	}
	var changed []string
	for i, path := range documents {
		if differs[i] {
			changed = append(changed, path)
		}
	}
	return joinPatches(append(changed, lists.Filter(paths, included.Has)...), w.diff)
}

// A workTree compares a checkout's files with a commit's. It reads no index, since
// go-git cannot read sparse or split ones.
type workTree struct {
	*Repo
	files map[string]plumbing.Hash // the committed blob, or zero for a new file
}

func (w *workTree) listCommitted(commit plumbing.Hash) error {
	root, err := w.Objects.RootTree(commit)
	if err != nil {
		return err
	}
	return w.Objects.Diff(plumbing.ZeroHash, root, func(f objects.FileDiff) error {
		w.files[f.Path] = f.New
		return w.Objects.Retain(len(f.Path))
	})
}

// listPresent adds the new files under folder, a path in parts.
func (w *workTree) listPresent(folder []string, ignored []gitignore.Pattern) error {
	dir := filepath.Join(w.WorkTree, filepath.Join(folder...))
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrPermission) || len(folder) > 0 && exists(filepath.Join(dir, ".git")) {
		return nil // not the user's, or another repository's
	} else if err != nil {
		return err
	}
	ignored = slices.Concat(ignored, readIgnored(filepath.Join(dir, ".gitignore"), folder))
	matcher := gitignore.NewMatcher(ignored)
	for _, entry := range entries {
		parts := append(slices.Clip(folder), entry.Name())
		switch path := strings.Join(parts, "/"); {
		case entry.Name() == ".git" || matcher.Match(parts, entry.IsDir()):
		case entry.IsDir():
			if err := w.listPresent(parts, ignored); err != nil {
				return err
			}
		case w.files[path].IsZero():
			w.files[path] = plumbing.ZeroHash
		}
	}
	return nil
}

// diff returns one file's patch, or "" if it is unchanged or not text.
func (w *workTree) diff(path string) (string, error) {
	content, differs, err := w.read(path)
	if !differs {
		return "", err
	}
	return w.filePatch(path, path, w.files[path], content)
}

// read returns a file's content, which is nil if it is deleted, and whether that differs from the commit's.
func (w *workTree) read(path string) (content []byte, differs bool, err error) {
	file := filepath.Join(w.WorkTree, filepath.FromSlash(path))
	if info, _ := os.Lstat(file); info == nil {
		return nil, !w.sparse(), nil // in a sparse checkout it is absent rather than deleted
	} else if !info.Mode().IsRegular() || info.Size() >= objects.MaxBlob {
		return nil, false, nil
	}
	content, err = os.ReadFile(file)
	return content, err == nil && plumbing.ComputeHash(plumbing.BlobObject, content) != w.files[path], err
}

func (w *workTree) sparse() bool {
	return exists(filepath.Join(w.private, "info", "sparse-checkout"))
}
