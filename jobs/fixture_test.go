package jobs_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/rs/zerolog"

	"afterword/internal/config"
	"afterword/internal/model"
	"afterword/internal/site"
	"afterword/internal/store"
	"afterword/internal/testing/pgtest"
	"afterword/internal/testing/sitetest"
	"afterword/jobs"
)

func TestMain(m *testing.M) {
	defer pgtest.Stop()
	m.Run()
}

// A fixture is a site, and a database to run passes over it in.
type fixture struct {
	*sitetest.Site
	t        *testing.T
	db       *store.DB
	settings []string // further lines of the site's config
	log      strings.Builder
}

// eachDatabase runs a test with a new site on SQLite, and with another on Postgres.
func eachDatabase(t *testing.T, test func(t *testing.T, f *fixture)) {
	t.Parallel()
	sitetest.EachDatabase(t, func(t *testing.T, address string) {
		test(t, &fixture{Site: sitetest.New(t), t: t, db: open(t, address)})
	})
}

func open(t *testing.T, address string) *store.DB {
	t.Helper()
	db, err := store.Open(t.Context(), address, 2)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(db.Close)
	return db
}

// runner returns a runner for the start of a day.
func (f *fixture) runner(day int) *jobs.Runner {
	now, err := model.ParseMoment(sitetest.Date(day))
	if err != nil {
		f.t.Fatal(err)
	}
	return &jobs.Runner{Loader: site.Loader{DB: f.db, Clock: time.Now, Now: now, Cache: f.Dir}, Log: zerolog.New(zerolog.SyncWriter(&f.log)), Concurrency: 2}
}

func (f *fixture) site() config.Site {
	f.t.Helper()
	c, err := config.Load(f.Config(f.settings...))
	if err != nil {
		f.t.Fatal(err)
	}
	return c.Sites[0]
}

// try runs a pass at the start of a day.
func (f *fixture) try(day int, opts jobs.Options) (jobs.Result, error) {
	opts.List = true
	return f.runner(day).Pass(f.t.Context(), f.site(), opts)
}

func (f *fixture) pass(day int, opts jobs.Options) jobs.Result {
	f.t.Helper()
	result, err := f.try(day, opts)
	if err != nil {
		f.t.Fatalf("day %d: %v", day, err)
	}
	return result
}

// run is a scheduled pass, with the traffic exported up to the day before.
func (f *fixture) run(day int) jobs.Result {
	f.t.Helper()
	f.Export(0, day-1)
	return f.pass(day, jobs.Options{Deliver: true})
}

// want checks each edit's skill, and its reason or else its verdict.
func (f *fixture) want(result jobs.Result, want ...string) {
	f.t.Helper()
	var got []string
	for _, e := range result.Edits {
		verdict := string(e.Outcome)
		if e.Reason != "" {
			verdict = string(e.Reason)
		}
		got = append(got, strings.TrimSpace(e.Skill+" "+verdict))
	}
	if fmt.Sprintf("%q", got) != fmt.Sprintf("%q", want) {
		f.t.Fatalf("the edits are %q, want %q\n%+v", got, want, result.Edits)
	}
}

func (f *fixture) wantPosts(n int) []sitetest.Post {
	f.t.Helper()
	posts := f.Hook.Posts()
	if len(posts) != n {
		f.t.Fatalf("got %d posts, want %d: %+v", len(posts), n, posts)
	}
	return posts
}

func (f *fixture) wantLog(text string) {
	f.t.Helper()
	if !strings.Contains(f.log.String(), text) {
		f.t.Errorf("the log does not say %q:\n%s", text, f.log.String())
	}
}

func (f *fixture) followUps() []model.FollowUp {
	f.t.Helper()
	all, err := f.db.FollowUps(f.t.Context(), "docs")
	if err != nil {
		f.t.Fatal(err)
	}
	return all
}

// win lands, on day 90, an edit that truly helps. A pass the day before makes it news, not history.
func (f *fixture) win() (commit string) {
	f.run(89)
	return f.Edit(90, "Retitle\n\nSkill: titles", -10, 1, 2, 3)
}
