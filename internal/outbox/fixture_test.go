package outbox

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/rs/zerolog"

	"afterword/internal/config"
	"afterword/internal/model"
	"afterword/internal/store"
	"afterword/internal/testing/newstest"
	"afterword/internal/wire"
	"afterword/notify"
)

// wednesday is 2026-03-25, the day on which each test starts. The site's first pass was ten days before.
const (
	wednesday model.Day = 20537
	monday              = wednesday + 5
	firstPass           = wednesday - 10
)

// A fixture is a site whose verdicts are made up, with a real database and destinations on loopback.
type fixture struct {
	*testing.T
	*Outbox
	session *store.Session
	edits   map[string]model.Edit // as last judged
}

func newFixture(t *testing.T) *fixture {
	db, err := store.Open(t.Context(), filepath.Join(t.TempDir(), "db"), 1)
	must(t, err)
	t.Cleanup(db.Close)
	session, err := db.Lock(t.Context(), "docs")
	must(t, err)
	t.Cleanup(session.Close)
	must(t, session.SaveSite(t.Context(), store.Site{Name: "docs", Zone: time.UTC, Language: "en"}, store.Progress{}))
	site := config.Site{Name: "docs", Language: "en", NotifyOn: []model.Outcome{model.Improved, model.Worsened, model.NoChange}}
	f := &fixture{t, &Outbox{Site: site, Zone: time.UTC, HistoryEnds: firstPass}, session, map[string]model.Edit{}}
	f.on(wednesday)
	return f
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (f *fixture) on(day model.Day) { f.Now = day.Start(time.UTC).Add(6 * time.Hour) }

// The verdicts that an edit can be given, besides the win of 7 points, with a range from 3.8 to 10.2, that it starts with.
var (
	regression   = newstest.Moved(model.Worsened, 6, -1, 3)
	noChange     = newstest.Moved(model.NoChange, -2, -2, 3)
	inconclusive = newstest.Moved(model.NoChange, -2, -2, 7)
	refusal      = newstest.Refused
)

func possible(e *model.Edit) { e.Confidence = 0.6 }

func waiting(reason model.Reason) func(*model.Edit) {
	return func(e *model.Edit) { e.Outcome, e.Reason, e.Measurement = model.Waiting, reason, nil }
}

// edit returns an edit of a page of its own, whose window has just been completed.
func edit(id string, changes ...func(*model.Edit)) store.Edit {
	e := store.Edit{Edit: *newstest.Win().Edit, Completed: wednesday}
	e.ID, e.Pages, e.Method = id, []string{"/" + id}, 2
	for _, change := range changes {
		change(&e.Edit)
	}
	return e
}

// judge stores verdicts as a pass does.
func (f *fixture) judge(edits ...store.Edit) {
	f.Helper()
	for _, e := range edits {
		before, known := f.edits[e.ID]
		if !known {
			before = edit(e.ID, waiting(model.NotJudged)).Edit
		}
		f.edits[e.ID] = e.Edit
		must(f.T, f.session.SaveEdits(f.Context(), []store.Edit{e}))
		must(f.T, f.QueueVerdict(f.Context(), f.session.Queries, e, before))
	}
}

// revise stores an edit that has changed without a new verdict.
func (f *fixture) revise(e store.Edit) {
	f.Helper()
	must(f.T, f.session.SaveEdits(f.Context(), []store.Edit{e}))
	must(f.T, Revise(f.Context(), f.session.Queries, []store.Edit{e}))
}

// deliver runs the last step of a pass. It may fail only where a destination does.
func (f *fixture) deliver(ctx context.Context) {
	f.Helper()
	clock := func() time.Time { return f.Now }
	_, _, err := Sender{Outbox: f.Outbox, Session: f.session, Log: zerolog.Nop(), Clock: clock, Began: f.Now}.Deliver(ctx)
	if err != nil && !strings.Contains(err.Error(), "HTTP") {
		f.Fatal(err)
	}
}

// A receiver is the other end of a generic webhook or of a chat.
type receiver struct {
	*fixture
	mu       sync.Mutex
	status   int // of its replies; 0 accepts
	accepted []string
	attempts []string // the webhook-id of each request
}

// webhook adds a generic webhook. It notes a post as its type, its edits or skill, and the verdict.
func (f *fixture) webhook(digest string, events ...model.Event) *receiver {
	r := &receiver{fixture: f}
	f.add(notify.Settings{Digest: digest, Webhook: &notify.Webhook{URL: f.serve(r.ServeHTTP), Events: events}})
	return r
}

// chat adds a chat. It notes a post as its text.
func (f *fixture) chat() *receiver {
	r := &receiver{fixture: f}
	f.add(notify.Settings{Slack: &notify.Slack{Webhook: f.serve(r.ServeHTTP)}})
	return r
}

func (f *fixture) add(to notify.Settings) {
	to.Name = fmt.Sprint(len(f.Site.Notify))
	f.Site.Notify = append(f.Site.Notify, to)
}

func (f *fixture) serve(handler http.HandlerFunc) model.Secret {
	server := httptest.NewServer(handler)
	f.Cleanup(server.Close)
	return model.Secret(server.URL)
}

func (r *receiver) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.attempts = append(r.attempts, request.Header.Get("webhook-id"))
	if r.status != 0 {
		w.WriteHeader(r.status)
		return
	}
	var post struct {
		Text, Type string
		Data       struct {
			ID, Skill, Verdict string
			Edits              json.RawMessage // a digest's list, or a skill's counts
		}
	}
	if err := json.NewDecoder(request.Body).Decode(&post); err != nil {
		r.Error(err)
	}
	words := []string{post.Type, cmp.Or(post.Data.ID, post.Data.Skill), post.Data.Verdict}
	var members []struct{ ID string }
	if json.Unmarshal(post.Data.Edits, &members) == nil {
		words = append(words, fmt.Sprint(wire.List(members, func(e struct{ ID string }) string { return e.ID })))
	}
	r.accepted = append(r.accepted, cmp.Or(post.Text, strings.Join(strings.Fields(strings.Join(words, " ")), " ")))
	fmt.Fprint(w, "ok")
}

func (r *receiver) answer(status int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.status = status
}

func (r *receiver) ids() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.attempts)
}

// gets delivers, and checks that the receiver has accepted a post that holds each text, and no other, since the last check.
func (r *receiver) gets(want ...string) {
	r.Helper()
	r.deliver(r.Context())
	r.mu.Lock()
	defer r.mu.Unlock()
	if !slices.EqualFunc(r.accepted, want, strings.Contains) {
		r.Errorf("on %s, got %q, want %q", r.today(), r.accepted, want)
	}
	r.accepted = nil
}
