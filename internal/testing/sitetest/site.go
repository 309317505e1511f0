// Package sitetest builds whole sites for tests of the pass: a real repository,
// a traffic file with effects planted in it, a config, and a webhook receiver.
package sitetest

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"afterword/internal/model"
	"afterword/internal/sim"
	"afterword/internal/testing/gittest"
	"afterword/internal/testing/pgtest"
)

// Start is day 0 of every site: 2026-01-01.
const Start model.Day = 20454

// Days is how many days of traffic a site has.
const Days = 240

// Date returns day n as YYYY-MM-DD.
func Date(n int) string { return (Start + model.Day(n)).String() }

// Noon returns the middle of day n.
func Noon(n int) time.Time { return (Start + model.Day(n)).Start(time.UTC).Add(12 * time.Hour) }

// A Site is 30 busy Markdown pages, written on day 0. Page i is docs/page-i.md, at /page-i.
type Site struct {
	Repo    *gittest.Repo
	Traffic *sim.Site
	Dir     string // holds the config and the traffic file
	Hook    *Receiver

	t      testing.TB
	titles int
}

// New returns a site that nobody has edited, whose pages hardly drift.
func New(t testing.TB) *Site {
	s := &Site{Repo: gittest.New(t), Dir: t.TempDir(), Hook: NewReceiver(t), t: t}
	s.Traffic = sim.New(sim.Options{Seed: 7, Pages: 30, Daily: 9000, Start: Start, Days: Days, PageDrift: 0.01, SectionDrift: 0.01, VisitDrift: 0.02})
	for i := range s.Traffic.Pages {
		s.Traffic.Pages[i] = fmt.Sprintf("/page-%d", i)
	}
	s.Repo.At(Noon(0)).Commit("Write the docs", s.Retitled(s.Traffic.All()...))
	return s
}

// Retitled returns the files of some pages, each with a title that it has not had before.
func (s *Site) Retitled(pages ...int) gittest.Files {
	s.titles++
	files := gittest.Files{}
	for _, i := range pages {
		title := strings.Repeat(fmt.Sprintf(" take%dof%d", s.titles, i), 3)
		files[fmt.Sprintf("docs/page-%d.md", i)] = fmt.Sprintf("#%s\n\nPage %d tells a reader what to do, and then why it is worth doing.\n", title, i)
	}
	return files
}

// Edit commits new titles at noon on a day, moves the pages' rate by points from the next, and returns the commit.
func (s *Site) Edit(day int, message string, points float64, pages ...int) string {
	s.Plant(day, points, pages...)
	return s.Repo.At(Noon(day)).Commit(message, s.Retitled(pages...))
}

// Plant moves the pages' rate by points from the day after day.
func (s *Site) Plant(day int, points float64, pages ...int) {
	s.Traffic.Plant(pages, Start+model.Day(day)+1, points)
}

// Export writes the days from..through as the site's traffic file, and returns its path.
func (s *Site) Export(from, through int) string {
	var text bytes.Buffer
	if err := s.Traffic.Copy(Start+model.Day(from), Start+model.Day(through), 0).WriteCSV(&text); err != nil {
		s.t.Fatal(err)
	}
	return s.Write("traffic.csv", text.String())
}

// Write puts a file in the site's folder, and returns its path.
func (s *Site) Write(name, text string) string {
	path := filepath.Join(s.Dir, name)
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		s.t.Fatal(err)
	}
	return path
}

// Config writes a config for the site "docs", which posts to Hook, and returns its path.
// Each of more is a line of YAML with a further site setting, or one to use instead.
func (s *Site) Config(more ...string) string {
	text := "sites:\n  - name: docs\n"
	usual := []string{
		fmt.Sprintf("repo: %q", s.Repo.Dir),
		"traffic: {file: traffic.csv}",
		fmt.Sprintf("notify: [{webhook: {url: %q, secret: %q}}]", s.Hook.URL, Secret),
	}
	written := map[string]bool{}
	for _, line := range append(more, usual...) {
		if key, _, _ := strings.Cut(line, ":"); !written[key] {
			written[key] = true
			text += "    " + line + "\n"
		}
	}
	return s.Write("afterword.yaml", text)
}

// EachDatabase runs a test on a new SQLite database and on a new Postgres one.
// The package's TestMain must call pgtest.Stop.
func EachDatabase(t *testing.T, test func(t *testing.T, address string)) {
	t.Run("sqlite", func(t *testing.T) { test(t, filepath.Join(t.TempDir(), "afterword.db")) })
	t.Run("postgres", func(t *testing.T) { test(t, pgtest.URL(t)) })
}
