package bench

import (
	"bufio"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// peer returns a program on the PATH, or skips the benchmark.
func peer(b *testing.B, name, dir string) program {
	path, err := exec.LookPath(name)
	if err != nil {
		b.Skip(err)
	}
	return program{path: path, dir: dir}
}

// timePeers times the parts of a backfill as an analyst's script would do them.
func (s subject) timePeers(b *testing.B) {
	b.Run("peer-git", func(b *testing.B) {
		peer(b, "git", s.Dir).repeat(b, "-C", RepoDir, "log", "--first-parent", "--name-status")
	})
	b.Run("peer-duckdb", func(b *testing.B) {
		peer(b, "duckdb", s.Dir).repeat(b, "-c", "CREATE TABLE traffic AS FROM '"+TrafficFile+"'")
	})
	b.Run("peer-fixest", func(b *testing.B) {
		script, err := filepath.Abs(filepath.Join("testdata", "fixest.R"))
		must(b, err)
		var fit []float64
		for b.Loop() {
			out, _ := peer(b, "Rscript", s.Dir).run(b, script, TrafficFile, s.edit.Landed.Format(time.DateOnly), strings.Join(s.edit.Pages, ","))
			fit = decode[[]float64](b, out)
		}
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(fit[0], "wall-ms")
		b.ReportMetric(fit[1], "cpu-ms")
	})
}

// BenchmarkPageViews times turning 5 million page views into daily visits and bounces.
// afterword's time includes judging one change.
func BenchmarkPageViews(b *testing.B) {
	afterword := program{path: build(b), dir: folder(b)}
	f, err := os.Create(filepath.Join(afterword.dir, "views.csv"))
	must(b, err)
	w := bufio.NewWriter(f)
	WritePageViews(w, 5_000_000)
	must(b, errors.Join(w.Flush(), f.Close()))
	b.Run("measure", func(b *testing.B) {
		afterword.repeat(b, "measure", "--traffic", "views.csv", "--landed", (firstDay + 100).String(), "--page", "/docs/section-0/page-0")
	})
	b.Run("peer-duckdb", func(b *testing.B) {
		query, err := os.ReadFile(filepath.Join("testdata", "visits.sql"))
		must(b, err)
		peer(b, "duckdb", afterword.dir).repeat(b, "-c", string(query))
	})
}
