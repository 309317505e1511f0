package api

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"
)

// flood makes a call for each key at once, on a simulated clock. It counts their errors, and the most that ran together.
func flood(t *testing.T, keys []string, work func(ctx context.Context, key string) error) (ends map[error]int, peak int64) {
	ends = map[error]int{}
	synctest.Test(t, func(t *testing.T) {
		var (
			l       = newLimiter()
			calls   sync.WaitGroup
			mu      sync.Mutex
			running atomic.Int64
		)
		for _, key := range keys {
			calls.Go(func() {
				var beside int64
				err := l.run(t.Context(), key, func(ctx context.Context) error {
					beside = running.Add(1)
					defer running.Add(-1)
					return work(ctx, key)
				})
				mu.Lock()
				defer mu.Unlock()
				ends[err]++
				peak = max(peak, beside)
			})
			synctest.Wait()
		}
		if calls.Wait(); len(l.queues) > 0 {
			t.Errorf("%d queues are left", len(l.queues))
		}
	})
	return ends, peak
}

func TestASiteThatHangsHoldsOneSlot(t *testing.T) {
	var keys []string
	for range 100 {
		keys = append(keys, "hangs")
	}
	keys = append(keys, "a", "a", "b", "c", "d")
	ends, _ := flood(t, keys, func(ctx context.Context, key string) error {
		if key == "hangs" {
			<-ctx.Done()
			return errors.New("fetching")
		}
		time.Sleep(time.Second)
		return nil
	})
	want := map[error]int{nil: 5, errTooSlow: 1, errBusy: maxQueued - 1, errTooMany: 100 - maxQueued}
	if diff := cmp.Diff(want, ends); diff != "" {
		t.Error(diff)
	}
}

func TestFewCallsRunAtOnce(t *testing.T) {
	var keys []string
	for i := range 100 {
		keys = append(keys, fmt.Sprint(i))
	}
	ends, peak := flood(t, keys, func(context.Context, string) error {
		time.Sleep(maxWait * 2 / 5) // so three batches begin in time
		return nil
	})
	if peak != maxRunning || ends[nil] != 3*maxRunning || ends[errBusy] != 100-3*maxRunning {
		t.Errorf("%d ran at once, and they ended in %v", peak, ends)
	}
}
