package objects

import (
	"cmp"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"afterword/internal/fault"
)

const (
	maxWorkers = 4  // each has caches of its own
	batchSize  = 32 // neighbouring items share objects, so one worker takes a run of them
)

// Each calls work for every i below n, in parallel, giving each goroutine a Reader of its own.
// It goes from the last down, since packs store new objects whole and old ones as deltas.
func (r *Reader) Each(n int, work func(r *Reader, i int) error) error {
	workers := []*Reader{r}
	for len(workers) < min(runtime.GOMAXPROCS(0), maxWorkers, 1+n/batchSize) {
		workers = append(workers, newReader(r.budget, r.db.files))
	}
	var left atomic.Int64
	left.Store(int64(n))
	group, ctx := errgroup.WithContext(r.ctx)
	for _, worker := range workers {
		group.Go(func() (err error) {
			defer fault.Recover(&err)
			for {
				low := int(left.Add(-batchSize))
				for i := low + batchSize - 1; i >= max(low, 0); i-- {
					if err := cmp.Or(work(worker, i), r.Err(), ctx.Err()); err != nil {
						return err
					}
				}
				if low <= 0 {
					return nil
				}
			}
		})
	}
	return group.Wait()
}
