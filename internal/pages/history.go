package pages

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"math"
	"reflect"
	"slices"
	"time"

	"afterword/internal/model"
)

// A Repository is where a site's configuration is read from. A *gitwatch.Repo is one.
type Repository interface {
	Branch() string
	Tree(commit string) (fs.FS, error)
	ChangedFiles(parent, commit string, visit func(path string)) error
	Err() error // why a tree could not be read in full
}

// A History is a site's present Layout, and those that it had before. Its JSON form is stored.
type History struct {
	Layout
	Former []FormerLayout `json:"former,omitempty"` // oldest first
	Branch string         `json:"branch,omitempty"`
	Scan   scan           `json:"scan,omitzero"`
}

// A FormerLayout is a layout, and the commit that replaced it.
type FormerLayout struct {
	Layout
	Commit string    `json:"commit"`
	Until  time.Time `json:"until"` // when that reached the branch
}

// A scan says how far a History has got, and what would make it look at a later commit's tree.
type scan struct {
	Key     string `json:"key"`     // a fingerprint of the settings and of Version
	Commits int    `json:"commits"` // how many it covers
	Head    string `json:"head"`    // the last of them
	Watch   watch  `json:"watch"`
	// Moves are those of the root that the commits were read with.
	Moves rootMoves `json:"moves,omitempty"`
}

// commitSteps allows for reading a large configuration again at many of the commits.
const commitSteps = 1_000_000

// Advance brings the history up to the last of a branch's commits. It reads only those that are
// new to it, unless the settings or Version differ, the branch was rewritten, or the root has moved.
func (h History) Advance(ctx context.Context, repo Repository, commits []model.Commit, s Settings) (History, error) {
	if err := s.Validate(); err != nil {
		return History{}, err
	}
	if s.Root != "" {
		return h.advance(ctx, repo, commits, s, formerRoots(s.root(), commits))
	}
	// A detected root is known only once the last commit has been read.
	h, err := h.advance(ctx, repo, commits, s, h.Scan.Moves)
	moves := formerRoots(h.Root(), commits)
	if len(moves) > 0 && len(h.Scan.Watch.Sites) > 0 { // it has been the root since its last move, even if its marker came later
		moves = append(moves, rootMove{Commit: math.MaxInt32, From: h.Root()})
	}
	if err == nil && !slices.Equal(moves, h.Scan.Moves) {
		return h.advance(ctx, repo, commits, s, moves)
	}
	return h, err
}

func (h History) advance(ctx context.Context, repo Repository, commits []model.Commit, s Settings, moves rootMoves) (History, error) {
	settings, err := json.Marshal(s)
	if err != nil {
		return History{}, err
	}
	key, done := model.NewID(fmt.Sprint(Version, string(settings))), h.Scan.Commits
	if h.Scan.Key != key || done == 0 || done > len(commits) || commits[done-1].Hash != h.Scan.Head || !slices.Equal(moves, h.Scan.Moves) {
		h, done = History{}, 0
	}
	h.Former, h.Branch, h.Scan.Key, h.Scan.Moves = slices.Clip(h.Former), repo.Branch(), key, moves
	const advice = "its generator's configuration is too large, or there are too many of them; set pages.root and pages.generator"
	err = withBudget(ctx, commitSteps*(len(commits)-done), advice, func(b *budget) error {
		for _, former := range h.Former {
			b.hold(former.size())
		}
		for _, commit := range commits[done:] {
			if err := h.read(b, repo, commit, s); err != nil {
				return err
			}
		}
		return h.checkHead(b, repo, s)
	})
	return h, cmp.Or(repo.Err(), err)
}

// read takes in the branch's next commit.
func (h *History) read(b *budget, repo Repository, commit model.Commit, s Settings) error {
	previous, formerRoot := h.Scan.Head, h.Scan.Moves.at(h.Scan.Commits)
	h.Scan.Commits, h.Scan.Head = h.Scan.Commits+1, commit.Hash
	if s.Root != "" {
		s.Root = cmp.Or(formerRoot, s.Root)
	}
	d := detector{budget: b, settings: s, lastRoot: h.Root(), formerRoot: formerRoot}
	found, err := h.Scan.Watch.check(d, repo, previous, commit, h.Dir)
	if found == nil || err != nil {
		return err
	}
	if found.unreadable && found.Generator == h.Generator && found.Dir == h.Dir {
		// The generator fails too, so readers keep the site that they had.
		h.Warnings = found.Warnings
		return nil
	}
	next := s.apply(found.Layout)
	if previous != "" && !h.equal(next) {
		h.Warnings = nil
		b.hold(h.size())
		h.Former = append(h.Former, FormerLayout{Layout: h.Layout, Commit: commit.Hash, Until: arrival(commit)})
	}
	h.Layout = next
	return nil
}

// checkHead refuses a set root that the branch lacks, and gives a branch with no commits a layout.
func (h *History) checkHead(b *budget, repo Repository, s Settings) error {
	tree, err := repo.Tree(h.Scan.Head)
	if err != nil {
		return err
	}
	d := detector{budget: b, tree: tree}
	if _, err := fs.ReadDir(tree, s.root()); err != nil {
		if s.Root == "" {
			return fmt.Errorf("reading the repository's files: %w", err)
		}
		return fmt.Errorf("pages.root: the branch has no folder %q; name one from the top of the repository, "+
			"or leave root out to use what is detected (%s)", s.Root, d.detect().Layout)
	}
	if d.settings = s; h.Scan.Commits == 0 {
		h.Layout = s.apply(d.detect().Layout)
	}
	return nil
}

// arrival returns when a commit reached the branch. Only its changes record a late push.
func arrival(c model.Commit) time.Time {
	if len(c.Changes) > 0 {
		return c.Changes[0].Arrived
	}
	return c.Time
}

// on returns the layout that the site had at the end of a day.
func (h History) on(day model.Day) Layout {
	for _, former := range h.Former {
		if model.DayOf(former.Until, time.UTC) > day {
			return former.Layout
		}
	}
	return h.Layout
}

// equal compares two layouts as they are stored, where an empty list is no list, and without their warnings or what is only for links.
func (l Layout) equal(other Layout) bool {
	l.Warnings, other.Warnings, l.Origin, l.HTMLFiles = nil, nil, other.Origin, other.HTMLFiles
	return reflect.DeepEqual(l, other) || l.encoded() == other.encoded()
}

// size is what a layout costs to keep. It is stored, and decoded by every pass, so each byte counts many times.
func (l Layout) size() int { return 16 * len(l.encoded()) }

func (l Layout) encoded() string {
	text, _ := json.Marshal(l) // it holds nothing that JSON cannot
	return string(text)
}

// Version is that of the code that derives a History and a Fit. Raise it with any mend that changes them, and the stored ones are made again.
const Version = 3
