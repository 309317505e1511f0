package api

import (
	"context"
	"errors"
	"sync"
	"time"
)

const (
	// maxRunning bounds memory: a question may load a whole site, and a proposal may be 20 MiB.
	maxRunning = 4
	// maxQueued is how many calls one site or token may have running or waiting.
	maxQueued = 32
	maxWait   = 10 * time.Second
	// maxWork ends a question whose git server or traffic service hangs.
	maxWork = time.Minute
)

var (
	errTooMany = errors.New("too many calls at once for this site or token; try again shortly")
	errBusy    = errors.New("the worker is busy with earlier calls; try again shortly")
	errTooSlow = errors.New("no answer within a minute; the site's repository or traffic source may be slow")
)

// A limiter runs a few calls at once, and one at a time for each key. So however
// many calls a tenant makes, and however slow they are, it holds only one slot.
type limiter struct {
	slots chan struct{}

	mu     sync.Mutex
	queues map[string]*queue // of the keys that have a call running or waiting
}

type work = func(context.Context) error

type queue struct {
	turn  chan struct{} // full while a call has its turn
	calls int
}

func newLimiter() *limiter {
	return &limiter{slots: make(chan struct{}, maxRunning), queues: map[string]*queue{}}
}

// run waits for its key's turn and for a free slot, and then calls work with a deadline.
func (l *limiter) run(ctx context.Context, key string, work work) error {
	q, calls := l.count(key, +1)
	defer l.count(key, -1)
	if calls > maxQueued {
		return errTooMany
	}
	giveUp := time.After(maxWait)
	for _, place := range []chan struct{}{q.turn, l.slots} {
		select {
		case place <- struct{}{}:
			defer func() { <-place }()
		case <-giveUp:
			return errBusy
		case <-ctx.Done():
			return errBusy
		}
	}
	ctx, cancel := context.WithTimeout(ctx, maxWork)
	defer cancel()
	err := work(ctx)
	if err != nil && ctx.Err() != nil {
		return errTooSlow
	}
	return err
}

// count changes a key's number of calls, and returns its queue and that number.
func (l *limiter) count(key string, change int) (*queue, int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	q := l.queues[key]
	if q == nil {
		q = &queue{turn: make(chan struct{}, 1)}
		l.queues[key] = q
	}
	if q.calls += change; q.calls == 0 {
		delete(l.queues, key)
	}
	return q, q.calls
}
