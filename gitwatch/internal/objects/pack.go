package objects

import (
	"bufio"
	"compress/zlib"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"os"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/packfile"
	gitbinary "github.com/go-git/go-git/v5/utils/binary"
)

const maxDeltaChain = 4095 // git's own limit

var errBadPack = errors.New("malformed pack")

// A rawObject is an object's kind and bytes. The bytes are shared, and never changed.
type rawObject struct {
	kind plumbing.ObjectType
	data []byte
}

// A pack is a file of objects, and its index.
type pack struct {
	file  *os.File
	index packIndex
}

// A packIndex says where in a pack each object starts.
type packIndex interface {
	FindOffset(plumbing.Hash) (int64, error)
}

// A location is where an object starts.
type location struct {
	pack   *pack
	offset int64
}

// An unpacker reads objects from packs. go-git's own reader hashes every object
// again in order to cache it, and takes over twice as long; this one caches by location.
type unpacker struct {
	budget   *budget
	input    bufio.Reader
	inflater io.ReadCloser
	packed   cache[location]
}

// A deltaChain is the deltas that are held in memory while their base is read.
type deltaChain struct {
	length int
	bytes  uint64
}

// read returns an object, or ErrTooLarge if it has limit bytes or more.
func (u *unpacker) read(at location, limit uint64, chain deltaChain) (rawObject, error) {
	return u.packed.get(at, limit, func() (rawObject, error) { return u.unpack(at, limit, chain) })
}

func (u *unpacker) unpack(at location, limit uint64, chain deltaChain) (rawObject, error) {
	u.input.Reset(io.NewSectionReader(at.pack.file, at.offset, math.MaxInt64-at.offset))
	header, err := binary.ReadUvarint(&u.input) // the size, with three bits for the kind after its lowest four
	if err != nil {
		return rawObject{}, err
	}
	kind, size := plumbing.ObjectType(header>>4&7), header>>7<<4|header&15
	if !kind.IsDelta() {
		data, err := u.inflate(size, limit)
		return rawObject{kind, data}, err
	}
	baseAt, err := u.baseOf(at, kind)
	if err != nil {
		return rawObject{}, err
	} else if baseAt.offset <= 0 || chain.length > maxDeltaChain {
		return rawObject{}, errBadPack
	}
	delta, err := u.inflate(size, maxObject-chain.bytes)
	if err != nil {
		return rawObject{}, err
	}
	_, n := binary.Uvarint(delta) // a delta starts with the sizes of its base and of its result
	if size, _ = binary.Uvarint(delta[max(n, 0):]); size >= limit {
		return rawObject{}, ErrTooLarge
	}
	base, err := u.read(baseAt, maxObject, deltaChain{chain.length + 1, chain.bytes + uint64(len(delta))})
	if err != nil {
		return rawObject{}, err
	}
	if err := u.budget.spendBytes(int64(size)); err != nil {
		return rawObject{}, err
	}
	data, err := packfile.PatchDelta(base.data, delta)
	return rawObject{base.kind, data}, err
}

// baseOf reads which object the delta at the input applies to.
func (u *unpacker) baseOf(at location, kind plumbing.ObjectType) (location, error) {
	if kind == plumbing.OFSDeltaObject {
		distance, err := gitbinary.ReadVariableWidthInt(&u.input)
		return location{at.pack, at.offset - distance}, err
	}
	var base plumbing.Hash
	if _, err := io.ReadFull(&u.input, base[:]); err != nil {
		return location{}, err
	}
	offset, err := at.pack.index.FindOffset(base)
	return location{at.pack, offset}, err
}

func (u *unpacker) inflate(size, limit uint64) (data []byte, err error) {
	if u.inflater == nil {
		u.inflater, err = zlib.NewReader(&u.input)
	} else {
		err = u.inflater.(zlib.Resetter).Reset(&u.input, nil)
	}
	if err != nil {
		return nil, err
	}
	return readExactly(u.inflater, size, limit)
}

// readExactly reads to the end of a compressed stream, since its checksum is there.
func readExactly(r io.Reader, size, limit uint64) ([]byte, error) {
	if size >= limit {
		return nil, ErrTooLarge
	}
	data := make([]byte, size+1)
	for n := 0; n < len(data); {
		more, err := r.Read(data[n:])
		if n += more; errors.Is(err, io.EOF) && uint64(n) == size {
			return data[:n], nil
		} else if err != nil {
			return nil, err
		}
	}
	return nil, errors.New("longer than its header says")
}
