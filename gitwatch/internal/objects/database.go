package objects

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/objfile"
)

// A database finds objects in packs and loose files, and opens nothing before
// the first one is wanted. It stands in for go-git's object storage, which
// overlooks the packs of `git maintenance`, fails on a pack that is still
// being written, and reads an alternate's indexes again for every object.
type database struct {
	unpacker
	loose    cache[plumbing.Hash]
	files    *sharedFiles
	fileList // as this database last saw them
}

// get returns an object's bytes, or ErrTooLarge if there are limit or more.
func (d *database) get(kind plumbing.ObjectType, h plumbing.Hash, limit uint64) ([]byte, error) {
	obj, err := d.find(h, limit)
	if errors.Is(err, plumbing.ErrObjectNotFound) { // not opened yet, or git has repacked since
		if d.fileList, err = d.files.refresh(d.budget); err == nil {
			obj, err = d.find(h, limit)
		}
	}
	switch {
	case err != nil:
		return nil, err
	case obj.kind != kind:
		return nil, plumbing.ErrInvalidType
	}
	return obj.data, d.budget.spendBytes(int64(len(obj.data)))
}

func (d *database) find(h plumbing.Hash, limit uint64) (rawObject, error) {
	for _, p := range d.packs {
		if offset, err := p.index.FindOffset(h); err == nil {
			return d.read(location{p, offset}, limit, deltaChain{})
		}
	}
	return d.loose.get(h, limit, func() (rawObject, error) { return d.findLoose(h, limit) })
}

func (d *database) findLoose(h plumbing.Hash, limit uint64) (rawObject, error) {
	name := h.String()
	for _, dir := range d.dirs {
		if obj, err := readLoose(filepath.Join(dir, name[:2], name[2:]), limit); !errors.Is(err, fs.ErrNotExist) {
			return obj, err
		}
	}
	return rawObject{}, plumbing.ErrObjectNotFound
}

func readLoose(path string, limit uint64) (rawObject, error) {
	file, err := os.Open(path)
	if err != nil {
		return rawObject{}, err
	}
	defer file.Close()
	reader, err := objfile.NewReader(file)
	if err != nil {
		return rawObject{}, err
	}
	defer reader.Close()
	kind, size, err := reader.Header()
	if err != nil {
		return rawObject{}, err
	}
	data, err := readExactly(reader, uint64(size), limit)
	return rawObject{kind, data}, err
}
