package gitwatch

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"afterword/internal/model"
	"afterword/internal/testing/gittest"
)

type files = gittest.Files

var farFuture = time.Date(2100, time.January, 1, 0, 0, 0, 0, time.UTC)

// page returns a page of twenty paragraphs about topic.
func page(title, topic string) string {
	text := "---\ntitle: " + title + "\n---\n"
	for i := range 20 {
		text += fmt.Sprintf("\nStep %d of the %s guide explains how part%d fits together with the rest.\n", i, topic, i)
	}
	return text
}

// reword replaces text that must be there.
func reword(text, old, replacement string) string {
	if !strings.Contains(text, old) {
		panic("no " + old + " in the text")
	}
	return strings.Replace(text, old, replacement, 1)
}

// site returns a repository with the pages a.md, b.md and c.md, a day after their commit.
func site(t *testing.T) *gittest.Repo {
	t.Helper()
	r := gittest.New(t)
	r.Commit("Start", files{"a.md": page("A", "alpha"), "b.md": page("B", "beta"), "c.md": page("C", "gamma")})
	return r.Days(1)
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func wantError(t *testing.T, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("error = %v, want one with %q", err, part)
	}
}

func open(t testing.TB, s Settings) *Repo {
	t.Helper()
	repo, err := Open(t.Context(), s, "")
	check(t, err)
	t.Cleanup(func() { check(t, repo.Close()) })
	return repo
}

func tip(t testing.TB, repo *Repo) string {
	t.Helper()
	head, err := repo.Head(farFuture, "")
	check(t, err)
	return head
}

// A watcher makes passes over a repository as the product does, keeping the commits as JSON in between.
type watcher struct {
	t         *testing.T
	repo      *gittest.Repo
	rules     []Rule
	catalog   []model.Skill
	proposals []model.Proposal
	sought    map[string]bool
	grouping  Grouping
	lastPass  time.Time

	commits  []model.Commit
	removals []model.Removal
	kept     int
	landed   []bool // by proposal
	edits    []model.Edit
}

func watch(t *testing.T, r *gittest.Repo) *watcher {
	return &watcher{t: t, repo: r, sought: map[string]bool{}, grouping: Grouping{Site: "docs", Zone: time.UTC, Stored: map[string]model.Edit{}}}
}

func (w *watcher) pass() *watcher {
	w.t.Helper()
	stored, err := json.Marshal(w.commits)
	check(w.t, err)
	var known []model.Commit
	check(w.t, json.Unmarshal(stored, &known))

	repo := open(w.t, Settings{Repo: w.repo.Dir})
	history, kept, err := repo.Advance(History{known, w.removals}, tip(w.t, repo), Period{w.lastPass, w.repo.Now})
	check(w.t, err)
	w.commits, w.removals, w.kept = history.Commits, history.Removals, kept
	w.landed = nil
	for _, p := range w.proposals {
		p.Files, p.OldFiles, _ = PatchFiles(p.Patch) // Match reports a bad one
		if !w.sought[p.ID] || kept < len(known) || GrowthOf(w.commits, kept).MayLand(p) {
			check(w.t, repo.Match(w.commits, p))
		}
		w.sought[p.ID] = true
		w.landed = append(w.landed, slices.ContainsFunc(steps(w.commits), func(s step) bool { return s.Claim.Holds(p.ID) }))
	}
	check(w.t, Attribute(w.t.Context(), w.commits, w.rules, w.catalog, nil))
	w.grouping.Proposals = w.proposals
	w.edits = Group(w.commits, w.grouping)
	for _, e := range w.edits {
		e.Verdict = w.grouping.Stored[e.ID].Verdict
		w.grouping.Stored[e.ID] = e
	}
	return w
}

// passOn makes a pass some days after the last one.
func (w *watcher) passOn(days int) *watcher {
	w.t.Helper()
	w.repo.Days(days)
	w.pass().lastPass = w.repo.Now
	return w
}

// measure gives every edit a final verdict.
func (w *watcher) measure() *watcher {
	for _, e := range w.edits {
		e.Outcome = model.Improved
		w.grouping.Stored[e.ID] = e
	}
	return w
}

// last describes each change of the newest commit, by path.
func last[T any](w *watcher, describe func(model.Change) T) map[string]T {
	all := map[string]T{}
	for _, change := range w.commits[len(w.commits)-1].Changes {
		all[change.Path] = describe(change)
	}
	return all
}

// claims describes the newest commit's claims, as "skill by attribution".
func (w *watcher) claims() map[string]string {
	return last(w, func(c model.Change) string {
		if c.Claim == (model.Claim{}) {
			return ""
		}
		text := c.Claim.Skill + " by " + string(c.Claim.By)
		if c.Claim.Mixed {
			text += ", mixed"
		}
		return text
	})
}
