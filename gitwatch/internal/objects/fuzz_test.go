package objects

import (
	"bytes"
	"compress/zlib"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/go-git/go-git/v5/plumbing"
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
