package gitwatch

import (
	"slices"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/object"

	"afterword/gitwatch/internal/objects"
	"afterword/internal/model"
)

// A newCommit is a first-parent commit while it is being read.
type newCommit struct {
	*object.Commit
	parentTree plumbing.Hash

	documents  []objects.FileDiff // that differ from the first parent
	others     []objects.FileDiff // the first of the other files that do
	moreOthers bool
	sides      []*object.Commit // what it merged, oldest first

	changes []model.Change
	merged  []model.MergedCommit
}

// list walks back from head to a known commit. It returns the commits after
// that one, oldest first, and how many known ones remain.
func (r *Repo) list(known []model.Commit, head plumbing.Hash) (fresh []newCommit, kept int, err error) {
	length := make(map[plumbing.Hash]int, len(known))
	for i := range known {
		length[plumbing.NewHash(known[i].Hash)] = i + 1
	}
	for c, err := range r.objects.FirstParents(head) {
		if err != nil {
			return nil, 0, err
		}
		if len(fresh) > 0 {
			fresh[len(fresh)-1].parentTree = c.TreeHash
		}
		if kept = length[c.Hash]; kept > 0 {
			break
		}
		if err := r.retain(c); err != nil {
			return nil, 0, err
		}
		fresh = append(fresh, newCommit{Commit: c})
	}
	slices.Reverse(fresh)
	return fresh, kept, nil
}

func (r *Repo) retain(c *object.Commit) error {
	return r.objects.Retain(commitSize + len(c.Message) + len(c.Author.Name) + len(c.Author.Email) +
		len(c.Committer.Name) + len(c.Committer.Email) + len(c.ParentHashes)*len(c.Hash))
}

// read finds what each new commit changed and merged.
func (r *Repo) read(known []model.Commit, fresh []newCommit) error {
	if err := r.objects.Retain(sizeOfHistory(known)); err != nil {
		return err
	}
	if err := r.objects.Each(len(fresh), func(reader *objects.Reader, i int) error { return fresh[i].listFiles(reader) }); err != nil {
		return err
	}
	r.rememberFiles(fresh)
	if err := r.findSides(known, fresh); err != nil {
		return err
	}
	if err := r.findChanges(known, fresh); err != nil {
		return err
	}
	return r.objects.Each(len(fresh), func(reader *objects.Reader, i int) error { return fresh[i].describeSides(reader) })
}

// finish dates the changes by their commit or, for one that was pushed late, by the last pass that missed it.
func (c *newCommit) finish(notBefore time.Time) model.Commit {
	made := c.Committer.When.UTC()
	if made.Year() > 9999 { // a broken clock, which JSON could not hold
		made = time.Unix(0, 0).UTC()
	}
	arrived := made
	if notBefore.After(made) {
		arrived = notBefore.UTC()
	}
	for i := range c.changes {
		c.changes[i].Arrived = arrived
	}
	return model.Commit{
		Hash:    c.Hash.String(),
		Author:  author(c.Commit),
		Message: model.Storable(c.Message),
		Time:    made,
		Merged:  c.merged,
		Changes: c.changes,
		ReadBy:  Version,
	}
}

func author(c *object.Commit) string { return model.Storable(c.Author.String()) }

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
