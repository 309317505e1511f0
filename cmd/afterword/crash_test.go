//go:build unix

package main

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"afterword/internal/model"
	"afterword/internal/store"
	"afterword/internal/testing/pgtest"
	"afterword/internal/testing/sitetest"
)

const (
	crashEdits        = 6
	crashDestinations = 2
)

// A crashSite has edits to fetch from a git server, judge, and post to two destinations.
type crashSite struct {
	*sitetest.Site
	before, after string // its branch at the first pass, and with the edits
}

func newCrashSite(t *testing.T) crashSite {
	s := crashSite{Site: sitetest.New(t)}
	s.before = s.Repo.Head()
	for i := range crashEdits {
		s.after = s.Edit(90+i, fmt.Sprintf("Skill: skill-%d", i), float64(12-i%2*24), 1+i, 7+i)
	}
	s.Config("repo: "+listen(t, gitHost(t, s.Repo))+"/docs.git",
		fmt.Sprintf("notify: [{name: a, webhook: {url: %[1]q, secret: %[2]q}}, {name: b, webhook: {url: %[1]q, secret: %[2]q}}]", s.Hook.URL, sitetest.Secret))
	s.Hook.Answer(func(http.ResponseWriter, *http.Request) { time.Sleep(3 * time.Millisecond) }) // so that kills land between a post and its record
	return s
}

// A crashTrial takes a new database from the site's first pass to the end of its second.
type crashTrial struct {
	crashSite
	t       *testing.T
	sh      shell
	db      *store.DB
	earlier int // posts, of other trials
}

func (s crashSite) newTrial(t *testing.T, address string) crashTrial {
	sh := newShell(t, s.Dir).with("AFTERWORD_DATABASE=" + address)
	s.Repo.Git("update-ref", "refs/heads/main", s.before)
	s.Export(0, 88)
	sh.run("run", "--now", sitetest.Date(89))
	s.Repo.Git("update-ref", "refs/heads/main", s.after)
	s.Export(0, 160)
	db, err := store.Open(t.Context(), address, 1)
	must(t, err)
	return crashTrial{s, t, sh, db, len(s.Hook.Posts())}
}

func (c crashTrial) inPass() bool {
	locked, err := c.db.Locked(c.t.Context(), "docs")
	must(c.t, err)
	return locked
}

// begin starts a command, and returns once its pass has begun.
func (c crashTrial) begin(command string) *process {
	p := c.sh.start(command)
	eventually(c.t, "the pass begins", func() bool { return c.inPass() || p.ended.Load() || len(p.lines("pass done", "")) > 0 })
	return p
}

// kill kills a command some way into its pass, and reports whether the pass was still under way.
func (c crashTrial) kill(command string, after time.Duration) bool {
	p := c.begin(command)
	time.Sleep(after)
	p.signal(syscall.SIGSTOP) // so that it dies as it is seen here
	inPass := c.inPass()
	p.signal(syscall.SIGKILL)
	if code := p.wait(); code > 0 {
		c.t.Fatalf("exit %d", code)
	}
	eventually(c.t, "its lock is freed", func() bool { return !c.inPass() })
	return inPass
}

// A record is all that a trial has stored and posted.
type record struct {
	Edits   int
	Judged  map[string]store.Edit
	Queued  []string // webhook-ids
	Sent    []string
	Posts   map[string]sitetest.Post
	repeats int
}

func (c crashTrial) record() record {
	edits, err := c.db.Edits(c.t.Context(), "docs")
	must(c.t, err)
	followUps, err := c.db.FollowUps(c.t.Context(), "docs")
	must(c.t, err)
	r := record{Edits: len(edits), Judged: map[string]store.Edit{}, Posts: map[string]sitetest.Post{}}
	for _, e := range edits {
		if e.Outcome != model.Waiting {
			r.Judged[e.ID] = e
		}
	}
	for _, f := range followUps {
		if r.Queued = append(r.Queued, f.ID); f.State == model.Sent {
			r.Sent = append(r.Sent, f.ID)
		}
	}
	r.Posts, r.repeats = distinct(c.t, c.Hook.Posts()[c.earlier:])
	return r
}

// distinct returns posts by webhook-id. A repeat must say the same as the first.
func distinct(t *testing.T, posts []sitetest.Post) (byID map[string]sitetest.Post, repeats int) {
	byID = map[string]sitetest.Post{}
	for _, post := range posts {
		if first, seen := byID[post.ID]; seen && !cmp.Equal(first, post) {
			t.Errorf("a repeat differs:\n%s", cmp.Diff(first, post))
		}
		byID[post.ID] = post
	}
	return byID, len(posts) - len(byID)
}

// wantPartOf checks what a kill has left against what an undisturbed pass leaves.
func (r record) wantPartOf(t *testing.T, whole record) {
	for id, e := range r.Judged {
		if diff := cmp.Diff(whole.Judged[id], e); diff != "" {
			t.Fatalf("a verdict differs:\n%s", diff)
		}
	}
	if len(r.Queued) != crashDestinations*len(r.Judged) {
		t.Fatalf("%d verdicts have %d follow-ups", len(r.Judged), len(r.Queued))
	}
	if i := slices.IndexFunc(r.Sent, func(id string) bool { return r.Posts[id].ID == "" }); i >= 0 {
		t.Fatalf("%s is recorded as sent, but never came", r.Sent[i])
	}
}

func (r record) stage() string {
	switch {
	case r.Edits == 0:
		return "reading"
	case len(r.Judged) < r.Edits:
		return "judging"
	}
	return "posting"
}

func TestKillsLoseAndChangeNothing(t *testing.T) {
	t.Parallel()
	for name, newDatabase := range map[string]func(testing.TB) string{
		"sqlite":   func(t testing.TB) string { return filepath.Join(t.TempDir(), "afterword.db") },
		"postgres": pgtest.URL,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			wanted := 6
			if *soak {
				wanted = 250
			}
			killOften(t, newDatabase, wanted)
		})
	}
}

func killOften(t *testing.T, newDatabase func(testing.TB) string, wanted int) {
	site, random := newCrashSite(t), rand.New(rand.NewPCG(1, 2))
	calm := site.newTrial(t, newDatabase(t))
	defer calm.db.Close()
	run, began := calm.begin("run"), time.Now()
	run.wantSuccess()
	length, whole := time.Since(began), calm.record()
	if len(whole.Sent) != crashEdits*crashDestinations || whole.repeats > 0 {
		t.Fatalf("an undisturbed pass left %+v", whole)
	}

	kills, repeats, trials, stages := 0, 0, 0, map[string]int{}
	for ; kills < wanted; trials++ {
		trial, hidden := site.newTrial(t, newDatabase(t)), 0
		// A worker's pass is killed first, and then each `run` that takes over, until one finishes.
		for command := "worker"; kills < wanted && trial.kill(command, time.Duration(random.Float64()*float64(length))); command = "run" {
			left := trial.record()
			left.wantPartOf(t, whole)
			kills++
			if stages[left.stage()]++; left.stage() == "posting" {
				hidden += crashDestinations
			}
		}
		trial.sh.run("run")
		got := trial.record()
		trial.db.Close()
		if got.repeats > hidden {
			t.Errorf("%d repeats, where kills hid %d posts at most", got.repeats, hidden)
		}
		repeats, got.repeats = repeats+got.repeats, 0
		if diff := cmp.Diff(whole, got, cmp.AllowUnexported(record{})); diff != "" {
			t.Fatalf("trial %d:\n%s", trials, diff)
		}
		if hidden == 0 && trials%2 == 1 {
			length = length * 49 / 50 // the first pass may have been a slow one
		}
	}
	t.Logf("%d kills in mid-pass %v; %d follow-ups; %d repeats", kills, stages, trials*len(whole.Sent), repeats)
}
