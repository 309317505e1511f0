package objects

import (
	"bytes"
	"compress/zlib"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/packfile"
	"github.com/go-git/go-git/v5/storage/memory"
)

func FuzzTreeEntries(f *testing.F) {
	hash := bytes.Repeat([]byte{7}, 20)
	f.Add(bytes.Join([][]byte{[]byte("100644 a.md\x00"), hash, []byte("40000 a\x00"), hash}, nil))
	f.Fuzz(func(t *testing.T, tree []byte) {
		for previous := (entry{}); len(tree) > 0; {
			e, err := firstEntry(tree)
			if err != nil {
				return
			}
			if got := string(e.mode) + " " + string(e.name) + "\x00" + string(e.hash[:]); got != string(tree[:e.size]) {
				t.Errorf("read %q from %q", got, tree)
			}
			if e.compare(previous) != -previous.compare(e) {
				t.Errorf("%q and %q have no order", e.name, previous.name)
			}
			previous, tree = e, tree[e.size:]
		}
	})
}

func FuzzPackedObject(f *testing.F) {
	packed := func(header []byte, content string) []byte {
		out := bytes.NewBuffer(header)
		w := zlib.NewWriter(out)
		_, _ = w.Write([]byte(content)) // to memory
		w.Close()
		return out.Bytes()
	}
	base := packed([]byte{0, byte(plumbing.BlobObject)<<4 | 5}, "hello")
	delta := packed([]byte{byte(plumbing.OFSDeltaObject)<<4 | 6, byte(len(base) - 1)}, "\x05\x03\x90\x02\x01y")
	f.Add(append(base, delta...), uint8(len(base)))
	file, err := os.Create(filepath.Join(f.TempDir(), "pack"))
	if err != nil {
		f.Fatal(err)
	}
	defer file.Close()
	f.Fuzz(func(t *testing.T, data []byte, offset uint8) {
		_, err := file.WriteAt(data, 0)
		if err := errors.Join(err, file.Truncate(int64(len(data)))); err != nil {
			t.Fatal(err)
		}
		const limit = 64
		u := unpacker{budget: newBudget(t.Context(), "")}
		obj, err := u.read(location{&pack{file, offsetMap{}}, int64(offset)}, limit, deltaChain{})
		if err == nil && (len(obj.data) >= limit || obj.kind.IsDelta()) {
			t.Errorf("read a %v of %d bytes", obj.kind, len(obj.data))
		}
	})
}

func FuzzIndexPack(f *testing.F) {
	var pack bytes.Buffer
	store := memory.NewStorage()
	var hashes []plumbing.Hash
	for _, ending := range []string{"one", "two"} { // alike, so that one is stored as a delta
		blob := &plumbing.MemoryObject{}
		blob.SetType(plumbing.BlobObject)
		fmt.Fprint(blob, strings.Repeat("A line of the page.\n", 9), ending)
		h, _ := store.SetEncodedObject(blob) // to memory
		hashes = append(hashes, h)
	}
	if _, err := packfile.NewEncoder(&pack, store, false).Encode(hashes, 10); err != nil {
		f.Fatal(err)
	}
	f.Add(pack.Bytes())
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := os.Create(filepath.Join(t.TempDir(), "pack"))
		if err != nil {
			t.Fatal(err)
		}
		defer file.Close()
		if _, err := file.Write(data); err != nil {
			t.Fatal(err)
		}
		index, err := IndexPack(t.Context(), "", file)
		if err == nil {
			err = index.Encode(io.Discard)
		}
		if err != nil && bytes.Equal(data, pack.Bytes()) {
			t.Errorf("a sound pack is refused: %v", err)
		}
	})
}
