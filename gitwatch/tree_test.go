package gitwatch

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"
)

func TestTreeIsAFileSystem(t *testing.T) {
	r := site(t)
	commit := r.Commit("More", files{"docs.md": "x", "docs/a-b.md": "y", "docs/a/empty.md": ""})
	r.Commit("Later", files{"later.md": "z"})
	tree, err := open(t, Settings{Repo: r.Dir}).Tree(commit)
	check(t, err)
	check(t, fstest.TestFS(tree, "a.md", "docs.md", "docs/a-b.md", "docs/a/empty.md"))
	if _, err := fs.Stat(tree, "later.md"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a later commit's file: %v", err)
	}
}

func TestTreeFollowsLinksInsideIt(t *testing.T) {
	r := site(t)
	r.Write(files{".agents/skills/tips/SKILL.md": "tips", ".claude/keep": ""})
	for link, target := range map[string]string{".claude/skills": "../.agents/skills", "out": "../a.md", "root": "/a.md", "loop": "loop"} {
		check(t, os.Symlink(target, filepath.Join(r.Dir, link)))
	}
	commit := r.Commit("Links", nil)
	tree, err := open(t, Settings{Repo: r.Dir}).Tree(commit)
	check(t, err)
	content, err := fs.ReadFile(tree, ".claude/skills/tips/SKILL.md")
	check(t, err)
	equal(t, "content", string(content), "tips")
	for _, name := range []string{"out", "root", "loop"} {
		if _, err := tree.Open(name); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%s: %v, want no such file", name, err)
		}
	}
}
