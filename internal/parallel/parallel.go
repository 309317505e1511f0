// Package parallel shares independent pieces of work between the processor's cores.
package parallel

import (
	"cmp"
	"context"
	"runtime"

	"golang.org/x/sync/errgroup"

	"afterword/internal/fault"
)

// Each calls do for 0 to n-1, starting them in that order, and returns the first error.
// It starts no more after an error, or once ctx is done. A panic is returned as an error.
func Each(ctx context.Context, n int, do func(i int) error) error {
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := 0; i < n && running.Err() == nil; i++ {
		group.Go(func() (err error) {
			defer fault.Recover(&err)
			return do(i)
		})
	}
	return cmp.Or(group.Wait(), ctx.Err())
}

// Do is Each, for a few different tasks.
func Do(ctx context.Context, tasks ...func() error) error {
	return Each(ctx, len(tasks), func(i int) error { return tasks[i]() })
}
