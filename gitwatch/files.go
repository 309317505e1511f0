package gitwatch

import (
	"slices"

	"github.com/go-git/go-git/v5/plumbing"

	"afterword/gitwatch/internal/objects"
)

// ChangedFiles calls visit for every file that differs between a commit and its first parent, whereas
// a Commit's Changes hold only documents and what they include.
func (r *Repo) ChangedFiles(parent, commit string, visit func(path string)) error {
	if paths, ok := r.listed[commit]; ok {
		for _, path := range paths {
			visit(path)
		}
		return nil
	}
	before, err := r.objects.RootTree(plumbing.NewHash(parent))
	if err != nil {
		return err
	}
	after, err := r.objects.RootTree(plumbing.NewHash(commit))
	if err != nil {
		return err
	}
	return r.objects.Diff(before, after, func(f objects.FileDiff) error {
		visit(f.Path)
		return nil
	})
}

// rememberFiles spares ChangedFiles a second comparison of the commits whose files were all kept.
func (r *Repo) rememberFiles(fresh []newCommit) {
	r.listed = make(map[string][]string, len(fresh))
	for _, c := range fresh {
		if c.moreOthers {
			continue
		}
		var paths []string
		for _, f := range slices.Concat(c.documents, c.others) {
			paths = append(paths, f.Path)
		}
		r.listed[c.Hash.String()] = paths
	}
}
