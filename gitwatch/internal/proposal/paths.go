package proposal

import (
	"path"
	"slices"
	"strings"

	"afterword/gitwatch/internal/objects"
	"afterword/internal/model"
)

// fileHistories returns, for each file of a patch, its changes in order, followed through moves.
func fileHistories(r *objects.Reader, commits []model.Commit, files []*filePatch) ([][]*model.Change, error) {
	owners := map[string][]int{} // by path in the repository
	paths := pathsByName(commits, files)
	pairs := 0
	for i, f := range files {
		for _, p := range f.locate(paths) {
			owners[p], pairs = append(owners[p], i), pairs+1
		}
		if err := checkPairs(r, pairs); err != nil {
			return nil, err
		}
	}
	all := make([][]*model.Change, len(files))
	for i := range commits {
		for j := range commits[i].Changes {
			change := &commits[i].Changes[j]
			if moved := owners[change.OldPath]; len(moved) > 0 {
				owners[change.Path] = slices.Compact(slices.Sorted(slices.Values(slices.Concat(owners[change.Path], moved))))
			}
			for _, owner := range owners[change.Path] {
				all[owner], pairs = append(all[owner], change), pairs+1
			}
			if err := checkPairs(r, pairs); err != nil {
				return nil, err
			}
		}
	}
	return all, nil
}

// maxPairs bounds the pairs of a patch's file and a change that may be its own. A
// bare name, such as index.md, stands for every file of that name.
const maxPairs = 5_000_000

func checkPairs(r *objects.Reader, pairs int) error {
	if pairs > maxPairs {
		return r.Refuse("a proposal's files could be those of over %d changes", maxPairs)
	}
	return r.Err()
}

// pathsByName returns the paths in history that have the base name of a patch's file, by that name.
func pathsByName(commits []model.Commit, files []*filePatch) map[string]map[string]bool {
	paths := map[string]map[string]bool{}
	for _, f := range files {
		paths[path.Base(f.path)], paths[path.Base(f.oldPath)] = map[string]bool{}, map[string]bool{}
	}
	for i := range commits {
		for j := range commits[i].Changes {
			p := commits[i].Changes[j].Path
			if set := paths[path.Base(p)]; set != nil {
				set[p] = true
			}
		}
	}
	return paths
}

// locate returns the paths in the repository that a patch's file may stand for.
// A diff made in a subfolder lacks the path's start, and one between two copies
// has another start, so the paths with the longest common end are taken.
func (f *filePatch) locate(pathsByName map[string]map[string]bool) []string {
	exact := slices.Compact([]string{f.path, f.oldPath})
	if pathsByName[path.Base(f.path)][f.path] || pathsByName[path.Base(f.oldPath)][f.oldPath] || f.created && f.baseBlob != "" {
		return exact
	}
	var best []string
	longest := 1
	for _, name := range exact {
		for candidate := range pathsByName[path.Base(name)] {
			n := commonEnd(name, candidate)
			if n > longest {
				best, longest = nil, n
			}
			if n == longest {
				best = append(best, candidate)
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(best)))
}

// commonEnd scores how two paths end alike: 2 for each part, and 1 more if that
// is all of the candidate. It is 0 unless one is the end of the other.
func commonEnd(name, candidate string) int {
	switch {
	case strings.HasSuffix(name, "/"+candidate):
		return 2*(1+strings.Count(candidate, "/")) + 1
	case strings.HasSuffix(candidate, "/"+name):
		return 2 * (1 + strings.Count(name, "/"))
	}
	if _, rest, ok := strings.Cut(name, "/"); ok && strings.HasSuffix(candidate, "/"+rest) { // new/page.md
		return 2 * (1 + strings.Count(rest, "/"))
	}
	return 0
}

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
