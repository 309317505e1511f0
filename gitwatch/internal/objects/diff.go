package objects

import (
	"bytes"
	"cmp"
	"errors"

	"github.com/go-git/go-git/v5/plumbing"

	"afterword/internal/model"
)

var errBadTree = errors.New("malformed tree")

// An entry is one line of a tree. Its slices point into the tree's bytes.
type entry struct {
	mode, name []byte
	hash       plumbing.Hash
	size       int // of the whole entry; 0 past the tree's end
}

// firstEntry reads "mode name\0hash" from the start of a tree.
func firstEntry(tree []byte) (entry, error) {
	if len(tree) == 0 {
		return entry{}, nil
	}
	head, rest, _ := bytes.Cut(tree, []byte{0})
	mode, name, _ := bytes.Cut(head, []byte{' '})
	var hash plumbing.Hash
	if len(name) == 0 || copy(hash[:], rest) < len(hash) {
		return entry{}, errBadTree
	}
	return entry{mode, name, hash, len(head) + 1 + len(hash)}, nil
}

func (e entry) isDir() bool       { return string(e.mode) == "40000" || string(e.mode) == "040000" }
func (e entry) isLink() bool      { return string(e.mode) == "120000" }
func (e entry) isSubmodule() bool { return string(e.mode) == "160000" }

// compare orders entries as git does: as if a folder's name ended in a slash.
// The end of a tree comes last.
func (e entry) compare(other entry) int {
	if e.size == 0 || other.size == 0 {
		return cmp.Compare(other.size, e.size)
	}
	n := min(len(e.name), len(other.name))
	return cmp.Or(bytes.Compare(e.name[:n], other.name[:n]), cmp.Compare(e.byteAt(n), other.byteAt(n)))
}

func (e entry) byteAt(i int) byte {
	switch {
	case i < len(e.name):
		return e.name[i]
	case e.isDir():
		return '/'
	}
	return 0
}

// A FileDiff is a file that differs between two trees.
type FileDiff struct {
	Path     string
	OldPath  string        // set where a rename was detected
	Old, New plumbing.Hash // zero where the file is absent
	Link     bool          // it is now a symbolic link
}

// Origin returns the path that the file had before.
func (f FileDiff) Origin() string { return cmp.Or(f.OldPath, f.Path) }

// Diff calls visit for each file whose content differs between two trees, in git's order.
// It keeps none of them, since a commit may change millions.
func (r *Reader) Diff(before, after plumbing.Hash, visit func(FileDiff) error) error {
	w := treeWalk{objects: r, visit: visit}
	return cmp.Or(w.folder("", before, after), r.spendEntries(w.entries))
}

// A treeWalk steps through two trees side by side, on their raw bytes. Building
// go-git's trees and diffing those takes fifteen times as long.
type treeWalk struct {
	objects *Reader
	visit   func(FileDiff) error
	entries int
	held    int // bytes of the trees that enclose the current one
}

func (w *treeWalk) folder(dir string, beforeHash, afterHash plumbing.Hash) error {
	after, err := w.objects.tree(afterHash)
	if err != nil {
		return err
	}
	before, err := w.objects.tree(beforeHash)
	if err != nil {
		return err
	}
	defer func(outer int) { w.held = outer }(w.held)
	if w.held += len(before) + len(after); w.held > 2*maxObject {
		return w.objects.Refuse("the listings of the folders on one path take over %d MiB", maxObject>>20)
	}
	for len(before) > 0 || len(after) > 0 {
		old, err := firstEntry(before)
		if err != nil {
			return w.objects.unreadable(beforeHash, err)
		}
		if old.size > 0 && bytes.HasPrefix(after, before[:old.size]) {
			before, after = before[old.size:], after[old.size:]
			continue
		}
		now, err := firstEntry(after)
		if err != nil {
			return w.objects.unreadable(afterHash, err)
		}
		if order := old.compare(now); order < 0 {
			now = entry{}
		} else if order > 0 {
			old = entry{}
		}
		before, after = before[old.size:], after[now.size:]
		if err := w.differ(dir, old, now); err != nil {
			return err
		}
	}
	return nil
}

// differ records two entries of one name. Either may be absent.
func (w *treeWalk) differ(dir string, old, now entry) error {
	name := now.name
	if now.size == 0 {
		name = old.name
	}
	if w.entries++; w.entries > maxDiffEntries || len(dir)+len(name) > maxPath {
		return w.objects.Refuse("a commit changes over %d files, or a path of over %d bytes", maxDiffEntries, maxPath)
	}
	path := dir + model.Storable(string(name))
	if old.isDir() || now.isDir() {
		return w.folder(path+"/", old.hash, now.hash)
	}
	if old.blob() != now.blob() {
		return w.visit(FileDiff{Path: path, Old: old.blob(), New: now.blob(), Link: now.isLink()})
	}
	return nil
}

// blob returns a file's hash. A submodule's content is in another repository, so it counts as absent.
func (e entry) blob() plumbing.Hash {
	if e.isSubmodule() {
		return plumbing.ZeroHash
	}
	return e.hash
}
