// Package pgtest gives tests a real Postgres server, started from the machine's own programs.
package pgtest

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5"
)

// requireVariable, when set, turns the skip for a machine without Postgres into a failure.
const requireVariable = "AFTERWORD_TEST_REQUIRE_POSTGRES"

var errNotInstalled = errors.New("not installed, or not on the PATH")

// One server serves a whole test binary, since starting it takes about a second.
var (
	running Server
	shared  = sync.OnceValue(running.create)
)

// A Server is a Postgres server on loopback.
type Server struct {
	pgctl, dir string
	port       int
	databases  atomic.Int64
}

// URL returns the address of a new, empty database. The package's TestMain must call Stop.
func URL(t testing.TB) string {
	t.Helper()
	check(t, shared())
	return running.URL(t)
}

// Stop ends the shared server, if one was started, and removes its files.
func Stop() { running.remove() }

// NewServer returns a server for one test alone, which may crash it.
func NewServer(t testing.TB) *Server {
	t.Helper()
	s := &Server{}
	t.Cleanup(s.remove)
	check(t, s.create())
	return s
}

// URL returns the address of a new, empty database.
func (s *Server) URL(t testing.TB) string {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), s.url("postgres"))
	check(t, err)
	defer conn.Close(t.Context())
	name := fmt.Sprintf("test%d", s.databases.Add(1))
	_, err = conn.Exec(t.Context(), "CREATE DATABASE "+name)
	check(t, err)
	return s.url(name)
}

// Crash stops the server without warning, breaking every connection.
func (s *Server) Crash(t testing.TB) {
	t.Helper()
	check(t, s.stop())
}

// Recover starts a server that has crashed.
func (s *Server) Recover(t testing.TB) {
	t.Helper()
	check(t, s.start())
}

func check(t testing.TB, err error) {
	t.Helper()
	if errors.Is(err, errNotInstalled) && os.Getenv(requireVariable) == "" {
		t.Skip(err)
	}
	if err != nil {
		t.Fatal(err)
	}
}

func (s *Server) create() (err error) {
	if s.pgctl, err = findControlProgram(); err != nil {
		return err
	}
	if s.dir, err = os.MkdirTemp("", "pgtest"); err != nil {
		return err
	}
	if err := os.Chmod(s.dir, 0o777); err != nil { // the server may run as another user
		return err
	}
	if err := s.control("init", "--options=--username=test --auth=trust --encoding=UTF8 --no-locale --no-sync"); err != nil {
		return err
	}
	if s.port, err = freePort(); err != nil {
		return err
	}
	return s.start()
}

func (s *Server) start() error {
	return s.control("start", "--log=log", fmt.Sprintf("--options=-F -h 127.0.0.1 -p %d -k %s", s.port, s.dir))
}

func (s *Server) stop() error { return s.control("stop", "--mode=immediate") }

func (s *Server) remove() {
	if s.dir == "" {
		return
	}
	if err := errors.Join(s.stop(), os.RemoveAll(s.dir)); err != nil {
		fmt.Fprintln(os.Stderr, err)
	}
}

func findControlProgram() (string, error) {
	// Debian keeps the server's programs off the PATH.
	if found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/pg_ctl"); len(found) > 0 {
		return found[len(found)-1], nil
	}
	path, err := exec.LookPath("pg_ctl")
	if err != nil {
		return "", fmt.Errorf("PostgreSQL's pg_ctl: %w", errNotInstalled)
	}
	return path, nil
}

func freePort() (int, error) {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return 0, err
	}
	defer l.Close()
	return l.Addr().(*net.TCPAddr).Port, nil
}

func (s *Server) url(database string) string {
	return fmt.Sprintf("postgres://test@127.0.0.1:%d/%s?sslmode=disable", s.port, database)
}

func (s *Server) control(args ...string) error {
	line := append([]string{s.pgctl, "--wait", "--pgdata=" + filepath.Join(s.dir, "data")}, args...)
	if os.Geteuid() == 0 { // Postgres refuses to run as root
		line = append([]string{"runuser", "-u", "nobody", "--"}, line...)
	}
	cmd := exec.Command(line[0], line[1:]...)
	cmd.Dir = s.dir
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("pg_ctl %s: %w\n%s", args[0], err, out)
	}
	return nil
}
