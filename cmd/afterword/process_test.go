//go:build unix

package main

import (
	"flag"
	"fmt"
	"io"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"afterword/internal/testing/gittest"
	"afterword/internal/testing/sitetest"
	"afterword/jobs"
)

var soak = flag.Bool("soak", false, "run the crash tests at full size")

// patience bounds a wait that only a fault would make long.
const patience = 3 * time.Minute

const (
	everySecond = "AFTERWORD_SCHEDULE=@every 1s"
	apiToken    = "a-token-of-some-length"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func eventually(t *testing.T, what string, happened func() bool) {
	t.Helper()
	for began := time.Now(); !happened(); time.Sleep(min(time.Millisecond+time.Since(began)/50, 100*time.Millisecond)) {
		if time.Since(began) > patience {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// with returns a shell with more variables.
func (s shell) with(env ...string) shell {
	s.env = slices.Concat(s.env, env)
	return s
}

// A process is a command that runs beside the test.
type process struct {
	t       *testing.T
	cmd     *exec.Cmd
	logFile string
	ended   atomic.Bool
}

func (s shell) start(args ...string) *process {
	s.t.Helper()
	log, err := os.CreateTemp(s.t.TempDir(), "log")
	must(s.t, err)
	defer log.Close()
	p := &process{t: s.t, cmd: s.with("AFTERWORD_LISTEN=127.0.0.1:0").command(append(args, "--log-format=json")...), logFile: log.Name()}
	p.cmd.Stdout, p.cmd.Stderr = log, log
	must(s.t, p.cmd.Start())
	go func() {
		_ = p.cmd.Wait() // ProcessState has the outcome
		p.ended.Store(true)
	}()
	s.t.Cleanup(func() {
		if p.wait(); s.t.Failed() {
			s.t.Logf("afterword %s:\n%.6000s", args[0], p.log())
		}
	})
	return p
}

func (p *process) log() string {
	text, err := os.ReadFile(p.logFile)
	must(p.t, err)
	return string(text)
}

// wait returns the exit code, or -1 if a signal killed the process.
func (p *process) wait() int {
	p.t.Helper()
	eventually(p.t, "the process ends", p.ended.Load)
	return p.cmd.ProcessState.ExitCode()
}

func (p *process) signal(signal os.Signal) { _ = p.cmd.Process.Signal(signal) } // it may have ended

func (p *process) wantSuccess() {
	p.t.Helper()
	if code := p.wait(); code != 0 {
		p.t.Fatalf("exit %d", code)
	}
}

// stop ends a worker as a service manager does.
func (p *process) stop() {
	p.t.Helper()
	p.signal(syscall.SIGTERM)
	p.wantSuccess()
}

// A logLine is the fields of a log line that tests read.
type logLine struct{ Level, Message, Site, Error, Listen string }

// lines returns the log's lines that have a message and, unless it is "", a site.
func (p *process) lines(message, site string) (found []logLine) {
	for text := range strings.Lines(p.log()) {
		if !strings.HasPrefix(text, "{") || !strings.HasSuffix(text, "\n") {
			continue
		}
		if line := decode[logLine](p.t, text); line.Message == message && (site == "" || line.Site == site) {
			found = append(found, line)
		}
	}
	return found
}

// await returns the nth such line, once it is written.
func (p *process) await(n int, message, site string) logLine {
	p.t.Helper()
	eventually(p.t, fmt.Sprintf("the log says %q of %q", message, site), func() bool { return p.ended.Load() || len(p.lines(message, site)) >= n })
	lines := p.lines(message, site)
	if len(lines) < n {
		p.t.Fatalf("it ended before it said %q of %q", message, site)
	}
	return lines[n-1]
}

// call makes a request of a worker: a POST if it has a body.
func (p *process) call(path, body string) (status int, reply string) {
	p.t.Helper()
	method := http.MethodGet
	if body != "" {
		method = http.MethodPost
	}
	request, err := http.NewRequestWithContext(p.t.Context(), method, "http://"+p.await(1, "worker started", "").Listen+path, strings.NewReader(body))
	must(p.t, err)
	request.Header.Set("Authorization", "Bearer "+apiToken)
	response, err := http.DefaultClient.Do(request)
	must(p.t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	must(p.t, err)
	return response.StatusCode, string(text)
}

func (p *process) get(path string) string {
	p.t.Helper()
	_, reply := p.call(path, "")
	return reply
}

// awaitHealth waits until /healthz has a status, a problem ("" for none), and just these sites failing.
func (p *process) awaitHealth(status int, problem string, failing ...string) (h jobs.Health) {
	p.t.Helper()
	eventually(p.t, fmt.Sprintf("health is %d %q with %q failing", status, problem, failing), func() bool {
		got, reply := p.call("/healthz", "")
		h = decode[jobs.Health](p.t, reply)
		return got == status && h.Problem == problem && slices.Equal(slices.Sorted(slices.Values(h.Failing)), failing)
	})
	return h
}

// A gate holds up requests until it is opened, or their senders give up.
type gate struct {
	arrived, left atomic.Int64
	opened        chan struct{}
	open          func()
}

func newGate() *gate {
	g := &gate{opened: make(chan struct{})}
	g.open = sync.OnceFunc(func() { close(g.opened) })
	return g
}

func (g *gate) ServeHTTP(_ http.ResponseWriter, r *http.Request) {
	g.arrived.Add(1)
	defer g.left.Add(1)
	select {
	case <-g.opened:
	case <-r.Context().Done():
	}
}

func awaitCount(t *testing.T, what string, count *atomic.Int64, n int64) {
	t.Helper()
	eventually(t, what, func() bool { return count.Load() >= n })
}

func awaitPosts(t *testing.T, hook *sitetest.Receiver, n int) []sitetest.Post {
	t.Helper()
	eventually(t, fmt.Sprintf("there are %d posts", n), func() bool { return len(hook.Posts()) >= n })
	return hook.Posts()
}

func listen(t *testing.T, handler http.Handler) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

// gitHost serves a repository at /docs.git, through git's own HTTP program.
func gitHost(t *testing.T, repo *gittest.Repo) http.Handler {
	git, err := exec.LookPath("git")
	must(t, err)
	return &cgi.Handler{Path: git, Args: []string{"http-backend"}, Root: "/docs.git", Stderr: io.Discard,
		Env: []string{"GIT_PROJECT_ROOT=" + filepath.Join(repo.Dir, ".git"), "GIT_HTTP_EXPORT_ALL=1"}}
}

// column runs SQL in a Postgres database, and returns its one column.
func column[T any](t *testing.T, address, sql string) []T {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), address)
	must(t, err)
	defer conn.Close(t.Context())
	rows, _ := conn.Query(t.Context(), sql) // CollectRows reports its error
	values, err := pgx.CollectRows(rows, pgx.RowTo[T])
	must(t, err)
	return values
}

// appendConfig adds YAML to the end of a site's config, which is in its list of sites.
func appendConfig(t *testing.T, site *sitetest.Site, yaml string) {
	text, err := os.ReadFile(filepath.Join(site.Dir, "afterword.yaml"))
	must(t, err)
	site.Write("afterword.yaml", string(text)+yaml+"\n")
}

// eachDueSite runs a test, on each database, with a winning site whose next pass has one follow-up to post.
func eachDueSite(t *testing.T, test func(t *testing.T, site *sitetest.Site, sh shell)) {
	t.Parallel()
	sitetest.EachDatabase(t, func(t *testing.T, address string) {
		t.Parallel()
		site, sh, _ := winningSite(t)
		sh = sh.with("AFTERWORD_DATABASE=" + address)
		sh.run("run", "--now", sitetest.Date(89))
		test(t, site, sh)
	})
}
