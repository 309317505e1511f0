package jobs

import (
	"context"
	"sync"

	"golang.org/x/sync/semaphore"

	"afterword/internal/config"
)

// A localQueue runs the passes of a worker on SQLite. Each site takes its turns
// apart from the others, so a slow one never holds back their next round.
type localQueue struct {
	worker *Worker
	slots  *semaphore.Weighted
	passes sync.WaitGroup

	mu sync.Mutex
	// wanted has each site that is waiting or running. It is true if a round has come since its pass began.
	wanted map[string]bool
}

func newLocalQueue(w *Worker) *localQueue {
	return &localQueue{worker: w, slots: semaphore.NewWeighted(int64(w.runner.Concurrency)), wanted: map[string]bool{}}
}

func (q *localQueue) enqueue(ctx context.Context, sites []config.Site) error {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, site := range sites {
		if _, live := q.wanted[site.Name]; !live {
			q.passes.Go(func() {
				for ctx.Err() == nil && q.stillWanted(site.Name) {
					q.pass(ctx, site.Name)
				}
			})
		}
		q.wanted[site.Name] = true
	}
	return nil
}

func (q *localQueue) wait() { q.passes.Wait() }

// stillWanted reports whether a site needs another pass, and otherwise takes it off the queue.
func (q *localQueue) stillWanted(name string) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	if !q.wanted[name] {
		delete(q.wanted, name)
		return false
	}
	return true
}

// pass waits for a slot, and then serves a site with its newest settings, unless it has gone meanwhile.
func (q *localQueue) pass(ctx context.Context, name string) {
	w := q.worker
	if w.isSlow(name) {
		if w.slowSlots.Acquire(ctx, 1) != nil {
			return
		}
		defer w.slowSlots.Release(1)
	}
	if q.slots.Acquire(ctx, 1) != nil {
		return
	}
	defer q.slots.Release(1)
	q.mu.Lock()
	q.wanted[name] = false
	q.mu.Unlock()
	if site, err := w.roster.current().find(name); err == nil {
		_ = w.pass(ctx, site) // it is reported, and the next round tries again
	}
}
