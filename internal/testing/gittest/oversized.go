package gittest

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// The methods here each commit something that takes a few kilobytes on disk, and
// far more time or memory than a docs site should to a reader that has no limits.

// CommitLoopingLinks commits n symbolic links in dir, each of which leads back to dir.
func (r *Repo) CommitLoopingLinks(dir string, n int) string {
	r.t.Helper()
	r.Write(Files{dir + "/.keep": ""})
	for i := range n {
		if err := os.Symlink(".", filepath.Join(r.Dir, dir, fmt.Sprint("link", i))); err != nil {
			r.t.Fatal(err)
		}
	}
	return r.Commit("Add links", nil)
}

// CommitIncludeLoop commits n MkDocs pages in dir that each include all the others, and then an edit to each.
func (r *Repo) CommitIncludeLoop(dir string, n int) string {
	r.t.Helper()
	var includes strings.Builder
	for i := range n {
		fmt.Fprintf(&includes, "--8<-- \"loop%d.md\"\n", i)
	}
	for _, text := range []string{"The first text.", "Quite other words."} {
		files := Files{}
		for i := range n {
			files[fmt.Sprintf("%s/loop%d.md", dir, i)] = fmt.Sprintf("# Loop %d\n\n%s\n\n%s", i, text, &includes)
		}
		r.Commit("Write pages that include each other", files)
	}
	return r.Head()
}

// SharedTrees describes a top-level folder in which every subfolder is the same git tree.
type SharedTrees struct {
	Dir       string
	Width     int    // entries in each folder
	Depth     int    // levels of folders, so that there are Width^Depth files
	Extension string // of the files, such as ".md"
	Content   string // of every file
}

// CommitSharedTrees commits the folder, in place of any of its name. It is not checked
// out, so make any other commits first.
func (r *Repo) CommitSharedTrees(s SharedTrees) string {
	r.t.Helper()
	entry := "100644 blob " + r.pipe(s.Content, "hash-object", "-w", "--stdin") + "\tfile%d" + s.Extension + "\n"
	var tree string
	for range s.Depth {
		var listing strings.Builder
		for i := range s.Width {
			fmt.Fprintf(&listing, entry, i)
		}
		tree = r.pipe(listing.String(), "mktree")
		entry = "040000 tree " + tree + "\tfolder%d\n"
	}
	root := "040000 tree " + tree + "\t" + s.Dir + "\n"
	for line := range strings.Lines(r.Git("ls-tree", "HEAD")) {
		if !strings.HasSuffix(line, "\t"+s.Dir+"\n") {
			root += line
		}
	}
	commit := r.pipe("Add shared trees", "commit-tree", "-p", "HEAD", r.pipe(root, "mktree"))
	r.Git("update-ref", "HEAD", commit)
	return commit
}

// pipe runs git with input, and returns the one line that it printed.
func (r *Repo) pipe(input string, args ...string) string {
	r.t.Helper()
	return strings.TrimSpace(r.run(input, args))
}
