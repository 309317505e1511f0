package traffic

import (
	"context"
	"errors"
	"io"
	"os"
	"slices"

	"github.com/cespare/xxhash/v2"

	"afterword/internal/model"
	"afterword/internal/traffic/export"
	"afterword/internal/traffic/tally"
)

// A Checkpoint records a read of one file, so that if the file only gains later days, just those need be parsed.
type Checkpoint struct {
	End     export.Bookmark `json:"end"`
	Content uint64          `json:"content,string"` // a hash of the settings, and of the bytes before End
	Counts  uint64          `json:"counts,string"`  // a checksum of the counts that they gave
	First   model.Day       `json:"first"`          // of the days that they cover
	Last    model.Day       `json:"last"`
	Host    string          `json:"host,omitempty"` // the one detected
	Timed   bool            `json:"timed,omitempty"`
}

// readAppended returns what reading the whole file would, but takes the days up to
// the checkpoint from the store. It reports false unless it is sure that the two are the same.
func (f fileSet) readAppended(ctx context.Context, r Request) (read fileRead, ok bool) {
	from := r.Have.Checkpoint
	if from == (Checkpoint{}) || r.Have.Version != Version || len(f.paths) != 1 {
		return read, false
	}
	// The store may differ from the file, as where it kept a fuller count of the file's first day.
	earlier := r.Stored.Before(from.Last + 1)
	earlier.Days = earlier.Days[len(earlier.Before(from.First).Days):]
	content := f.newHash()
	if checksum(earlier) != from.Counts || f.hash(content, 0, from.End.Offset) != nil || content.Sum64() != from.Content {
		return read, false
	}
	t := tally.New()
	summary, err := export.ReadAfter(ctx, f.paths[0], from.End, f.options, t)
	if err != nil {
		return read, false
	}
	read, err = f.result(summary, t)
	if err != nil || !read.isSeparable() || read.Host != from.Host || f.hash(content, from.End.Offset, read.summary.End.Offset) != nil {
		return read, false
	}
	counts, last := from.Counts+checksum(read.Traffic), read.Covered[0].Until
	pages := slices.Clone(earlier.Pages)
	days := slices.Concat(earlier.Days, renumber(read.Traffic, &pages))
	read.Traffic = model.Traffic{Pages: pages, Days: days}
	read.Covered, read.Partial = []model.Days{{Since: from.First, Until: last}}, []model.Day{from.First, last}
	read.summary.Timed = read.summary.Timed || from.Timed
	read.setCheckpoint(content.Sum64(), counts)
	return read, f.isUnchanged()
}

// addCheckpoint gives a read of the whole file a checkpoint, if it can have one.
func (f fileSet) addCheckpoint(read *fileRead) {
	if content := f.newHash(); read.isSeparable() && f.hash(content, 0, read.summary.End.Offset) == nil && f.isUnchanged() {
		read.setCheckpoint(content.Sum64(), checksum(read.Traffic))
	}
}

// isSeparable reports whether nothing in a read depends on rows outside it. Every
// choice that goes by shares of the whole file, such as that of a host, has a warning.
func (r *fileRead) isSeparable() bool {
	return r.summary.End != (export.Bookmark{}) && len(r.Warnings) == 0
}

func (r *fileRead) setCheckpoint(content, counts uint64) {
	r.checkpoint = Checkpoint{
		End: r.summary.End, Content: content, Counts: counts,
		First: r.Covered[0].Since, Last: r.Covered[0].Until, Host: r.Host, Timed: r.summary.Timed,
	}
}

func (f fileSet) newHash() *xxhash.Digest {
	h := xxhash.New()
	_, _ = h.WriteString(f.settings) // it never fails
	return h
}

// hash adds the file's bytes between two offsets to a hash.
func (f fileSet) hash(h io.Writer, from, until int64) error {
	file, err := os.Open(f.paths[0])
	if err != nil {
		return err
	}
	_, err = io.CopyN(h, io.NewSectionReader(file, from, until-from), until-from)
	return errors.Join(err, file.Close())
}

// checksum is a sum of one hash for each count, so it does not depend on
// how the pages are numbered, and that of two runs of days is the sum of theirs.
func checksum(t model.Traffic) (sum uint64) {
	pages := make([]uint64, len(t.Pages))
	for i, path := range t.Pages {
		pages[i] = xxhash.Sum64String(path)
	}
	for _, d := range t.Days {
		day := mix(uint64(d.Day))
		for _, c := range d.Counts {
			sum += mix(pages[c.Page] ^ day ^ uint64(c.Visits)<<32 ^ uint64(c.Bounces))
		}
	}
	return sum
}

// mix is the finalizer of SplitMix64: each bit of x changes about half of the result's.
func mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
