package gitwatch

import (
	"bytes"
	"strconv"

	"github.com/cespare/xxhash/v2"

	"afterword/internal/model"
)

// A digest is the sum of the hashes of a change's added lines, less those of its
// removed ones. So it survives a rebase, a revert has its negative, and a squash
// has the sum of its parts.
type digest uint64

func sumLines(content []byte) (sum digest) {
	for line := range bytes.Lines(content) {
		if line = bytes.TrimSpace(line); len(line) > 0 {
			sum += digest(xxhash.Sum64(line))
		}
	}
	return sum
}

func (d digest) String() string { return strconv.FormatUint(uint64(d), 16) }

func digestOf(c *model.Change) digest {
	d, _ := strconv.ParseUint(c.Digest, 16, 64) // written by String
	return digest(d)
}
