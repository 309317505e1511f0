package mirror

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/storage/filesystem"

	"afterword/gitwatch/internal/objects"
)

const (
	// published is a mirror's only branch, whatever the remote calls it.
	published = plumbing.ReferenceName("refs/heads/published")
	// Every fetch adds a pack. With this many, or with maxPackBytes in all, a mirror is fetched afresh as one pack.
	maxPacks     = 100
	maxPackBytes = 4 << 30 // also the most that one fetch may download
)

// A storage is go-git's storage of references, with its handling of objects, which has no limits, replaced.
type storage struct {
	*filesystem.Storage
	objects *objects.Reader
	ctx     context.Context // go-git's interface passes none
	dir     string
}

// openStorage starts the mirror afresh if it is new, was cut short by a crash, or has grown too large.
func openStorage(ctx context.Context, dir string) (*storage, error) {
	s := &storage{Storage: filesystem.NewStorage(osfs.New(dir), cache.NewObjectLRU(0)), ctx: ctx, dir: dir}
	packs, size, err := s.sweep()
	if _, noTip := s.Reference(published); err == nil && (noTip != nil || packs == 0 || packs >= maxPacks || size > maxPackBytes) {
		err = s.reset()
	}
	if err != nil {
		return nil, err
	}
	s.objects = objects.Open(ctx, dir)
	return s, nil
}

func (s *storage) packDir() string { return filepath.Join(s.dir, "objects", "pack") }

// sweep removes what a killed fetch left beside the packs, and returns their number and size.
func (s *storage) sweep() (count int, size int64, err error) {
	packs, err := s.ObjectPacks()
	if err != nil {
		return 0, 0, err
	}
	entries, err := os.ReadDir(s.packDir())
	if errors.Is(err, fs.ErrNotExist) {
		return 0, 0, nil
	}
	for _, entry := range entries {
		if !slices.ContainsFunc(packs, func(pack plumbing.Hash) bool { return strings.Contains(entry.Name(), pack.String()) }) {
			err = errors.Join(err, os.Remove(filepath.Join(s.packDir(), entry.Name())))
		} else if info, err := entry.Info(); err == nil {
			size += info.Size()
		}
	}
	return len(packs), size, err
}

func (s *storage) reset() error {
	for _, path := range []string{filepath.Join(s.dir, published.String()), s.packDir()} {
		if err := os.RemoveAll(path); err != nil {
			return err
		}
	}
	return errors.Join(s.Init(), s.SetReference(plumbing.NewSymbolicReference(plumbing.HEAD, published)))
}

// EncodedObject serves a fetch, which asks only about commits.
func (s *storage) EncodedObject(_ plumbing.ObjectType, h plumbing.Hash) (plumbing.EncodedObject, error) {
	commit, err := s.objects.EncodedCommit(h)
	if errors.Is(err, plumbing.ErrObjectNotFound) { // go-git compares with ==
		return nil, plumbing.ErrObjectNotFound
	}
	return commit, err
}

// PackfileWriter receives a fetched pack.
func (s *storage) PackfileWriter() (io.WriteCloser, error) {
	file, err := os.CreateTemp(s.packDir(), "tmp_pack_")
	return &packWriter{storage: s, file: file, room: maxPackBytes}, err
}

// A packWriter downloads a pack into a temporary file. Closing it indexes the pack and puts it in place.
type packWriter struct {
	storage *storage
	file    *os.File
	room    int64
}

var errPackTooLarge = fmt.Errorf("the branch's history is over %d GiB; follow a checkout of it instead", maxPackBytes>>30)

func (w *packWriter) Write(p []byte) (int, error) {
	if w.room -= int64(len(p)); w.room < 0 {
		return 0, errPackTooLarge
	}
	return w.file.Write(p)
}

func (w *packWriter) Close() error {
	defer os.Remove(w.file.Name())
	if w.room < 0 {
		return errors.Join(errPackTooLarge, w.file.Close())
	}
	index, err := objects.IndexPack(w.storage.ctx, w.storage.dir, w.file)
	if err := cmp.Or(err, w.file.Close()); err != nil {
		return err
	}
	name := filepath.Join(w.storage.packDir(), "pack-"+index.Checksum.String())
	if index.Partial { // git's mark for a pack that leaves objects out
		if err := os.WriteFile(name+".promisor", nil, 0o600); err != nil {
			return err
		}
	}
	if err := writeIndex(name+".idx", index); err != nil {
		return err
	}
	return os.Rename(w.file.Name(), name+".pack") // last, so that a pack always has its whole index
}

func writeIndex(name string, index *objects.Index) error {
	file, err := os.CreateTemp(filepath.Dir(name), "tmp_idx_")
	if err != nil {
		return err
	}
	if err := errors.Join(index.Encode(file), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), name)
}
