package traffic

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"afterword/internal/model"
)

// A grid is a daily export: the counts of each page on each day.
type grid map[gridCell]model.Tally

type gridCell struct {
	day  model.Day
	page string
}

const gridStart model.Day = 20454

func newGrid(rng *rand.Rand, pages, days, visits int) grid {
	g := grid{}
	for p := range pages {
		for d := range model.Day(days) {
			n := visits/2 + rng.IntN(visits+1)
			g[gridCell{gridStart + d, fmt.Sprintf("/page-%02d", p)}] = model.Tally{Visits: n, Bounces: n / 2}
		}
	}
	return g
}

// A distortion is what an export makes of a true count.
type distortion func(gridCell, model.Tally) model.Tally

func asItIs(_ gridCell, t model.Tally) model.Tally { return t }

func scaled(by float64) distortion {
	return func(_ gridCell, t model.Tally) model.Tally {
		return model.Tally{Visits: int(by * float64(t.Visits)), Bounces: int(by * float64(t.Bounces))}
	}
}

// where applies a distortion to some cells, which are told by their day's and page's numbers.
func where(pick func(day, page int) bool, d distortion) distortion {
	return func(c gridCell, t model.Tally) model.Tally {
		var page int
		if _, err := fmt.Sscanf(c.page, "/page-%d", &page); err == nil && pick(int(c.day-gridStart), page) {
			return d(c, t)
		}
		return t
	}
}

func (g grid) export(from, through int, d distortion) grid {
	out := grid{}
	for c, t := range g {
		if gridStart+model.Day(from) <= c.day && c.day <= gridStart+model.Day(through) {
			out[c] = d(c, t)
		}
	}
	return out
}

// read saves a grid as a file, its rows of 0 visits too, and reads that.
func (g grid) read(t *testing.T) Batch {
	t.Helper()
	var text strings.Builder
	text.WriteString("date,page,visits,bounces\n")
	for c, n := range g {
		fmt.Fprintf(&text, "%s,%s,%d,%d\n", c.day, c.page, n.Visits, n.Bounces)
	}
	file := filepath.Join(t.TempDir(), "traffic.csv")
	must(t, os.WriteFile(file, []byte(text.String()), 0o666))
	batch, err := Read(t.Context(), Settings{File: file}, Request{Now: time.Now()})
	must(t, err)
	return batch
}

func gridOf(traffic model.Traffic, days model.Days) grid {
	g := grid{}
	for _, d := range traffic.Days {
		for _, c := range d.Counts {
			if days.Contains(d.Day) {
				g[gridCell{d.Day, traffic.Pages[c.Page]}] = model.Tally{Visits: int(c.Visits), Bounces: int(c.Bounces)}
			}
		}
	}
	return g
}

func TestTheStoreEqualsAFreshRead(t *testing.T) {
	for seed := range uint64(150) {
		rng := rand.New(rand.NewPCG(seed, 0))
		truth := newGrid(rng, 12, 50, []int{1, 8, 60}[seed%3])
		var stored model.Traffic
		for range rng.IntN(5) { // all of these are believed, as if the user had accepted them
			day, page := rng.IntN(50), rng.IntN(12)
			faults := []distortion{
				asItIs, where(func(int, int) bool { return rng.IntN(2) == 0 }, scaled(0.4)), scaled(2),
				where(func(_, p int) bool { return p > page }, scaled(0)),
				where(func(d, p int) bool { return p == page && d >= day }, func(gridCell, model.Tally) model.Tally { return model.Tally{Visits: 70, Bounces: 70} }),
			}
			// No two exports share only a day at their edges, where a cut and a correction look alike.
			from := 2 * rng.IntN(12)
			stored = Merge(stored, truth.export(from, from+11+2*rng.IntN(12), faults[rng.IntN(len(faults))]).read(t)).Traffic
		}
		from := 2 * rng.IntN(10)
		last := truth.export(from, from+11+2*rng.IntN(15), asItIs).read(t)
		merged, covered := Merge(stored, last), last.Traffic.Span()
		if diff := cmp.Diff(gridOf(last.Traffic, covered), gridOf(merged.Traffic, covered)); diff != "" {
			t.Fatalf("seed %d, within the last export:\n%s", seed, diff)
		}
		for _, outside := range []model.Days{{Until: covered.Since - 1}, {Since: covered.Until + 1}} {
			if !maps.Equal(gridOf(stored, outside), gridOf(merged.Traffic, outside)) {
				t.Fatalf("seed %d: days outside the last export changed", seed)
			}
		}
		if again := Merge(merged.Traffic, last); len(again.Changed) > 0 {
			t.Fatalf("seed %d: reading it again changed %d days", seed, len(again.Changed))
		}
	}
}

func TestWhichReadsAreBelieved(t *testing.T) {
	truth := newGrid(rand.New(rand.NewPCG(1, 0)), 40, 70, 30)
	fewerBounces := func(_ gridCell, t model.Tally) model.Tally {
		return model.Tally{Visits: t.Visits, Bounces: t.Bounces / 2}
	}
	lastPages := func(n int) distortion { return where(func(_, page int) bool { return page >= 40-n }, scaled(0)) }
	quiet := newGrid(rand.New(rand.NewPCG(1, 0)), 1, 60, 3)
	moved := grid{}
	for c, n := range truth.export(60, 69, asItIs) {
		moved[gridCell{c.day, strings.Replace(c.page, "/page-1", "/new/page-1", 1)}] = n
	}
	for name, c := range map[string]struct {
		stored, read grid
		want         string // in the error; empty if it is believed
	}{
		"more days":                    {read: truth.export(30, 69, asItIs)},
		"a few late visits everywhere": {read: truth.export(0, 69, scaled(1.04))},
		"a bot taken off one page":     {read: truth.export(0, 69, where(func(day, page int) bool { return page == 3 && day > 50 }, scaled(0)))},
		"unsettled days filled in":     {stored: truth.export(0, 59, where(func(day, _ int) bool { return day >= 58 }, scaled(0.3))), read: truth},
		"a partial read made whole":    {stored: truth.export(0, 59, lastPages(20)), read: truth},
		"a few pages deleted":          {read: truth.export(60, 69, lastPages(3))},
		"a section moved":              {read: moved},
		"a quiet site's few visits":    {stored: quiet, read: quiet.export(0, 59, where(func(day, _ int) bool { return day%10 == 5 }, scaled(2)))},
		"visits moved between days":    {read: truth.export(0, 69, func(c gridCell, t model.Tally) model.Tally { return scaled(0.7+0.6*float64(c.day%2))(c, t) })},
		"a bot's page of a few days":   {stored: truth.export(0, 59, where(func(day, page int) bool { return page == 39 && day > 9 }, scaled(0))), read: truth.export(0, 69, lastPages(1))},
		"a page missed on a few days":  {read: truth.export(53, 69, lastPages(1))},
		"a quiet holiday":              {read: truth.export(60, 69, scaled(0.1))},

		"phones only":                   {read: truth.export(40, 69, scaled(0.35)), want: "filtered by device"},
		"all but phones":                {read: truth.export(40, 69, scaled(0.85)), want: "filtered by device"},
		"views for visits":              {read: truth.export(40, 69, scaled(1.8)), want: "page views for visits"},
		"another kind of bounce":        {read: truth.export(40, 69, fewerBounces), want: "definition"},
		"one day missing":               {read: truth.export(0, 69, where(func(day, _ int) bool { return day == 20 }, scaled(0))), want: "1 settled day"},
		"half written":                  {read: truth.export(0, 69, lastPages(20)), want: "still being written"},
		"all but the last page written": {read: truth.export(0, 69, lastPages(1)), want: "such as /page-39"},
		"new days, half written":        {read: truth.export(60, 69, lastPages(20)), want: "usually have 5"},
	} {
		if c.stored == nil {
			c.stored = truth.export(0, 59, asItIs)
		}
		err := Merge(Merge(model.Traffic{}, c.stored.read(t)).Traffic, c.read.read(t)).Check(2)
		if errors.Is(err, ErrContradiction) != (c.want != "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", name, err, c.want)
		}
	}
}

func TestAnExportsEdgeDoesNotCutAStoredDay(t *testing.T) {
	truth := newGrid(rand.New(rand.NewPCG(2, 0)), 20, 40, 30)
	stored := Merge(model.Traffic{}, truth.read(t)).Traffic
	for name, timed := range map[string]bool{"daily rows": false, "page views": true} {
		read := truth.export(10, 30, where(func(day, page int) bool { return day == 30 || timed && day == 10 && page == 0 }, scaled(0.5))).read(t)
		if read.Timed = timed; len(Merge(stored, read).Changed) > 0 {
			t.Errorf("%s: a stored day was cut", name)
		}
	}
}

func TestANewerFilesZeroReplacesAnOlderFilesCount(t *testing.T) {
	dir := t.TempDir()
	for name, rows := range map[string]string{
		"a.csv": "2026-01-01,/a,5,1\n2026-01-02,/a,70,70\n2026-01-02,/b,4,2\n2026-01-03,/a,5,1\n",
		"b.csv": "2025-12-01,/a,0,0\n2026-01-01,/a,5,1\n2026-01-02,/a,0,0\n2026-01-04,/a,6,1\n",
	} {
		must(t, os.WriteFile(filepath.Join(dir, name), []byte("date,page,visits,bounces\n"+rows), 0o666))
	}
	read, err := Read(t.Context(), Settings{File: "*.csv", Dir: dir}, Request{})
	must(t, err)
	second := model.Days{Since: gridStart + 1, Until: gridStart + 1}
	if diff := cmp.Diff(grid{{gridStart + 1, "/b"}: {Visits: 4, Bounces: 2}}, gridOf(read.Traffic, second)); diff != "" || covers(read.Covered, gridStart-1) {
		t.Errorf("it covers %v\n%s", read.Covered, diff)
	}
}

func TestAMendedParserReachesStoredDays(t *testing.T) {
	views, old := "time,page,visitor\n", grid{}
	for day := gridStart; day < gridStart+20; day++ {
		for visitor := range 20 { // older code took the jump for a second page
			views += fmt.Sprintf("%sT10:00:00Z,/a,%[1]s-%[2]d\n%[1]sT10:00:05Z,/a#usage,%[1]s-%[2]d\n", day, visitor)
		}
		old[gridCell{day, "/a"}] = model.Tally{Visits: 20}
	}
	file := filepath.Join(t.TempDir(), "views.csv")
	must(t, os.WriteFile(file, []byte(views), 0o666))
	stored, request := Merge(model.Traffic{}, old.read(t)).Traffic, Request{Have: State{Series: "file views.csv (an older name)"}}
	for pass := range 2 {
		read, err := Read(t.Context(), Settings{File: file}, request)
		must(t, err)
		merged := Merge(stored, read)
		if err := merged.Check(2); (err == nil) != (pass == 0) || len(merged.Changed) != 20 || read.State.Series != request.Have.Series {
			t.Errorf("read %d: %d days of %q changed, and %v", pass+1, len(merged.Changed), read.State.Series, err)
		}
		request.Have = read.State.Unread()
	}
}

func TestANewZoneReplacesTheDaysAtTheEnds(t *testing.T) {
	one := func(visits int) model.Tally { return model.Tally{Visits: visits} }
	stored := grid{{gridStart, "/a"}: one(2), {gridStart + 1, "/a"}: one(9), {gridStart + 2, "/a"}: one(9), {gridStart + 3, "/a"}: one(9)}
	// The first day's visits have all moved to the second, and the last day has lost some to the one before.
	want := grid{{gridStart + 1, "/a"}: one(11), {gridStart + 2, "/a"}: one(12), {gridStart + 3, "/a"}: one(6)}
	read := want.read(t)
	read.Timed, read.Rezoned = true, true
	if diff := cmp.Diff(want, gridOf(Merge(stored.read(t).Traffic, read).Traffic, model.Days{})); diff != "" {
		t.Error(diff)
	}
}
