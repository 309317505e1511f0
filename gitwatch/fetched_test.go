package gitwatch

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"afterword/internal/testing/gittest"
)

// backdate makes every file of a repository as old as when.
func backdate(t *testing.T, r *gittest.Repo, when time.Time) {
	check(t, filepath.WalkDir(r.Dir, func(path string, _ fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		return os.Chtimes(path, when, when)
	}))
}

// gitSteps runs commands that are parted by semicolons. One that starts with "!" must fail.
func gitSteps(t *testing.T, r *gittest.Repo, steps string) {
	for step := range strings.SplitSeq(steps, ";") {
		args := strings.Fields(step)
		switch {
		case len(args) == 0:
		case args[0] != "!":
			r.Git(args...)
		case exec.Command("git", append([]string{"-C", r.Dir}, args[1:]...)...).Run() == nil:
			t.Fatalf("git %s succeeded", step)
		}
	}
}

func TestOnlyASuccessfulFetchOfTheBranchMakesACopyFresh(t *testing.T) {
	const unreachable = "remote set-url origin /no/such/folder; ! fetch"
	for name, tc := range map[string]struct {
		clone, longAgo, today string
		fresh                 bool
	}{
		"nothing":                        {},
		"a failed fetch":                 {today: unreachable},
		"a failed fetch of a branch":     {today: "! fetch origin gone"},
		"gc":                             {today: "gc"},
		"gc after an old fetch":          {longAgo: "fetch", today: "gc"},
		"pack-refs":                      {today: "pack-refs --all"},
		"a fetch of another branch":      {today: "fetch origin other"},
		"a fetch of a fork":              {today: "remote add fork FORK; fetch fork"},
		"a dry run":                      {today: "fetch --dry-run"},
		"local work":                     {today: "switch -c work; commit --allow-empty -m Work; config user.name Writer"},
		"a fetch with nothing new":       {today: "fetch", fresh: true},
		"a fetch of the branch":          {today: "fetch origin main", fresh: true},
		"a fetch of all remotes":         {today: "remote add fork FORK; fetch --all", fresh: true},
		"a pull":                         {today: "pull", fresh: true},
		"a fetch and gc":                 {today: "fetch; gc", fresh: true},
		"a push":                         {today: "commit --allow-empty -m Work; push", fresh: true},
		"a fetch from a rewritten URL":   {today: "config url.PARENT/.insteadOf work:; remote set-url origin work:BASE; fetch", fresh: true},
		"a fetch in a linked tree":       {today: "worktree add -b linked linked; fetch", fresh: true},
		"a mirror's failed fetch":        {clone: "--mirror", longAgo: "fetch", today: unreachable},
		"a mirror that is never fetched": {clone: "--mirror"},
		"a bare copy's failed fetch":     {clone: "--bare", longAgo: "fetch origin main:main", today: unreachable},
		"a bare copy's fetch":            {clone: "--bare", today: "fetch origin main:main", fresh: true},
		"a mirror's fetch":               {clone: "--mirror", today: "fetch", fresh: true},
		"a bare repository of its own":   {clone: "--bare", fresh: true},
	} {
		t.Run(name, func(t *testing.T) {
			origin := site(t).Clone("--bare")
			origin.Git("branch", "other")
			r := origin.Clone(strings.Fields(tc.clone)...)
			paths := strings.NewReplacer("FORK", origin.Clone("--bare").Dir, "PARENT", filepath.Dir(origin.Dir), "BASE", filepath.Base(origin.Dir))
			gitSteps(t, r, tc.longAgo)
			backdate(t, r, r.Now)
			gitSteps(t, r, paths.Replace(tc.today))
			want, now := r.Now, r.Now.Add(time.Hour) // the files' real times are later still
			if tc.fresh {
				want = now
			}
			equal(t, "known until", open(t, Settings{Repo: r.Dir}).KnownUntil(now), want)
		})
	}
}

func TestNewCheckoutsAreFresh(t *testing.T) {
	origin := site(t)
	actions := gittest.New(t) // as actions/checkout does it
	gitSteps(t, actions, "remote add origin "+origin.Dir+"; fetch --prune origin +refs/heads/*:refs/remotes/origin/*; checkout -B main origin/main")
	for _, r := range []*gittest.Repo{origin.Clone(), origin.Clone("--single-branch", "--branch", "main"), actions} {
		equal(t, "known until", open(t, Settings{Repo: r.Dir}).KnownUntil(origin.Now), origin.Now)
	}
}
