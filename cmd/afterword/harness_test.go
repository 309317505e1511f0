package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"afterword/internal/testing/pgtest"
	"afterword/internal/testing/sitetest"
)

// binary is the program as users get it. Every test here runs it.
var binary string

func TestMain(m *testing.M) {
	defer pgtest.Stop()
	dir, err := os.MkdirTemp("", "afterword-test")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	binary = filepath.Join(dir, "afterword")
	if out, err := exec.Command("go", "build", fmt.Sprint("-race=", raceDetector()), "-o", binary, ".").CombinedOutput(); err != nil {
		panic(fmt.Sprintf("%v\n%s", err, out))
	}
	m.Run()
}

// raceDetector reports whether the tests were built with -race. The binary then is too, and exits with 66 on a race.
func raceDetector() bool {
	info, ok := debug.ReadBuildInfo()
	return ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}

// A shell runs the binary in one folder, with no git program on the PATH and a home folder of its own.
type shell struct {
	t     *testing.T
	dir   string
	env   []string
	stdin string
}

func newShell(t *testing.T, dir string) shell {
	return shell{t: t, dir: dir, env: []string{"HOME=" + t.TempDir(), "TMPDIR=" + t.TempDir(), "GORACE=halt_on_error=1 atexit_sleep_ms=0"}}
}

// An outcome is how a command ended.
type outcome struct {
	code           int
	stdout, stderr string
}

func (s shell) command(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(s.t.Context(), binary, args...)
	cmd.Dir, cmd.Env = s.dir, s.env
	return cmd
}

func (s shell) try(args ...string) outcome {
	s.t.Helper()
	var stdout, stderr strings.Builder
	cmd := s.command(args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(s.stdin), &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		s.t.Fatal(err)
	}
	return outcome{cmd.ProcessState.ExitCode(), stdout.String(), stderr.String()}
}

// run returns the standard output of a command that must succeed.
func (s shell) run(args ...string) string {
	s.t.Helper()
	o := s.try(args...)
	if o.code != 0 {
		s.t.Fatalf("afterword %s: exit %d\n%s%s", strings.Join(args, " "), o.code, o.stdout, o.stderr)
	}
	return o.stdout
}

// runJSON runs a command with --json, and decodes what it prints.
func runJSON[T any](s shell, args ...string) T {
	s.t.Helper()
	return decode[T](s.t, s.run(append(args, "--json")...))
}

func decode[T any](t *testing.T, text string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v in %s", err, text)
	}
	return value
}

func wantText(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("no %q in:\n%s", part, got)
		}
	}
}

// winningSite returns a configured site on which the skill "titles" helped three pages on day 90.
func winningSite(t *testing.T) (site *sitetest.Site, sh shell, commit string) {
	site = sitetest.New(t)
	commit = site.Edit(90, "Retitle\n\nSkill: titles", -10, 1, 2, 3)
	site.Export(0, sitetest.Days-1)
	site.Config()
	return site, newShell(t, site.Dir), commit
}
