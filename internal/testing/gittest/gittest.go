// Package gittest builds real repositories for tests. It drives the git program
// with fixed names and dates, so the same steps always give the same hashes.
package gittest

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"time"
)

// Files maps slash-separated paths to their content.
type Files map[string]string

// FS returns the files as a file system, for tests that need no history.
func (f Files) FS() fstest.MapFS {
	tree := fstest.MapFS{}
	for name, content := range f {
		tree[name] = &fstest.MapFile{Data: []byte(content)}
	}
	return tree
}

// A Repo is a repository in a test's temporary folder. A step that fails ends the test.
type Repo struct {
	Dir    string
	Now    time.Time // the date of the next commit; it does not move by itself
	Author string    // "Name <address>", the author of the next commit

	t testing.TB
}

// New returns an empty repository on the branch main, dated 2026-01-01 12:00 UTC.
func New(t testing.TB) *Repo {
	t.Helper()
	r := &Repo{
		Dir:    t.TempDir(),
		Now:    time.Date(2026, time.January, 1, 12, 0, 0, 0, time.UTC),
		Author: "Writer <writer@example.com>",
		t:      t,
	}
	r.Git("init", "--quiet", "--template=", "--initial-branch=main")
	return r
}

// Clone returns a clone of r, made with git clone's flags.
func (r *Repo) Clone(flags ...string) *Repo {
	r.t.Helper()
	clone := *r
	clone.Dir = r.t.TempDir()
	r.Git(append([]string{"clone", "--quiet", "--template=", r.Dir, clone.Dir}, flags...)...)
	return &clone
}

// At sets the date of the next commits.
func (r *Repo) At(when time.Time) *Repo {
	r.Now = when
	return r
}

// Days moves the date of the next commits by n days.
func (r *Repo) Days(n int) *Repo { return r.At(r.Now.AddDate(0, 0, n)) }

// Write puts files in the work tree, and stages nothing.
func (r *Repo) Write(files Files) {
	r.t.Helper()
	for name, content := range files {
		path := filepath.Join(r.Dir, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			r.t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			r.t.Fatal(err)
		}
	}
}

// Commit writes files, commits the whole work tree, and returns the commit's hash.
func (r *Repo) Commit(message string, files Files) string {
	r.t.Helper()
	r.Write(files)
	r.Git("add", "--all")
	r.Git("commit", "--quiet", "--allow-empty", "--cleanup=verbatim", "--message", message)
	return r.Head()
}

// Merge merges branch with a merge commit, and returns that commit's hash.
func (r *Repo) Merge(branch, message string) string {
	r.t.Helper()
	r.Git("merge", "--quiet", "--no-ff", "--message", message, branch)
	return r.Head()
}

// Head returns the hash of the commit that is checked out.
func (r *Repo) Head() string {
	r.t.Helper()
	return strings.TrimSpace(r.Git("rev-parse", "HEAD"))
}

// Git runs git in the repository, free of the user's settings, and returns what it printed.
func (r *Repo) Git(args ...string) string {
	r.t.Helper()
	return r.run("", args)
}

func (r *Repo) run(input string, args []string) string {
	r.t.Helper()
	name, address, _ := strings.Cut(strings.TrimSuffix(r.Author, ">"), " <")
	date := r.Now.Format(time.RFC3339)
	cmd := exec.Command("git", append([]string{"-c", "maintenance.auto=false", "-c", "gc.auto=0"}, args...)...)
	cmd.Dir, cmd.Stdin = r.Dir, strings.NewReader(input)
	cmd.Env = []string{
		"PATH=" + os.Getenv("PATH"), "GIT_EDITOR=true",
		"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=" + name, "GIT_AUTHOR_EMAIL=" + address, "GIT_AUTHOR_DATE=" + date,
		"GIT_COMMITTER_NAME=" + name, "GIT_COMMITTER_EMAIL=" + address, "GIT_COMMITTER_DATE=" + date,
	}
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		r.t.Fatalf("git %s: %v\n%s%s", strings.Join(args, " "), err, out, &stderr)
	}
	return string(out)
}
