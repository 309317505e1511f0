// Package objects reads a git repository's commits, trees and blobs, compares
// trees, and indexes fetched packs. Its time and memory are bounded, whatever
// the repository holds.
package objects

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/object"
)

var (
	// ErrTooLarge is returned for a file of MaxBlob bytes or more.
	ErrTooLarge = fmt.Errorf("the file is %d MiB or larger", MaxBlob>>20)
	// ErrLeftOut is returned for a file that a partial clone lacks. It wraps
	// ErrTooLarge, since clones that are known to lack smaller files are refused.
	ErrLeftOut = fmt.Errorf("%w, or was left out of a partial clone", ErrTooLarge)
)

// Git knows the empty tree without storing it.
var emptyTree = plumbing.ComputeHash(plumbing.TreeObject, nil)

// A Reader reads one repository's objects. It is for one goroutine; [Reader.Each] gives it more.
type Reader struct {
	*budget
	db database
}

// Open returns a Reader of the repository in gitDir. As with a database transaction,
// ctx covers its whole life: once ctx is done, or a limit is passed, every read fails.
func Open(ctx context.Context, gitDir string) *Reader {
	return newReader(newBudget(ctx, gitDir), &sharedFiles{})
}

func newReader(b *budget, files *sharedFiles) *Reader {
	return &Reader{budget: b, db: database{unpacker: unpacker{budget: b}, files: files}}
}

// Close releases the repository's files.
func (r *Reader) Close() error {
	r.cancel(errors.New("the repository is closed"))
	return r.db.files.close()
}

// GitDir returns the folder that holds the repository.
func (r *Reader) GitDir() string { return r.gitDir }

// EncodedCommit returns a commit in the form that go-git's storage does.
func (r *Reader) EncodedCommit(h plumbing.Hash) (plumbing.EncodedObject, error) {
	data, err := r.db.get(plumbing.CommitObject, h, maxCommit)
	if err != nil {
		return nil, r.unreadable(h, err)
	}
	return &encodedCommit{hash: h, data: data}, nil
}

// Commit returns a commit, without its signature.
func (r *Reader) Commit(h plumbing.Hash) (*object.Commit, error) {
	encoded, err := r.EncodedCommit(h)
	if err != nil {
		return nil, err
	}
	var c object.Commit
	if err := c.Decode(encoded); err != nil {
		return nil, r.unreadable(h, err)
	}
	return &object.Commit{ // the signature and the source are most of its size
		Hash: h, Author: c.Author, Committer: c.Committer, Message: c.Message, TreeHash: c.TreeHash, ParentHashes: c.ParentHashes,
	}, nil
}

// An encodedCommit hands bytes to go-git's decoder, which would otherwise copy and hash them.
type encodedCommit struct {
	plumbing.MemoryObject
	hash plumbing.Hash
	data []byte
}

func (e *encodedCommit) Type() plumbing.ObjectType { return plumbing.CommitObject }
func (e *encodedCommit) Hash() plumbing.Hash       { return e.hash }
func (e *encodedCommit) Reader() (io.ReadCloser, error) {
	return io.NopCloser(bytes.NewReader(e.data)), nil
}

// FirstParents yields tip, its first parent and so on, ending at the first error.
func (r *Reader) FirstParents(tip plumbing.Hash) iter.Seq2[*object.Commit, error] {
	return func(yield func(*object.Commit, error) bool) {
		for h := tip; !h.IsZero(); {
			c, err := r.Commit(h)
			if !yield(c, err) || err != nil {
				return
			}
			h = FirstParent(c)
		}
	}
}

// FirstParent returns a commit's first parent, or the zero hash if it has none.
func FirstParent(c *object.Commit) plumbing.Hash {
	if len(c.ParentHashes) == 0 {
		return plumbing.ZeroHash
	}
	return c.ParentHashes[0]
}

// RootTree returns a commit's tree. The zero hash has the zero tree, which is empty.
func (r *Reader) RootTree(commit plumbing.Hash) (plumbing.Hash, error) {
	if commit.IsZero() {
		return commit, nil
	}
	c, err := r.Commit(commit)
	if err != nil {
		return plumbing.ZeroHash, err
	}
	return c.TreeHash, nil
}

// tree returns a tree's raw entries.
func (r *Reader) tree(h plumbing.Hash) ([]byte, error) {
	if h.IsZero() || h == emptyTree {
		return nil, nil
	}
	data, err := r.db.get(plumbing.TreeObject, h, maxObject)
	if err != nil {
		return nil, r.unreadable(h, err)
	}
	return data, nil
}

// Blob returns a file's content, nil for the zero hash, or ErrTooLarge. The caller must not change the bytes.
func (r *Reader) Blob(h plumbing.Hash) ([]byte, error) {
	if h.IsZero() {
		return nil, nil
	}
	data, err := r.db.get(plumbing.BlobObject, h, MaxBlob)
	switch {
	case errors.Is(err, ErrTooLarge):
		return nil, err
	case errors.Is(err, plumbing.ErrObjectNotFound) && r.db.partial:
		return nil, ErrLeftOut
	case err != nil:
		return nil, r.unreadable(h, err)
	}
	return data, nil
}

// unreadable returns the error for an object that the history needs.
func (r *Reader) unreadable(h plumbing.Hash, err error) error {
	if errors.Is(err, ErrTooLarge) {
		return r.Refuse("object %s is a commit of over %d MiB, or a folder's listing of over %d MiB", h, maxCommit>>20, maxObject>>20)
	}
	return cmp.Or(r.Err(),
		fmt.Errorf("repository %s is damaged or incomplete; check it with `git fsck`, or clone it again: object %s: %w", r.gitDir, h, err))
}
