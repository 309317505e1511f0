package model

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// A Commit is one step of the published branch's first-parent history.
type Commit struct {
	Hash    string
	Author  string // Name <address>
	Message string
	Time    time.Time // the committer's
	Merged  []MergedCommit
	Changes []Change // against the first parent
	ReadBy  int      // the version of the code that derived all this from git
}

// Hashes returns the commit's own hash, then those of the commits that it merged.
func (c Commit) Hashes() []string {
	hashes := []string{c.Hash}
	for _, m := range c.Merged {
		hashes = append(hashes, m.Hash)
	}
	return hashes
}

// Has reports whether one of the commit's Hashes starts with prefix.
func (c Commit) Has(prefix string) bool {
	return slices.ContainsFunc(c.Hashes(), func(hash string) bool { return strings.HasPrefix(hash, prefix) })
}

// Subject returns the commit's subject, fit to show.
func (c Commit) Subject() string { return strings.TrimSpace(OneLine(Subject(c.Message))) }

// Subject returns the first line of a commit's message, as it was written.
func Subject(message string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(message), "\n")
	return strings.TrimSpace(line)
}

// A MergedCommit is a commit that a merge brought in from its side branch.
type MergedCommit struct {
	Hash    string
	Author  string
	Message string
	Paths   []string // those of the merge's Changes that it touched
	// Material lists the Paths that it changed materially, of those that another side commit touched too.
	Material []string
}

// A Change is what one commit did to one file.
type Change struct {
	Path    string
	OldPath string // set if the file moved
	OldBlob string // empty if the file is new
	Blob    string // empty if the file was deleted
	Digest  string // of the changed lines, so it outlives a rebase

	// Arrived is when the change reached the branch, before any deploy delay.
	Arrived  time.Time
	Diff     Diff
	Document Document // the file afterwards
	Reverts  []string // the first-parent commits whose changes to this file it undoes
	Claim    Claim
	Edit     string // the ID of the edit that it belongs to
}

// Origin returns the path that the file had before the change.
func (c *Change) Origin() string { return cmp.Or(c.OldPath, c.Path) }

// A Diff is the size of a change as a reader meets it.
type Diff struct {
	Words       int // changed, not counting layout, comments or licence headers
	Body        int // those of Words that are in the body, and more than typos
	Title       bool
	Description bool
	Material    bool // a new title or description, or over about 5% of the text
}

// A Document is what a file says about where it is published and what it draws in.
type Document struct {
	Words    int
	Includes []string // references to other files, as written
	Route    Route
}

// A Route is the front matter that generators make URLs from.
type Route struct {
	FrontMatter bool
	Slug        string
	ID          string
	URL         string
	Permalink   string
	Title       string
	Date        string // 2006-01-02, maybe with a time after it
	Categories  string // joined by slashes
	Draft       bool
	Hidden      bool // published: false, headless, or never rendered
	HidesBelow  bool // cascades that to the rest of its folder
	KeepNumbers bool // parse_number_prefixes: false
}

// A Claim says which skill made a change, and how that is known.
type Claim struct {
	Skill    string
	By       Attribution
	Proposal string // its ID
	Thread   string
	// Mixed is set where the same commit also holds someone else's material
	// change to the file, so the effect cannot be credited to the skill.
	Mixed bool
}

// An Attribution is a way of knowing whose edit a change is.
type Attribution string

// The attributions, strongest first.
const (
	ByHost       Attribution = "host" // a platform named the commit
	ByProposal   Attribution = "proposal"
	BySkillLine  Attribution = "skill_line"
	ByMention    Attribution = "mention"
	ByRule       Attribution = "rule"
	ByAgent      Attribution = "agent"       // a known AI agent signed the commit
	ByAllCommits Attribution = "all_commits" // no skill
)
