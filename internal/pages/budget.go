package pages

import (
	"context"
	"errors"
	"fmt"
)

// Work is counted in steps, each about as long as following a pointer. The count depends
// only on the input, so a site that is refused on one machine is refused on all.
const (
	baseSteps = 200_000_000 // for any call, besides those for each item of its input
	maxHeld   = 256 << 20   // bytes of layouts, or of events and includes

	lookupSteps = 10     // for a map's entry
	folderSteps = 2000   // to open a folder or a file
	parseSteps  = 10     // for a byte of configuration
	checkEvery  = 50_000 // steps between looks at the context
)

// ErrOverBudget is wrapped by the error for a site that takes too much work or memory to map.
var ErrOverBudget = errors.New("the site is too complex to map")

// A budget is the time, work and memory left to one call. When any runs out, it panics with a
// bailout, as go/parser does, so that the many small loops need no error paths. See withBudget.
type budget struct {
	ctx       context.Context
	steps     int
	unchecked int
	held      int
}

type bailout struct{ err error }

// withBudget runs work with so many steps beyond baseSteps. The advice ends the error if they run out.
func withBudget(ctx context.Context, steps int, advice string, work func(*budget) error) (err error) {
	defer func() {
		switch p := recover().(type) {
		case nil:
		case bailout:
			if err = p.err; errors.Is(err, ErrOverBudget) {
				err = fmt.Errorf("%w: %s", err, advice)
			}
		default:
			panic(p)
		}
	}()
	if err := ctx.Err(); err != nil {
		return err
	}
	return work(&budget{ctx: ctx, steps: baseSteps + steps})
}

// spend accounts for work that is about to be done.
func (b *budget) spend(steps int) {
	if b.steps -= steps; b.steps < 0 {
		panic(bailout{ErrOverBudget})
	}
	if b.unchecked += steps; b.unchecked >= checkEvery {
		b.unchecked = 0
		if err := b.ctx.Err(); err != nil {
			panic(bailout{err})
		}
	}
}

// hold accounts for memory that is kept until the call ends.
func (b *budget) hold(bytes int) {
	if b.held += bytes; b.held > maxHeld {
		panic(bailout{ErrOverBudget})
	}
	b.spend(bytes / 4)
}

// holdText accounts for a path or URL that a pattern may have made very long. Only
// the excess counts as memory, since one of usual length just replaces an older one.
func (b *budget) holdText(text string) {
	const usual = 256
	b.spend(lookupSteps + len(text))
	b.hold(max(0, len(text)-usual))
}
