package gitwatch

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"afterword/internal/model"
	"afterword/internal/testing/gittest"
)

func readAll(t testing.TB, repo *Repo) []model.Commit {
	t.Helper()
	history, _, err := repo.Advance(History{}, tip(t, repo), Period{})
	check(t, err)
	return history.Commits
}

// edited returns a site with a few commits, enough for git to store deltas.
func edited(t *testing.T) *gittest.Repo {
	r := site(t)
	r.Commit("One", files{"a.md": proposed, "docs/d.md": page("D", "delta")})
	r.Commit("Two", files{"a.md": proposed + "More.\n"})
	return r
}

// snapshot lists every file under dir, with its size and time.
func snapshot(t *testing.T, dir string) (list []string) {
	check(t, filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil {
			list = append(list, fmt.Sprint(path, info.Size(), info.ModTime()))
		}
		return err
	}))
	return list
}

func renamePacks(t *testing.T, r *gittest.Repo, prefix string) {
	packs, err := filepath.Glob(filepath.Join(r.Dir, ".git/objects/pack/pack-*"))
	check(t, err)
	for _, name := range packs {
		check(t, os.Rename(name, strings.Replace(name, "pack/pack-", "pack/"+prefix, 1)))
	}
}

func TestEveryLayoutReadsAlike(t *testing.T) {
	source := edited(t)
	want := readAll(t, open(t, Settings{Repo: source.Dir}))
	after := func(commands ...string) *gittest.Repo {
		r := source.Clone()
		for _, command := range commands {
			r.Git(strings.Fields(command)...)
		}
		return r
	}
	for name, build := range map[string]func() string{
		"subfolder":       func() string { return filepath.Join(source.Dir, "docs") },
		"git folder":      func() string { return filepath.Join(source.Dir, ".git") },
		"file URL":        func() string { return "file://" + source.Dir },
		"bare":            func() string { return source.Clone("--bare").Dir },
		"alternates":      func() string { return source.Clone("--shared").Clone("--shared").Dir },
		"linked":          func() string { return filepath.Join(after("worktree add -b feature linked HEAD~1").Dir, "linked") },
		"sparse":          func() string { return after("sparse-checkout set docs").Dir },
		"packed":          func() string { return after("gc --aggressive").Dir },
		"deltas by hash":  func() string { return after("-c repack.useDeltaBaseOffset=false repack -adf").Dir },
		"negative fetch":  func() string { return after("config --add remote.origin.fetch ^refs/heads/wip").Dir },
		"separate folder": func() string { return source.Clone("--separate-git-dir", filepath.Join(t.TempDir(), "git")).Dir },
		"maintained": func() string {
			r := after("repack -ad")
			renamePacks(t, r, "loose-")
			r.Write(files{".git/objects/pack/pack-" + strings.Repeat("1", 40) + ".pack": "still being written"})
			return r.Dir
		},
	} {
		t.Run(name, func(t *testing.T) {
			dir := build()
			before := snapshot(t, strings.TrimPrefix(dir, "file://"))
			equal(t, "commits", readAll(t, open(t, Settings{Repo: dir})), want)
			equal(t, "files", snapshot(t, strings.TrimPrefix(dir, "file://")), before)
		})
	}
}

func TestRepackWhileOpen(t *testing.T) {
	r := edited(t)
	repo := open(t, Settings{Repo: r.Dir})
	tip(t, repo)
	r.Git("gc", "--prune=now")
	equal(t, "commits", len(readAll(t, repo)), 3)
}

func TestWorkTreeAndRelativePath(t *testing.T) {
	r := edited(t)
	top, err := filepath.EvalSymlinks(r.Dir)
	check(t, err)
	equal(t, "work tree", open(t, Settings{Repo: "docs", Dir: r.Dir}).WorkTree(), top)
	equal(t, "bare", open(t, Settings{Repo: r.Clone("--bare").Dir}).WorkTree(), "")
}

func TestUnreadableRepositoriesNameTheCure(t *testing.T) {
	source := edited(t)
	source.Git("config", "uploadpack.allowFilter", "true")
	extension := func(key, value string) string {
		r := source.Clone()
		r.Git("config", "extensions."+key, value)
		return r.Dir
	}
	sha256 := t.TempDir()
	source.Git("init", "--object-format=sha256", sha256)
	for want, s := range map[string]Settings{
		"repo: give":             {},
		"no such folder":         {Repo: filepath.Join(source.Dir, "missing")},
		"not a git repository":   {Repo: t.TempDir()},
		"no commits yet":         {Repo: gittest.New(t).Dir},
		`no branch "gone"`:       {Repo: source.Dir, Branch: "gone"},
		"not a branch name":      {Repo: source.Dir, Branch: "../x"},
		"set only one":           {Repo: source.Dir, Token: "t", TokenCommand: []string{"t"}},
		"git fetch --unshallow":  {Repo: source.Clone("--no-local", "--depth=1").Dir},
		"without --filter":       {Repo: source.Clone("--no-local", "--bare", "--filter=blob:none").Dir},
		"SHA-256":                {Repo: sha256},
		"git refs migrate":       {Repo: extension("refStorage", "reftable")},
		`extension "fromfuture"`: {Repo: extension("fromFuture", "true")},
	} {
		_, err := Open(t.Context(), s, "")
		wantError(t, err, want)
	}
}

func TestMissingOrDamagedObjectsAreErrors(t *testing.T) {
	advance := func(r *gittest.Repo) error {
		repo := open(t, Settings{Repo: r.Dir})
		head, err := repo.Head(farFuture, "")
		if err == nil {
			_, _, err = repo.Advance(History{}, head, Period{})
		}
		return err
	}
	r := edited(t)
	r.Git("config", "uploadpack.allowFilter", "true")
	partial := r.Clone("--no-local", "--bare", "--filter=blob:none")
	partial.Git("config", "--remove-section", "remote.origin")
	wantError(t, advance(partial), "without --filter")

	packed := r.Clone("--no-local")
	packs, err := filepath.Glob(filepath.Join(packed.Dir, ".git/objects/pack/*.pack"))
	check(t, err)
	data, err := os.ReadFile(packs[0])
	check(t, err)
	data[len(data)-30] ^= 0xff
	check(t, os.Remove(packs[0]))
	check(t, os.WriteFile(packs[0], data, 0o600))
	wantError(t, advance(packed), "git fsck")

	blob := strings.TrimSpace(r.Git("rev-parse", "HEAD~1:a.md"))
	check(t, os.Remove(filepath.Join(r.Dir, ".git/objects", blob[:2], blob[2:])))
	wantError(t, advance(r), "git fsck")
}

func TestHead(t *testing.T) {
	r := site(t)
	first, made := r.Head(), r.Now
	second := r.Commit("Two", nil)
	repo := open(t, Settings{Repo: r.Dir})
	for now, want := range map[time.Time]string{made: second, made.Add(-time.Second): first, made.AddDate(-1, 0, 0): ""} {
		head, err := repo.Head(now, first)
		check(t, err)
		equal(t, "head at "+now.String(), head, want)
	}

	check(t, os.RemoveAll(filepath.Join(r.Dir, ".git/objects")))
	head, err := open(t, Settings{Repo: r.Dir}).Head(farFuture, second)
	check(t, err)
	equal(t, "head without reading a commit", head, second)
}

func TestCommitURL(t *testing.T) {
	for origin, want := range map[string]string{
		"https://user:secret@github.com/acme/docs.git": "https://github.com/acme/docs/commit/",
		"git@github.com:acme/docs.git":                 "https://github.com/acme/docs/commit/",
		"ssh://git@gitlab.com/acme/web/docs/":          "https://gitlab.com/acme/web/docs/-/commit/",
		"https://bitbucket.org/acme/docs?token=secret": "https://bitbucket.org/acme/docs/commits/",
		"https://git.example.com/acme/docs":            "",
		"/srv/docs":                                    "",
	} {
		r := site(t)
		r.Git("remote", "add", "origin", origin)
		equal(t, origin, open(t, Settings{Repo: r.Dir}).CommitURL(), want)
	}
}
