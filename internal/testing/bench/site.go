// Package bench generates docs sites of any size, and its benchmarks time the
// built program on them. Equal shapes give equal sites, down to the commits' hashes.
package bench

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"

	"afterword/internal/model"
	"afterword/internal/sim"
)

// The parts of a site's folder.
const (
	RepoDir     = "repo"
	TrafficFile = "traffic.csv"
)

const (
	firstDay model.Day = 19723 // 2024-01-01
	// visitsPerPage, a day, leaves even the quietest page a row on most days.
	visitsPerPage = 35
)

// A Shape describes a site. Commits includes those that make the Edits.
type Shape struct {
	Pages, Days, Commits, Edits int
	// Crowded has the skills edit more pages at a time, and never leave a busy one alone for long.
	Crowded bool
	Seed    uint64
}

// The sites that the benchmarks use.
var (
	Small     = Shape{Pages: 40, Days: 180, Commits: 100, Edits: 10}
	Large     = Shape{Pages: 2000, Days: 730, Commits: 10_000, Edits: 1000}
	ManyPages = Shape{Pages: 20_000, Days: 730, Commits: 10_000, Edits: 1000}
	ManyEdits = Shape{Pages: 2000, Days: 730, Commits: 19_000, Edits: 10_000}
	Crowded   = Shape{Pages: 2000, Days: 730, Commits: 10_000, Edits: 1000, Crowded: true}
	// Tenant has had an edit a day for long enough that one is due on most days.
	Tenant = Shape{Pages: 40, Days: quietDays + 20, Commits: 60, Edits: 20}
)

// A Site is a folder with a checkout and a traffic file.
type Site struct {
	Shape
	Dir   string
	Today model.Day // the first day with no traffic and no commits

	rng     *rand.Rand
	traffic *sim.Site
	pages   []*page // the busiest first
}

// Generate writes a site into dir. It needs the git program.
func Generate(dir string, shape Shape) (*Site, error) {
	s := &Site{Shape: shape, Dir: dir, Today: firstDay + model.Day(shape.Days), rng: rand.New(rand.NewPCG(1+shape.Seed, 1))}
	s.traffic = sim.New(sim.Options{Seed: 1 + shape.Seed, Pages: shape.Pages, Daily: visitsPerPage * float64(shape.Pages), Start: firstDay, Days: shape.Days})
	for _, url := range s.traffic.Pages {
		s.pages = append(s.pages, newPage(url, s.rng))
	}
	if err := s.writeRepository(); err != nil {
		return nil, err
	}
	f, err := os.Create(filepath.Join(dir, TrafficFile))
	if err != nil {
		return nil, err
	}
	return s, errors.Join(s.traffic.WriteCSV(f), f.Close())
}

// NextDay lets a day go by: a skill makes one commit, and the traffic file gains
// a day, which repeats the same weekday of the last simulated week.
func (s *Site) NextDay() error {
	day := s.Today
	s.Today++
	if err := s.push(s.skillEdit(day, 0)); err != nil {
		return err
	}
	var rows []byte
	for page, cells := range s.traffic.Cells {
		if c := cells[s.Days-7+int(day-s.traffic.End()-1)%7]; c.Visits > 0 {
			rows = fmt.Appendf(rows, "%s,%s,%d,%d\n", day, s.traffic.Pages[page], c.Visits, c.Bounces)
		}
	}
	f, err := os.OpenFile(filepath.Join(s.Dir, TrafficFile), os.O_APPEND|os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	_, err = f.Write(rows)
	return errors.Join(err, f.Close())
}

// Draft retitles a page in the work tree, commits nothing, and returns the work tree's patch.
func (s *Site) Draft() (string, error) {
	draft := *s.pages[0]
	draft.retitle(s.rng)
	if err := os.WriteFile(filepath.Join(s.Dir, RepoDir, draft.file()), []byte(draft.text()), 0o666); err != nil {
		return "", err
	}
	return s.Git(nil, "diff", "--", draft.file())
}
