package objects

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
)

// Limits of a single object or commit. Git shares equal trees and stores files as
// deltas, so a repository's size on disk says nothing of the work that it asks for.
const (
	// MaxBlob is the size from which a file is not read.
	MaxBlob = 4 << 20

	maxCommit      = 16 << 20  // bytes in a commit
	maxObject      = 64 << 20  // bytes in a tree, in a delta's base, and in all the deltas of a chain
	maxIndexes     = 256 << 20 // bytes in all the pack indexes, which is about 9,000,000 objects
	maxPath        = 4096      // bytes in a path, as on Linux
	maxDiffEntries = 2_000_000 // files and folders that one commit changes
	maxTreeEntries = 2_000_000 // files and folders that one file system lists or looks up
)

// Limits of all that is done between Open and Close.
const (
	maxUnpacked     = 32 << 30   // bytes of objects read
	maxTotalEntries = 20_000_000 // files and folders changed, over all commits
	maxRetained     = 400 << 20  // bytes of history held in memory
)

// ErrOverBudget is wrapped by the error for a repository that is past one of the limits.
var ErrOverBudget = errors.New("it is too large to follow")

// A budget is the time and work left to a Reader and its workers. Passing a limit
// cancels the context, so every later read fails, even if a caller drops the first error.
type budget struct {
	ctx    context.Context
	cancel context.CancelCauseFunc
	gitDir string

	unpacked, entries, retained atomic.Int64
}

func newBudget(ctx context.Context, gitDir string) *budget {
	ctx, cancel := context.WithCancelCause(ctx)
	return &budget{ctx: ctx, cancel: cancel, gitDir: gitDir}
}

// Err returns why reading has stopped, or nil if it has not.
func (b *budget) Err() error {
	if b.ctx.Err() == nil {
		return nil
	}
	return context.Cause(b.ctx)
}

// Refuse stops all reading because of the limit that it describes, and returns the error.
func (b *budget) Refuse(format string, args ...any) error {
	b.cancel(fmt.Errorf("repository %s: %w: %s", b.gitDir, ErrOverBudget, fmt.Sprintf(format, args...)))
	return b.Err()
}

// Retain accounts for bytes that the caller keeps in memory until it has read the whole history.
func (b *budget) Retain(bytes int) error {
	if b.retained.Add(int64(bytes)) > maxRetained {
		return b.Refuse("its commits and their changes to documents take over %d MiB", maxRetained>>20)
	}
	return b.Err()
}

func (b *budget) spendBytes(n int64) error {
	if b.unpacked.Add(n) > maxUnpacked {
		return b.Refuse("reading it unpacks over %d GiB", maxUnpacked>>30)
	}
	return b.Err()
}

func (b *budget) spendEntries(n int) error {
	if b.entries.Add(int64(n)) > maxTotalEntries {
		return b.Refuse("its commits change over %d files between them", maxTotalEntries)
	}
	return b.Err()
}
