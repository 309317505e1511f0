package objects

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-git/go-git/v5/plumbing"

	"afterword/internal/model"
)

const (
	maxLinks   = 16 // followed in one path
	usualEntry = 25 // bytes of a tree that count as one entry
)

// FS returns the files of a commit; for the zero hash, none. Symbolic links are followed while they
// stay inside it, and submodules are left out. Looping links and shared trees can make a walk
// endless, so it has a budget of its own, and stops the Reader when that is spent.
func (r *Reader) FS(commit plumbing.Hash) (fs.FS, error) {
	root, err := r.RootTree(commit)
	if err != nil {
		return nil, err
	}
	t := &treeFS{objects: r, folders: map[plumbing.Hash][]node{}}
	t.root = node{tree: t, name: ".", mode: fs.ModeDir, hash: root}
	return t, nil
}

type treeFS struct {
	root    node
	visited atomic.Int64 // entries listed or looked up

	mu      sync.Mutex
	objects *Reader
	folders map[plumbing.Hash][]node // sorted by name
}

func (t *treeFS) spend(entries int) error {
	if t.visited.Add(int64(entries)) > maxTreeEntries {
		return t.objects.Refuse("reading its folders visits over %d files; look for symbolic links that loop", maxTreeEntries)
	}
	return t.objects.Err()
}

func (t *treeFS) Open(name string) (fs.File, error) {
	n, err := t.find(name)
	if err != nil {
		return nil, err
	}
	file := &openNode{node: n}
	if n.IsDir() {
		if file.unread, err = t.list(n); err == nil {
			err = t.spend(len(file.unread))
		}
	} else {
		var data []byte
		data, err = t.read(n)
		file.content.Reset(data)
	}
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: err}
	}
	return file, nil
}

// Stat spares fs.Stat the reading of the file.
func (t *treeFS) Stat(name string) (fs.FileInfo, error) { return t.find(name) }

func (t *treeFS) find(name string) (node, error) {
	n, err := t.resolve(name, maxLinks)
	if err != nil {
		return node{}, &fs.PathError{Op: "open", Path: name, Err: err}
	}
	n.name = path.Base(name)
	return n, nil
}

func (t *treeFS) resolve(name string, links int) (node, error) {
	if !fs.ValidPath(name) || len(name) > maxPath || links < 0 {
		return node{}, fs.ErrNotExist
	}
	n := t.root
	if name == "." {
		return n, nil
	}
	parts := strings.Split(name, "/")
	if err := t.spend(len(parts)); err != nil {
		return node{}, err
	}
	for i, part := range parts {
		children, err := t.list(n)
		if err != nil {
			return node{}, err
		}
		at, found := slices.BinarySearchFunc(children, node{name: part}, byName)
		if !found {
			return node{}, fs.ErrNotExist
		}
		if n = children[at]; n.mode == fs.ModeSymlink {
			target, err := t.read(n)
			if err != nil || path.IsAbs(string(target)) {
				return node{}, errors.Join(fs.ErrNotExist, err)
			}
			parts[i] = string(target)
			return t.resolve(path.Join(parts...), links-1)
		}
	}
	return n, nil
}

// list returns a folder's entries. A file has none.
func (t *treeFS) list(folder node) ([]node, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	children, ok := t.folders[folder.hash]
	if ok || !folder.IsDir() {
		return children, nil
	}
	data, err := t.objects.tree(folder.hash)
	if err != nil {
		return nil, err
	}
	for len(data) > 0 {
		e, err := firstEntry(data)
		if err != nil {
			return nil, err
		}
		if err := t.spend(e.size / usualEntry); err != nil { // long names fill the cache sooner
			return nil, err
		}
		data = data[e.size:]
		child := node{tree: t, name: model.Storable(string(e.name)), hash: e.hash}
		switch {
		case e.isSubmodule():
			continue
		case e.isDir():
			child.mode = fs.ModeDir
		case e.isLink():
			child.mode = fs.ModeSymlink
		}
		children = append(children, child)
	}
	slices.SortFunc(children, byName)
	t.folders[folder.hash] = children
	return children, nil
}

func (t *treeFS) read(file node) ([]byte, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.objects.Blob(file.hash)
}

// A node is a file or folder of a tree: both an fs.DirEntry and an fs.FileInfo.
type node struct {
	tree *treeFS
	name string
	mode fs.FileMode // its type alone
	hash plumbing.Hash
}

func byName(a, b node) int { return strings.Compare(a.name, b.name) }

func (n node) Name() string               { return n.name }
func (n node) IsDir() bool                { return n.mode.IsDir() }
func (n node) Type() fs.FileMode          { return n.mode }
func (n node) Mode() fs.FileMode          { return n.mode | 0o444 }
func (n node) ModTime() time.Time         { return time.Time{} }
func (n node) Sys() any                   { return nil }
func (n node) Info() (fs.FileInfo, error) { return n, nil }

// Size is MaxBlob for a file that cannot be read.
func (n node) Size() int64 {
	if n.IsDir() {
		return 0
	}
	data, err := n.tree.read(n)
	if err != nil {
		return MaxBlob
	}
	return int64(len(data))
}

type openNode struct {
	node    node
	content bytes.Reader
	unread  []node
}

func (f *openNode) Stat() (fs.FileInfo, error) { return f.node, nil }
func (f *openNode) Close() error               { return nil }

func (f *openNode) Read(p []byte) (int, error) {
	if f.node.IsDir() {
		return 0, &fs.PathError{Op: "read", Path: f.node.name, Err: errors.New("is a directory")}
	}
	return f.content.Read(p)
}

func (f *openNode) ReadDir(n int) ([]fs.DirEntry, error) {
	switch {
	case !f.node.IsDir():
		return nil, &fs.PathError{Op: "readdir", Path: f.node.name, Err: errors.New("not a directory")}
	case n > 0 && len(f.unread) == 0:
		return nil, io.EOF
	case n <= 0 || n > len(f.unread):
		n = len(f.unread)
	}
	entries := make([]fs.DirEntry, n)
	for i := range entries {
		entries[i] = f.unread[i]
	}
	f.unread = f.unread[n:]
	return entries, nil
}
