package pages

import (
	"slices"
	"strings"

	"afterword/internal/document"
	"afterword/internal/model"
)

// maxRootMoves is how many moves of the root are followed back. Each costs a reading of the history.
const maxRootMoves = 20

// A rootMove is a commit, by its index, that moved the set root's pages out of another folder.
type rootMove struct {
	commit int
	from   string
}

// rootMoves are oldest first.
type rootMoves []rootMove

// formerRoots works back from pages.root, which names today's folder, to the folders that it once was.
func formerRoots(s Settings, commits []model.Commit) (moves rootMoves) {
	if s.Root == "" {
		return nil
	}
	dir := s.root()
	held := growth(dir, commits)
	for i := len(commits) - 1; i > 0 && len(moves) < maxRootMoves; i-- {
		held -= growth(dir, commits[i:i+1])
		// A folder that had pages of its own was the root already.
		if from, moved := mainSource(dir, commits[i]); moved > 0 && 10*held <= moved {
			moves, dir = append(moves, rootMove{i, from}), from
			held = growth(dir, commits[:i])
		}
	}
	slices.Reverse(moves)
	return moves
}

// growth returns how many more documents a folder holds after some commits than before.
func growth(dir string, commits []model.Commit) (n int) {
	for _, commit := range commits {
		for i := range commit.Changes {
			c := &commit.Changes[i]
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

// mainSource returns the folder from which a commit moved the most documents into dir under the same names, and how many.
func mainSource(dir string, commit model.Commit) (best string, moved int) {
	votes := map[string]int{}
	for i := range commit.Changes {
		c := &commit.Changes[i]
		name, ok := within(dir, c.Path)
		if !ok || c.OldPath == "" || !document.Is(c.Path) {
			continue
		}
		if from, ok := strings.CutSuffix("./"+c.OldPath, "/"+name); ok {
			from = strings.TrimPrefix(from, "./")
			if votes[from]++; votes[from] > moved {
				best, moved = from, votes[from]
			}
		}
	}
	return best, moved
}

// settingsAt returns the settings as they would have been written at a commit.
func (moves rootMoves) settingsAt(commit int, s Settings) Settings {
	for _, m := range moves {
		if commit < m.commit {
			s.Root = m.from
			break
		}
	}
	return s
}

func (moves rootMoves) movedSince(commit int) bool {
	return len(moves) > 0 && moves[len(moves)-1].commit >= commit
}
