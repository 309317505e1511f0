package proposal

import (
	"path"
	"slices"

	"afterword/internal/model"
)

// Touched holds the paths of the files that some commits changed, with every path that those files had before, by base name.
type Touched map[string][]string

// TouchedSince returns the files that the commits after the first kept ones changed.
func TouchedSince(commits []model.Commit, kept int) Touched {
	paths := map[string]bool{}
	for i, c := range slices.Backward(commits) {
		for j := len(c.Changes) - 1; j >= 0; j-- {
			change := &c.Changes[j]
			if i >= kept {
				paths[change.Path] = true
			}
			if change.OldPath != "" && paths[change.Path] {
				paths[change.OldPath] = true
			}
		}
	}
	touched := Touched{}
	for p := range paths {
		touched[path.Base(p)] = append(touched[path.Base(p)], p)
	}
	return touched
}

// Includes reports whether a name in a patch may stand for one of the files. See locate.
func (t Touched) Includes(name string) bool {
	return slices.ContainsFunc(t[path.Base(name)], func(p string) bool { return p == name || commonEnd(name, p) > 0 })
}
