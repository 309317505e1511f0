package objects

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sort"
	"strings"
	"sync"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/idxfile"

	"afterword/internal/userpath"
)

// A fileList is where a repository keeps its objects. Its slices only ever grow, so a copy stays valid.
type fileList struct {
	dirs    []string // the repository's objects folder, then its alternates
	packs   []*pack
	partial bool // some pack leaves out large files
}

// sharedFiles opens each pack once for a Reader and all its workers, since the indexes are held in memory.
type sharedFiles struct {
	mu        sync.Mutex
	list      fileList
	indexSize int64 // of all the packs
}

// refresh lists the object folders, and opens the packs that are new.
func (s *sharedFiles) refresh(b *budget) (fileList, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.list.dirs = Folders(b.gitDir)
	for _, dir := range s.list.dirs {
		entries, err := os.ReadDir(filepath.Join(dir, "pack"))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return s.list, err
		}
		for _, entry := range entries {
			s.list.partial = s.list.partial || strings.HasSuffix(entry.Name(), ".promisor")
			name, ok := strings.CutSuffix(filepath.Join(dir, "pack", entry.Name()), ".idx")
			if !ok || slices.ContainsFunc(s.list.packs, func(p *pack) bool { return p.file.Name() == name+".pack" }) {
				continue
			}
			if err := s.addPack(b, name); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return s.list, err
			}
		}
	}
	return s.list, nil
}

// addPack opens name.idx and name.pack.
func (s *sharedFiles) addPack(b *budget, name string) error {
	indexFile, err := os.Open(name + ".idx")
	if err != nil {
		return err
	}
	defer indexFile.Close()
	info, err := indexFile.Stat()
	if err != nil {
		return err
	}
	if s.indexSize+info.Size() > maxIndexes {
		return b.Refuse("its pack indexes take over %d MiB", maxIndexes>>20)
	}
	index := idxfile.NewMemoryIndex()
	if err := idxfile.NewDecoder(indexFile).Decode(index); err != nil {
		return err
	}
	file, err := os.Open(name + ".pack")
	if err != nil {
		return err
	}
	s.list.packs, s.indexSize = append(s.list.packs, &pack{file, decodedIndex{index}}), s.indexSize+info.Size()
	return nil
}

func (s *sharedFiles) close() (err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, p := range s.list.packs {
		err = errors.Join(err, p.file.Close())
	}
	s.list.packs = nil
	return err
}

// A decodedIndex searches go-git's tables itself. Its own FindOffset takes a
// lock and keeps every answer in a map, which grows larger than the index.
type decodedIndex struct{ *idxfile.MemoryIndex }

func (x decodedIndex) FindOffset(h plumbing.Hash) (int64, error) {
	bucket := x.FanoutMapping[h[0]]
	if bucket < 0 {
		return 0, plumbing.ErrObjectNotFound
	}
	names := x.Names[bucket]
	i, found := sort.Find(len(names)/len(h), func(i int) int { return bytes.Compare(h[:], names[i*len(h):][:len(h)]) })
	if !found {
		return 0, plumbing.ErrObjectNotFound
	}
	if offset := int32(binary.BigEndian.Uint32(x.Offset32[bucket][4*i:])); offset >= 0 {
		return int64(offset), nil
	}
	return x.MemoryIndex.FindOffset(h) // the top bit marks an offset past 2 GiB, which is in another table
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
