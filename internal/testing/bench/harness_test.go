package bench

import (
	"bytes"
	"cmp"
	"encoding/json"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"afterword/internal/testing/pgtest"
)

var keep = flag.String("keep", "", "an empty folder in which the benchmarks leave their sites and databases")

func TestMain(m *testing.M) {
	defer pgtest.Stop()
	m.Run()
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// build returns the program as a release has it.
func build(b *testing.B) string {
	binary := filepath.Join(b.TempDir(), "afterword")
	cmd := exec.Command("go", "build", "-trimpath", "-o", binary, "afterword/cmd/afterword")
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0")
	if out, err := cmd.CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, out)
	}
	return binary
}

// folder returns a new folder for a benchmark's files.
func folder(b *testing.B) string {
	dir := filepath.Join(cmp.Or(*keep, b.TempDir()), b.Name())
	must(b, os.MkdirAll(dir, 0o777))
	return dir
}

// A cost is what some runs of a program took: their total CPU time, and the most memory that one held.
type cost struct {
	cpu  time.Duration
	peak int // kB
}

// report adds the cost to the wall time that the benchmark itself reports.
func (c cost) report(b *testing.B) {
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(milliseconds(b.Elapsed())/float64(b.N), "wall-ms")
	b.ReportMetric(milliseconds(c.cpu)/float64(b.N), "cpu-ms")
	b.ReportMetric(float64(c.peak)*1024/1e6, "peak-MB")
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }

// A program is run in one folder, which is also its home.
type program struct {
	path, dir string
	env       []string
}

func (p program) command(b *testing.B, line ...string) *exec.Cmd {
	cmd := exec.CommandContext(b.Context(), line[0], line[1:]...)
	cmd.Dir, cmd.Env = p.dir, append([]string{"HOME=" + p.dir, "PATH=" + os.Getenv("PATH")}, p.env...)
	return cmd
}

// run returns what the program printed, and its cost. It goes through GNU time,
// because the kernel would count this process's peak memory as a direct child's.
func (p program) run(b *testing.B, args ...string) ([]byte, cost) {
	b.Helper()
	var stderr bytes.Buffer
	cmd := p.command(b, append([]string{"time", "--format=%M", p.path}, args...)...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		b.Fatalf("%s %s: %v\n%s", p.path, strings.Join(args, " "), err, &stderr)
	}
	logged := strings.Fields(stderr.String())
	peak, err := strconv.Atoi(logged[len(logged)-1])
	must(b, err)
	return out, cost{cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime(), peak}
}

// measure times the program, with the arguments that prepare returns each time off the clock.
func (p program) measure(b *testing.B, prepare func() []string) {
	var total cost
	for b.Loop() {
		b.StopTimer()
		args := prepare()
		b.StartTimer()
		_, c := p.run(b, args...)
		total = cost{total.cpu + c.cpu, max(total.peak, c.peak)}
	}
	total.report(b)
}

// repeat is measure with the same arguments each time.
func (p program) repeat(b *testing.B, args ...string) {
	p.measure(b, func() []string { return args })
}

func decode[T any](b *testing.B, text []byte) (value T) {
	must(b, json.Unmarshal(text, &value))
	return value
}
