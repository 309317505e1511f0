package gitwatch

import (
	"slices"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/object"

	"afterword/gitwatch/internal/objects"
	"afterword/internal/model"
)

// findSides gives each merge the commits that it brought to the branch: those
// that no earlier commit had. The known commits name every ancestor, so the
// walk is exact whatever the dates say.
func (r *Repo) findSides(known []model.Commit, fresh []newCommit) error {
	seen := make(map[plumbing.Hash]bool, len(known)+len(fresh))
	for i := range known {
		seen[plumbing.NewHash(known[i].Hash)] = true
		for _, side := range known[i].Merged {
			seen[plumbing.NewHash(side.Hash)] = true
		}
	}
	for i := range fresh {
		c := &fresh[i]
		seen[c.Hash] = true
		for queue := slices.Clone(c.ParentHashes); len(queue) > 0; queue = queue[1:] {
			if seen[queue[0]] {
				continue
			}
			seen[queue[0]] = true
			side, err := r.objects.Commit(queue[0])
			if err == nil {
				err = r.retain(side)
			}
			if err != nil {
				return err
			}
			c.sides, queue = append(c.sides, side), append(queue, side.ParentHashes...)
		}
		slices.Reverse(c.sides)
	}
	return nil
}

// describeSides says which of a merge's changes each side commit touched.
// One that touched none keeps only its hash.
func (c *newCommit) describeSides(r *objects.Reader) error {
	if len(c.sides) == 0 {
		return nil
	}
	landedAs := map[string]string{}
	for _, change := range c.changes {
		landedAs[change.Path] = change.Path
		if change.OldPath != "" {
			landedAs[change.OldPath] = change.Path
		}
	}
	c.merged = make([]model.MergedCommit, len(c.sides))
	touched, touches := make([][]objects.FileDiff, len(c.sides)), map[string]int{}
	for i, side := range slices.Backward(c.sides) {
		files, err := sideFiles(r, side, landedAs)
		if err != nil {
			return err
		}
		m := &c.merged[i]
		m.Hash, touched[i] = side.Hash.String(), files
		for _, f := range files {
			m.Author, m.Message = author(side), model.Storable(side.Message)
			m.Paths = append(m.Paths, landedAs[f.Path])
			touches[landedAs[f.Path]]++
		}
	}
	differ := fileDiffer{objects: r}
	for i, files := range touched {
		for _, f := range files {
			if path := landedAs[f.Path]; touches[path] > 1 {
				change, err := differ.change(f)
				if err != nil {
					return err
				} else if change.Diff.Material {
					c.merged[i].Material = append(c.merged[i].Material, path)
				}
			}
		}
	}
	return nil
}

// sideFiles returns what a side commit did to the wanted paths. A merge among
// them only carries the work of others.
func sideFiles(r *objects.Reader, side *object.Commit, wanted map[string]string) ([]objects.FileDiff, error) {
	if len(wanted) == 0 || len(side.ParentHashes) > 1 {
		return nil, nil
	}
	before, err := r.RootTree(objects.FirstParent(side))
	if err != nil {
		return nil, err
	}
	var files []objects.FileDiff
	err = r.Diff(before, side.TreeHash, func(f objects.FileDiff) error {
		if wanted[f.Path] == "" {
			return nil
		}
		files = append(files, f)
		return r.Retain(2 * (sideFileSize + len(f.Path))) // here, and in Paths
	})
	if err != nil {
		return nil, err
	}
	return r.DetectRenames(files)
}

// sidesByPath returns the side commits that touched each path of a merge, oldest first.
func sidesByPath(c *model.Commit) map[string][]*model.MergedCommit {
	if len(c.Merged) == 0 {
		return nil
	}
	sides := map[string][]*model.MergedCommit{}
	for i := range c.Merged {
		for _, path := range c.Merged[i].Paths {
			sides[path] = append(sides[path], &c.Merged[i])
		}
	}
	return sides
}
