package objects

import (
	"context"
	"errors"
	"io"
	"os"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/idxfile"
	"github.com/go-git/go-git/v5/plumbing/format/packfile"
)

const maxPackObjects = 3_000_000 // indexing takes about 150 bytes for each

// An Index lists the objects of a pack.
type Index struct {
	Checksum plumbing.Hash // the pack's own, which names its files
	Partial  bool          // some objects were too large to rebuild from their deltas, and are left out

	writer idxfile.Writer
}

// Encode writes the index as a .idx file.
func (x *Index) Encode(w io.Writer) error {
	index, err := x.writer.Index()
	if err == nil {
		_, err = idxfile.NewEncoder(w).Encode(index)
	}
	return err
}

// IndexPack indexes a pack that was fetched into the repository in gitDir, as `git index-pack`
// does. go-git's own indexer cannot be cancelled, and holds objects of any size in memory.
func IndexPack(ctx context.Context, gitDir string, file *os.File) (*Index, error) {
	x := indexer{unpacker: unpacker{budget: newBudget(ctx, gitDir)}, offsets: offsetMap{}}
	defer x.budget.cancel(nil)
	deltas, err := x.scan(file)
	if err != nil {
		return nil, err
	}
	for len(deltas) > 0 {
		before := len(deltas)
		if deltas, err = x.resolve(&pack{file, x.offsets}, deltas); err != nil {
			return nil, err
		}
		if len(deltas) == before {
			if !x.Partial { // otherwise their bases were left out
				return nil, errBadPack
			}
			break
		}
	}
	return &x.Index, x.writer.OnFooter(x.Checksum)
}

type indexer struct {
	Index
	unpacker
	offsets offsetMap
}

// An offsetMap is the index of a pack while it is being built.
type offsetMap map[plumbing.Hash]int64

func (m offsetMap) FindOffset(h plumbing.Hash) (int64, error) {
	offset, ok := m[h]
	if !ok {
		return 0, plumbing.ErrObjectNotFound
	}
	return offset, nil
}

// A packEntry is an object as it lies in a pack.
type packEntry struct {
	offset int64
	crc    uint32
}

func (x *indexer) add(h plumbing.Hash, e packEntry) {
	x.offsets[h] = e.offset
	x.writer.Add(h, uint64(e.offset), e.crc)
}

// scan hashes the whole objects as they stream by, and returns the deltas.
func (x *indexer) scan(file *os.File) (deltas []packEntry, err error) {
	if _, err := file.Seek(0, io.SeekStart); err != nil {
		return nil, err
	}
	scanner := packfile.NewScanner(file)
	_, count, err := scanner.Header()
	if err != nil {
		return nil, err
	} else if count > maxPackObjects {
		return nil, x.budget.Refuse("the branch has over %d objects", maxPackObjects)
	}
	for range count {
		header, err := scanner.NextObjectHeader()
		if err != nil {
			return nil, err
		}
		hasher := plumbing.NewHasher(header.Type, header.Length)
		_, crc, err := scanner.NextObject(meteredWriter{hasher, x.budget})
		if err != nil {
			return nil, err
		}
		if entry := (packEntry{header.Offset, crc}); header.Type.IsDelta() {
			deltas = append(deltas, entry)
		} else {
			x.add(hasher.Sum(), entry)
		}
	}
	x.Checksum, err = scanner.Checksum()
	return deltas, err
}

// resolve rebuilds and hashes deltas, and returns those whose base is not yet known.
func (x *indexer) resolve(p *pack, deltas []packEntry) (unresolved []packEntry, err error) {
	for _, entry := range deltas {
		obj, err := x.read(location{p, entry.offset}, maxObject, deltaChain{})
		switch {
		case x.budget.Err() != nil:
			return nil, x.budget.Err()
		case errors.Is(err, ErrTooLarge):
			x.Partial = true
		case errors.Is(err, plumbing.ErrObjectNotFound):
			unresolved = append(unresolved, entry)
		case err != nil:
			return nil, err
		default:
			x.add(plumbing.ComputeHash(obj.kind, obj.data), entry)
		}
	}
	return unresolved, nil
}

// A meteredWriter charges what it writes to a budget.
type meteredWriter struct {
	io.Writer
	budget *budget
}

func (w meteredWriter) Write(p []byte) (int, error) {
	if err := w.budget.spendBytes(int64(len(p))); err != nil {
		return 0, err
	}
	return w.Writer.Write(p)
}
