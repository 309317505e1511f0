// Package passtest runs real passes over a test site, for the tests of the packages that read what a pass stores.
package passtest

import (
	"path/filepath"
	"testing"
	"time"

	"afterword/internal/config"
	"afterword/internal/model"
	"afterword/internal/site"
	"afterword/internal/store"
	"afterword/internal/testing/sitetest"
	"afterword/jobs"
)

// A Site is a test site named "docs", with a SQLite database of its own.
type Site struct {
	*sitetest.Site
	DB    *store.DB
	Lines []string // of further settings, as for [sitetest.Site.Config]

	t testing.TB
}

// New returns a site that has had no pass.
func New(t testing.TB, lines ...string) *Site {
	t.Helper()
	s := &Site{Site: sitetest.New(t), Lines: lines, t: t}
	var err error
	if s.DB, err = store.Open(t.Context(), filepath.Join(s.Dir, "afterword.db"), 1); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.DB.Close)
	return s
}

// Settings writes the site's config, and reads it back.
func (s *Site) Settings() config.Site {
	s.t.Helper()
	c, err := config.Load(s.Config(s.Lines...))
	if err != nil {
		s.t.Fatal(err)
	}
	return c.Sites[0]
}

// On returns a loader whose clock shows the start of a day.
func (s *Site) On(day int) site.Loader {
	return site.Loader{DB: s.DB, Cache: s.Dir, Clock: func() time.Time { return (sitetest.Start + model.Day(day)).Start(time.UTC) }}
}

// AsOf returns a loader with the real clock, for which a day stands in, as with --now.
func (s *Site) AsOf(day int) site.Loader {
	s.t.Helper()
	loader := site.Loader{DB: s.DB, Cache: s.Dir, Clock: time.Now}
	var err error
	if loader.Now, err = model.ParseMoment(sitetest.Date(day)); err != nil {
		s.t.Fatal(err)
	}
	return loader
}

// Pass exports the traffic up to a day, runs a pass at that day's start, and returns all of the edits. It posts nothing.
func (s *Site) Pass(day int) []model.Edit {
	s.t.Helper()
	s.Export(0, day-1)
	runner := jobs.Runner{Loader: s.On(day), Concurrency: 1}
	result, err := runner.Pass(s.t.Context(), s.Settings(), jobs.Options{List: true})
	if err != nil {
		s.t.Fatalf("the pass on day %d: %v", day, err)
	}
	return result.Edits
}
