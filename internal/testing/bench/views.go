package bench

import (
	"fmt"
	"io"
	"math/rand/v2"
	"time"
)

// WritePageViews spreads a million visitors over half a year and 2,000 pages. Each view has an
// even chance of being by one of the last few visitors.
func WritePageViews(w io.Writer, rows int) {
	random := rand.New(rand.NewPCG(1, 1))
	popular := rand.NewZipf(random, 1.1, 10, 1999)
	start, gap := firstDay.Start(time.UTC), 180*24*time.Hour/time.Duration(rows)
	var present [64]uint64
	fmt.Fprintln(w, "time,page,visitor")
	for i := range rows {
		visitor := &present[random.IntN(len(present))]
		if *visitor == 0 || random.IntN(2) == 0 {
			*visitor = (1 + random.Uint64N(1_000_000)) * 0x9e3779b97f4a7c15
		}
		page := popular.Uint64()
		at := start.Add(time.Duration(i) * gap).Format(time.RFC3339)
		fmt.Fprintf(w, "%s,/docs/section-%d/page-%d/,%016x\n", at, page%40, page, *visitor)
	}
}
