package model

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
	"time"
)

// An Edit is the changes that are judged together, with their verdict: those of one proposal,
// or else of one pull request, or else one skill's direct commits of one day.
type Edit struct {
	ID          string
	Site        string
	Skill       string    // empty for an edit made by all_commits
	Commits     []string  // first-parent, oldest first
	Subjects    []string  // of the Commits, in their order
	Landed      time.Time // of the first commit, with the deploy delay
	Subject     string    // of the first commit
	PullRequest int       // its number; 0 if there is none, or no message gives it
	Proposal    string    // its ID, if one landed in the edit
	Attribution Attribution
	Thread      string
	Reverted    bool // at any later time, in a quarter of its files or more
	Undone      Undone
	Audit       bool // the skill is meant only to read
	Verdict
}

// Undone says in how many of an edit's files its change was later reverted. It is zero if in none.
type Undone struct{ Files, Of int }

// Reverted reports whether that is enough to call the edit itself reverted:
// one overwritten translation among 48 pages is not.
func (u Undone) Reverted() bool { return u.Files > 0 && 4*u.Files >= u.Of }

// SubjectOf returns the subject of one of the edit's commits, or "" if it is not known.
func (e Edit) SubjectOf(commit string) string {
	switch i := slices.Index(e.Commits, commit); {
	case i >= 0 && i < len(e.Subjects):
		return e.Subjects[i]
	case i == 0:
		return e.Subject
	}
	return ""
}

// NewID returns a short name that depends only on parts.
func NewID(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:5])
}

// ShortHash abbreviates a commit's hash for people.
func ShortHash(hash string) string { return hash[:min(len(hash), 7)] }

// ParseHash checks a commit's hash or an edit's ID, whole or abbreviated, and returns it in lower case.
func ParseHash(s string) (string, error) {
	hash := strings.ToLower(strings.TrimSpace(s))
	if len(hash) < 4 || len(hash) > 40 || strings.Trim(hash, "0123456789abcdef") != "" {
		return "", fmt.Errorf("%.50q is not a hash: want 4 to 40 hexadecimal digits", s)
	}
	return hash, nil
}
