package pages

import (
	"slices"
	"strings"

	"afterword/internal/document"
	"afterword/internal/model"
)

// maxRootMoves is how many moves of the root are followed back. Each costs a pass over the history.
const maxRootMoves = 20

// A rootMove is a commit, by its index, that moved the root's pages out of another folder. Its JSON form is stored.
type rootMove struct {
	Commit int    `json:"commit"`
	From   string `json:"from"`
}

// rootMoves are oldest first.
type rootMoves []rootMove

// formerRoots works back from today's root to the folders that it once was.
func formerRoots(dir string, commits []model.Commit) (moves rootMoves) {
	held := netDocuments(dir, commits)
	for i := len(commits) - 1; i > 0 && len(moves) < maxRootMoves; i-- {
		held -= netDocuments(dir, commits[i:i+1])
		// A folder that had pages of its own was the root already.
		if from, moved := movedInto(dir, commits[i]); moved > 0 && 10*held <= moved {
			moves, dir = append(moves, rootMove{i, from}), from
			held = netDocuments(dir, commits[:i])
		}
	}
	slices.Reverse(moves)
	return moves
}

// at returns the folder that was the root at a commit, or "" if it has not moved since.
func (moves rootMoves) at(commit int) string {
	if i := slices.IndexFunc(moves, func(m rootMove) bool { return commit < m.Commit }); i >= 0 {
		return moves[i].From
	}
	return ""
}

// netDocuments returns how many more documents a folder holds after some commits than before.
func netDocuments(dir string, commits []model.Commit) (n int) {
	for _, commit := range commits {
		for i := range commit.Changes {
			c := &commit.Changes[i]
			if c.OldPath == "" && c.OldBlob != "" && c.Blob != "" { // most are edits in place
				continue
			}
			if c.Blob != "" && holds(dir, c.Path) && document.Is(c.Path) {
				n++
			}
			if c.OldBlob != "" && holds(dir, c.Origin()) && document.Is(c.Origin()) {
				n--
			}
		}
	}
	return n
}

// movedInto returns the folder from which a commit moved the most documents into dir, and how many.
func movedInto(dir string, commit model.Commit) (from string, moved int) {
	return otherFolder(dir, commit, func(c *model.Change) (string, string) { return c.Path, c.OldPath })
}

// movedOutOf returns the folder to which a commit moved the most documents of dir, and how many.
func movedOutOf(dir string, commit model.Commit) (to string, moved int) {
	return otherFolder(dir, commit, func(c *model.Change) (string, string) { return c.OldPath, c.Path })
}

// otherFolder counts only the documents that have the same name from either folder.
func otherFolder(dir string, commit model.Commit, paths func(*model.Change) (here, there string)) (best string, moved int) {
	votes := map[string]int{}
	for i := range commit.Changes {
		c := &commit.Changes[i]
		here, there := paths(c)
		name, ok := within(dir, here)
		if !ok || c.OldPath == "" || !document.Is(c.Path) {
			continue
		}
		if other, ok := strings.CutSuffix("./"+there, "/"+name); ok {
			other = strings.TrimPrefix(other, "./")
			if votes[other]++; votes[other] > moved {
				best, moved = other, votes[other]
			}
		}
	}
	return best, moved
}
