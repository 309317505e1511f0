// Package proposal finds the commits that landed a proposed patch. It compares
// changed words rather than hashes, since review and squashing alter a patch.
package proposal

import (
	"slices"
	"strings"

	"afterword/gitwatch/internal/lists"
	"afterword/gitwatch/internal/objects"
	"afterword/internal/document"
	"afterword/internal/model"
)

// A Match is a change that landed a proposal's patch to one file.
type Match struct {
	Change *model.Change
	Mixed  bool // it also holds a material change that was not proposed
}

// Find returns the changes of commits that landed p's patch, for the files that p has not claimed already.
func Find(r *objects.Reader, commits []model.Commit, p model.Proposal) (matches []Match, err error) {
	files, err := parsePatch(p.Patch)
	if err != nil {
		return nil, err
	}
	var found []landing
	pages := 0
	histories, err := fileHistories(r, commits, files)
	if err != nil {
		return nil, err
	}
	for i, history := range histories {
		if len(history) > 0 || document.Is(files[i].path) {
			pages++
		}
		if slices.ContainsFunc(history, func(c *model.Change) bool { return c.Claim.Holds(p.ID) }) {
			continue
		}
		landings, err := findLandings(r, files[i], eligible(history, files[i], p), p.Recorded)
		if err != nil {
			return nil, err
		}
		found = append(found, landings...)
	}
	for _, landings := range byCommit(commits, found) {
		if !coincidence(landings, pages) {
			for _, l := range landings {
				matches = append(matches, Match{l.change, l.mixed})
			}
		}
	}
	return matches, nil
}

func byCommit(commits []model.Commit, landings []landing) (groups [][]landing) {
	if len(landings) == 0 {
		return nil
	}
	of := map[*model.Change]landing{}
	for _, l := range landings {
		of[l.change] = l
	}
	for i := range commits {
		var group []landing
		for j := range commits[i].Changes {
			if l, ok := of[&commits[i].Changes[j]]; ok {
				group = append(group, l)
			}
		}
		if group != nil {
			groups = append(groups, group)
		}
	}
	return groups
}

// trivialWords is how many words two people may well mend alike.
const trivialWords = 3

// coincidence reports whether a commit shares with a proposal of so many files
// only what anyone might have done, such as mending one of its typos.
func coincidence(landings []landing, files int) bool {
	words, exact := 0, 0
	for _, l := range landings {
		if l.own.Material {
			return false
		}
		if words += l.own.Words; l.exact {
			exact++
		}
	}
	return words <= trivialWords && 2*exact <= files
}

// eligible returns the changes of a file that may have landed its patch.
func eligible(history []*model.Change, f *filePatch, p model.Proposal) []*model.Change {
	// What the patch was made on top of cannot be its landing, however alike. The
	// file may return to that version, so take its last time before the recording.
	start := 0
	for i, c := range history {
		if f.baseBlob != "" && strings.HasPrefix(c.Blob, f.baseBlob) && (start == 0 || c.Arrived.Before(p.Recorded)) {
			start = i + 1
		}
	}
	return lists.Filter(history[start:], func(c *model.Change) bool {
		return c.Arrived.Sub(p.Recorded).Abs() <= model.ProposalLife && f.deleted == (c.Blob == "")
	})
}
