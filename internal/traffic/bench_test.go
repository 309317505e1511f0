package traffic

import (
	"bufio"
	"cmp"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"afterword/internal/model"
	"afterword/internal/testing/bench"
)

var keep = flag.String("keep", "", "a folder in which the benchmarks leave their files")

// BenchmarkDaily reads four years of a thousand pages: 1.45 million rows.
func BenchmarkDaily(b *testing.B) {
	benchmarkFile(b, "daily.csv", func(w io.Writer) { writeDaily(w, 1450, 1000) })
}

func BenchmarkSmallDaily(b *testing.B) {
	benchmarkFile(b, "small.csv", func(w io.Writer) { writeDaily(w, 150, 30) })
}

// BenchmarkPageViews reads 5 million page views, in the order of their times.
func BenchmarkPageViews(b *testing.B) {
	benchmarkFile(b, "views.csv", func(w io.Writer) { bench.WritePageViews(w, 5_000_000) })
}

func benchmarkFile(b *testing.B, name string, write func(io.Writer)) {
	path := filepath.Join(cmp.Or(*keep, b.TempDir()), name)
	f, err := os.Create(path)
	must(b, err)
	w := bufio.NewWriter(f)
	write(w)
	must(b, w.Flush())
	must(b, f.Close())
	for b.Loop() {
		_, err := Read(b.Context(), Settings{File: path}, Request{})
		must(b, err)
	}
}

func writeDaily(w io.Writer, days, pages int) {
	random := rand.New(rand.NewPCG(1, 1))
	fmt.Fprintln(w, "date,page,visits,bounces")
	for d := range days {
		date := (march - model.Day(days-d)).String()
		for page := range pages {
			visits := 1 + random.IntN(200)
			fmt.Fprintf(w, "%s,/docs/section-%d/page-%d/,%d,%d\n", date, page%40, page, visits, random.IntN(visits+1))
		}
	}
}
