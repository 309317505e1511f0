package parallel

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
)

func TestEachDoesEveryPieceOnce(t *testing.T) {
	calls := make([]int, 1000)
	err := Each(t.Context(), len(calls), func(i int) error { calls[i]++; return nil })
	if err != nil || slices.Min(calls) != 1 || slices.Max(calls) != 1 {
		t.Errorf("got %v, with %d to %d calls of a piece", err, slices.Min(calls), slices.Max(calls))
	}
}

func TestEachStopsAtAPanic(t *testing.T) {
	const pieces = 1_000_000
	var calls atomic.Int64
	err := Each(t.Context(), pieces, func(int) error { calls.Add(1); panic("out of range") })
	if err == nil || !strings.Contains(err.Error(), "out of range") || calls.Load() == pieces {
		t.Errorf("got %v after %d calls", err, calls.Load())
	}
}

func TestEachReportsThatItWasCutShort(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	if err := Each(ctx, 100, func(int) error { cancel(); return nil }); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
