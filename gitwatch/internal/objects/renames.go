package objects

import (
	"bytes"
	"cmp"
	"errors"
	"slices"

	"github.com/cespare/xxhash/v2"
	"github.com/go-git/go-git/v5/plumbing"

	"afterword/gitwatch/internal/lists"
)

const (
	minSimilarity = 0.5 // the share of a file's bytes that a rename keeps, as in git
	// With more deletions or additions in a commit, or more lines in the deletions, only identical files are paired.
	renameLimit     = 10_000
	renameLineLimit = 2_000_000
	// A line or a blob that more files share says nothing about which became which.
	maxSharers = 64
)

var emptyBlob = plumbing.ComputeHash(plumbing.BlobObject, nil)

// A rename is a deleted and an added file that may be the same one, by index.
type rename struct {
	from, to   int
	similarity float64
	commonPath int // bytes that the two paths share at their ends, which breaks ties
}

func newRename(files []FileDiff, from, to int, similarity float64) rename {
	prefix, suffix := lists.CommonEnds([]byte(files[from].Path), []byte(files[to].Path))
	return rename{from, to, similarity, prefix + suffix}
}

// DetectRenames joins each deleted file to the added one that it became. It reuses files.
func (r *Reader) DetectRenames(files []FileDiff) ([]FileDiff, error) {
	files = DetectExactRenames(files)
	deleted, added := unpaired(files)
	if len(deleted) == 0 || len(added) == 0 || max(len(deleted), len(added)) > renameLimit {
		return files, nil
	}
	holders, sizes, total := map[uint64][]int{}, map[int]int{}, 0
	for _, from := range deleted {
		lines, size, err := r.distinctLines(files[from].Old)
		if err != nil {
			return nil, err
		}
		if total += len(lines); total > renameLineLimit {
			return files, nil
		}
		sizes[from] = size
		for line := range lines {
			holders[line] = append(holders[line], from)
		}
	}
	var renames []rename
	for _, to := range added {
		lines, size, err := r.distinctLines(files[to].New)
		if err != nil {
			return nil, err
		}
		for from, shared := range sharedBytes(lines, holders) {
			if similarity := float64(shared) / float64(max(size, sizes[from])); similarity >= minSimilarity {
				renames = append(renames, newRename(files, from, to, similarity))
			}
		}
	}
	return join(files, renames), nil
}

func sharedBytes(lines map[uint64]int, holders map[uint64][]int) map[int]int {
	shared := map[int]int{}
	for line, length := range lines {
		if files := holders[line]; len(files) <= maxSharers {
			for _, file := range files {
				shared[file] += length
			}
		}
	}
	return shared
}

// distinctLines returns the length of each line of a blob by its hash, and their total.
func (r *Reader) distinctLines(h plumbing.Hash) (lines map[uint64]int, size int, err error) {
	content, err := r.Blob(h)
	if err != nil && !errors.Is(err, ErrTooLarge) {
		return nil, 0, err
	}
	lines = map[uint64]int{}
	for line := range bytes.Lines(content) {
		line = bytes.TrimSpace(line)
		if key := xxhash.Sum64(line); len(line) > 0 && lines[key] == 0 {
			lines[key] = len(line)
			size += len(line)
		}
	}
	return lines, size, nil
}

// DetectExactRenames joins the files that moved unchanged. It reuses files.
func DetectExactRenames(files []FileDiff) []FileDiff {
	deleted, added := unpaired(files)
	sources := map[plumbing.Hash][]int{}
	for _, from := range deleted {
		if h := files[from].Old; h != emptyBlob && len(sources[h]) < maxSharers {
			sources[h] = append(sources[h], from)
		}
	}
	var renames []rename
	for _, to := range added {
		for _, from := range sources[files[to].New] {
			renames = append(renames, newRename(files, from, to, 1))
		}
	}
	return join(files, renames)
}

func unpaired(files []FileDiff) (deleted, added []int) {
	for i, f := range files {
		if f.New.IsZero() {
			deleted = append(deleted, i)
		} else if f.Old.IsZero() {
			added = append(added, i)
		}
	}
	return deleted, added
}

// join makes the likeliest renames first, and drops the deletions that they explain.
func join(files []FileDiff, renames []rename) []FileDiff {
	slices.SortFunc(renames, func(a, b rename) int {
		if a.similarity != b.similarity {
			return cmp.Compare(b.similarity, a.similarity)
		}
		return cmp.Or(b.commonPath-a.commonPath, a.to-b.to, a.from-b.from)
	})
	for _, m := range renames {
		if from, to := &files[m.from], &files[m.to]; !from.Old.IsZero() && to.Old.IsZero() {
			to.OldPath, to.Old, from.Old = from.Path, from.Old, plumbing.ZeroHash
		}
	}
	return slices.DeleteFunc(files, func(f FileDiff) bool { return f.Old.IsZero() && f.New.IsZero() })
}
