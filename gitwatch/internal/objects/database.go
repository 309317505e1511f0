package objects

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/idxfile"
	"github.com/go-git/go-git/v5/plumbing/format/objfile"

	"afterword/internal/userpath"
)

// A database finds objects in packs and loose files, and opens nothing before
// the first one is wanted. It stands in for go-git's object storage, which
// overlooks the packs of `git maintenance`, fails on a pack that is still
// being written, and reads an alternate's indexes again for every object.
type database struct {
	unpacker
	loose     cache[plumbing.Hash]
	dirs      []string // the repository's objects folder, then its alternates
	packs     []*pack
	indexSize int64 // of all the packs
	partial   bool  // some pack leaves out large files
}

// get returns an object's bytes, or ErrTooLarge if there are limit or more.
func (d *database) get(kind plumbing.ObjectType, h plumbing.Hash, limit uint64) ([]byte, error) {
	obj, err := d.find(h, limit)
	if errors.Is(err, plumbing.ErrObjectNotFound) { // not opened yet, or git has repacked since
		if err = d.open(); err == nil {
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

// open lists the object folders, and opens the packs that are new.
func (d *database) open() error {
	d.dirs = Folders(d.budget.gitDir)
	for _, dir := range d.dirs {
		entries, err := os.ReadDir(filepath.Join(dir, "pack"))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		for _, entry := range entries {
			d.partial = d.partial || strings.HasSuffix(entry.Name(), ".promisor")
			name, ok := strings.CutSuffix(filepath.Join(dir, "pack", entry.Name()), ".idx")
			if !ok || slices.ContainsFunc(d.packs, func(p *pack) bool { return p.file.Name() == name+".pack" }) {
				continue
			}
			if err := d.addPack(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
		}
	}
	return nil
}

// addPack opens name.idx and name.pack.
func (d *database) addPack(name string) error {
	indexFile, err := os.Open(name + ".idx")
	if err != nil {
		return err
	}
	defer indexFile.Close()
	info, err := indexFile.Stat()
	if err != nil {
		return err
	}
	if d.indexSize+info.Size() > maxIndexes {
		return d.budget.Refuse("its pack indexes take over %d MiB", maxIndexes>>20)
	}
	index := idxfile.NewMemoryIndex()
	if err := idxfile.NewDecoder(indexFile).Decode(index); err != nil {
		return err
	}
	file, err := os.Open(name + ".pack")
	if err != nil {
		return err
	}
	d.packs, d.indexSize = append(d.packs, &pack{file, index}), d.indexSize+info.Size()
	return nil
}

// Folders returns a repository's folder of objects, and those that it borrows from.
func Folders(gitDir string) []string { return withAlternates(nil, filepath.Join(gitDir, "objects")) }

// withAlternates appends dir, and the object folders that it borrows from.
func withAlternates(dirs []string, dir string) []string {
	if slices.Contains(dirs, dir) {
		return dirs
	}
	dirs = append(dirs, dir)
	list, _ := os.ReadFile(filepath.Join(dir, "info", "alternates")) // usually absent
	for line := range strings.Lines(string(list)) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			dirs = withAlternates(dirs, userpath.Resolve(dir, line))
		}
	}
	return dirs
}

func (d *database) close() (err error) {
	for _, p := range d.packs {
		err = errors.Join(err, p.file.Close())
	}
	d.packs = nil
	return err
}
