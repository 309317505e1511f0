package tally

import (
	"cmp"
	"context"
	"hash/maphash"
	"slices"
	"sync"
	"time"

	"afterword/internal/model"
	"afterword/internal/parallel"
)

const (
	maxIdle = 30 * time.Minute // between two views of one visit
	shards  = 1024             // few enough to fill quickly, and each small enough to sort in the cache
	block   = 512              // views; a shard grows by blocks, so that growing copies nothing
)

// A View is one page view.
type View struct {
	Visit, Visitor string // ids, of which either may be empty
	At             time.Time
	Page           Page
	Anchored       bool // see HasAnchor
}

// A packedView is a View in 24 bytes, since there may be millions.
type packedView struct {
	id     uint64 // a hash whose seed ends with the process
	millis int64
	page   Page
	order  int32 // twice the view's number through all exports, plus 1 if it is anchored
}

func (v packedView) anchored() bool { return v.order%2 == 1 }

// Views gathers page views in any order, and makes visits of them.
type Views struct {
	seed    maphash.Seed
	shards  [shards][][]packedView // by id
	next    int32                  // the order of the next view
	exports []int32                // the order of each one's first view
}

// NewViews returns an empty collection.
func NewViews() *Views { return &Views{seed: maphash.MakeSeed()} }

// NextExport starts an export that may repeat the earlier ones' views.
func (v *Views) NextExport() { v.exports = append(v.exports, v.next) }

// Add takes a view. Of two with the same time, the one added first was first.
func (v *Views) Add(view View) {
	packed := packedView{maphash.Comparable(v.seed, [2]string{view.Visit, view.Visitor}), view.At.UnixMilli(), view.Page, v.next}
	if view.Anchored {
		packed.order++
	}
	v.next += 2
	shard := &v.shards[packed.id%shards]
	if n := len(*shard); n == 0 || len((*shard)[n-1]) == block {
		*shard = append(*shard, make([]packedView, 0, min(n, 1)*block)) // the first starts small, for small files
	}
	last := &(*shard)[len(*shard)-1]
	*last = append(*last, packed)
}

// A Counter takes visits by the day and page that they began on, as Tally.Add does.
type Counter func(day model.Day, page Page, visits, bounces int64) error

// Count gives each visit to add, one call at a time, and empties the collection.
func (v *Views) Count(ctx context.Context, zone *time.Location, add Counter) error {
	var adding sync.Mutex
	return parallel.Each(ctx, len(v.shards), func(i int) error {
		sorted := slices.Concat(v.shards[i]...)
		v.shards[i] = nil // the tally can have its memory
		slices.SortFunc(sorted, byIDAndTime)
		adding.Lock()
		defer adding.Unlock()
		return v.countSorted(sorted, zone, add)
	})
}

func (v *Views) countSorted(sorted []packedView, zone *time.Location, add Counter) error {
	for len(sorted) > 0 {
		n, bounces := v.firstVisit(sorted)
		if err := add(model.DayOf(time.UnixMilli(sorted[0].millis), zone), sorted[0].page, 1, bounces); err != nil {
			return err
		}
		sorted = sorted[n:]
	}
	return nil
}

func byIDAndTime(a, b packedView) int {
	switch {
	case a.id != b.id:
		return cmp.Compare(a.id, b.id)
	case a.millis != b.millis:
		return cmp.Compare(a.millis, b.millis)
	}
	return cmp.Compare(a.order, b.order)
}

// firstVisit returns how many of the sorted views make the first visit, and 1 if it bounced.
func (v *Views) firstVisit(sorted []packedView) (n int, bounces int64) {
	bounces = 1
	for n = 1; n < len(sorted); n++ {
		previous, view := sorted[n-1], sorted[n]
		if view.id != previous.id || view.millis-previous.millis > maxIdle.Milliseconds() {
			break
		}
		if !isJump(previous, view) && !v.repeats(previous, view) {
			bounces = 0
		}
	}
	return n, bounces
}

// isJump reports whether the reader only moved within a page, to an anchor or back from one.
// Many trackers log that as a view, so an edit that adds headings would seem to keep readers.
func isJump(from, to packedView) bool {
	return from.page == to.page && (from.anchored() || to.anchored())
}

// repeats reports whether b is a as another export has it.
func (v *Views) repeats(a, b packedView) bool {
	if a.millis != b.millis || a.page != b.page {
		return false
	}
	next, _ := slices.BinarySearch(v.exports, a.order+1)
	return next < len(v.exports) && b.order >= v.exports[next]
}
