package objects

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/idxfile"

	"afterword/internal/testing/gittest"
)

// gitPack returns a pack that git made: that of the bare repository which AFTERWORD_TEST_REPO names, or else a small one.
func gitPack(t *testing.T) *os.File {
	dir := os.Getenv("AFTERWORD_TEST_REPO")
	if dir == "" {
		r, text := gittest.New(t), strings.Repeat("A line of the page.\n", 50)
		for i := range 5 {
			text += fmt.Sprintln("Addition", i)
			r.Commit("Add", gittest.Files{"a.md": text})
		}
		r.Git("gc", "--quiet")
		dir = filepath.Join(r.Dir, ".git")
	}
	packs, _ := filepath.Glob(filepath.Join(dir, "objects", "pack", "*.pack"))
	if len(packs) == 0 {
		t.Fatalf("%s has no pack", dir)
	}
	file, err := os.Open(packs[0])
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { file.Close() })
	return file
}

func TestAnIndexIsGitsOwnByteForByte(t *testing.T) {
	file := gitPack(t)
	index, err := IndexPack(t.Context(), "", file)
	if err != nil {
		t.Fatal(err)
	}
	var got bytes.Buffer
	want, err := os.ReadFile(strings.TrimSuffix(file.Name(), ".pack") + ".idx")
	if err := errors.Join(err, index.Encode(&got)); err != nil || !bytes.Equal(got.Bytes(), want) {
		t.Errorf("an index of %d bytes differs from git's of %d: %v", got.Len(), len(want), err)
	}
}

func TestIndexingStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := IndexPack(ctx, "", gitPack(t)); !errors.Is(err, context.Canceled) {
		t.Errorf("error = %v", err)
	}
}

func TestAPackOfTooManyObjectsIsRefusedByItsHeader(t *testing.T) {
	file, err := os.Create(filepath.Join(t.TempDir(), "pack"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	fmt.Fprint(file, "PACK\x00\x00\x00\x02\x7f\x00\x00\x00")
	if _, err := IndexPack(t.Context(), "", file); !errors.Is(err, ErrOverBudget) {
		t.Errorf("error = %v", err)
	}
}

func TestTotalsOverAllReadsAreLimited(t *testing.T) {
	repo := gittest.New(t)
	commit := plumbing.NewHash(repo.Commit("Start", gittest.Files{"a.md": "text"}))
	for want, spend := range map[string]func(*Reader){
		"unpacks over":       func(r *Reader) { r.unpacked.Store(maxUnpacked) },
		"files between them": func(r *Reader) { r.entries.Store(maxTotalEntries) },
	} {
		r := Open(t.Context(), filepath.Join(repo.Dir, ".git"))
		spend(r)
		tree, err := r.RootTree(commit)
		if err == nil {
			err = r.Diff(plumbing.ZeroHash, tree, func(FileDiff) error { return nil })
		}
		if r.Close(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error = %v, want one with %q", err, want)
		}
	}
}

func TestObjectsAreFoundByIndexesOfShortAndLongOffsets(t *testing.T) {
	want := map[plumbing.Hash]int64{{1}: 12, {1, 2}: 1 << 30, {1, 3}: 1 << 31, {255}: 1 << 40}
	var w idxfile.Writer
	for h, offset := range want {
		w.Add(h, uint64(offset), 0)
	}
	if err := w.OnFooter(plumbing.ZeroHash); err != nil {
		t.Fatal(err)
	}
	decoded, err := w.Index()
	if err != nil {
		t.Fatal(err)
	}
	want[plumbing.Hash{1, 1}], want[plumbing.Hash{2}] = 0, 0 // absent from a bucket, and with no bucket
	for h, offset := range want {
		if got, err := (decodedIndex{decoded}).FindOffset(h); got != offset || errors.Is(err, plumbing.ErrObjectNotFound) != (offset == 0) {
			t.Errorf("%s is at %d, %v; want %d", h, got, err, offset)
		}
	}
}
