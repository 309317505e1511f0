package judge

import (
	"cmp"
	"context"
	"encoding/csv"
	"flag"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sort"
	"strconv"
	"testing"

	"afterword/internal/model"
	"afterword/internal/sim"
)

// The lab makes edits that changed nothing, on simulated and on real traffic,
// so that every improved or worsened is known to be false. docs/accuracy.md has
// the commands that turn these tests into its figures.

var (
	editsFlag = flag.Int("edits", 0, "edits for each row of the figures; 0 runs the quick tests")
	labSeed   = flag.Uint64("seed", 1, "the seed of the lab's edits")
)

var (
	defaults = Settings{Settle: 2, MaxMargin: 8, MinVisits: 100}
	noFloors = Settings{Settle: 2, MaxMargin: 100, MinVisits: 1}
)

// tail is the days that follow a landing: the longest window, and time to settle.
const tail = Lookahead + 4

// edits returns how many edits a test makes.
func edits(quick int) int { return cmp.Or(*editsFlag, quick) }

// A ground is traffic to make edits on.
type ground struct {
	name    string
	site    *sim.Site
	pages   []model.Page // its history, if it has a repository
	history model.Day    // before each landing; 0 is 5 to 12 weeks
}

func simulated(name string, pages int, daily float64) ground {
	return simulatedWith(name, sim.Options{Pages: pages, Daily: daily})
}

// simulatedWith returns years of traffic, so that edits seldom share days.
func simulatedWith(name string, o sim.Options) ground {
	o.Seed, o.Start, o.Days = *labSeed, 18000, 2000+10**editsFlag
	return ground{name: name, site: sim.New(o)}
}

// realGrounds returns the real sites. If AFTERWORD_TEST_DATA is unset it returns none, and a subtest says that they were skipped.
func realGrounds(t *testing.T) (grounds []ground) {
	t.Helper()
	if os.Getenv("AFTERWORD_TEST_DATA") == "" {
		t.Run("real", func(t *testing.T) { needReal(t) })
		return nil
	}
	for _, name := range []string{"spack_docs", "spack_tutorial"} {
		rows := readData(t, name+".csv")
		s, index := &sim.Site{Start: parseDay(t, rows[0][0])}, map[string]int{}
		days := parseDay(t, rows[len(rows)-1][0]) - s.Start + 1
		for _, row := range rows {
			url := model.PagePath(row[1])
			if _, ok := index[url]; !ok {
				index[url] = len(s.Pages)
				s.Pages, s.Cells = append(s.Pages, url), append(s.Cells, make([]sim.Cell, days))
			}
			cell := &s.Cells[index[url]][parseDay(t, row[0])-s.Start]
			*cell = cell.Add(sim.Cell{Visits: parseCount(t, row[2]), Bounces: parseCount(t, row[3])})
		}
		grounds = append(grounds, ground{name: name, site: s})
	}
	return grounds
}

func needReal(t *testing.T) []ground {
	t.Helper()
	if os.Getenv("AFTERWORD_TEST_DATA") == "" {
		t.Skip("AFTERWORD_TEST_DATA is not set")
	}
	return realGrounds(t)
}

func readData(t *testing.T, name string) [][]string {
	t.Helper()
	f, err := os.Open(filepath.Join(os.Getenv("AFTERWORD_TEST_DATA"), name))
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	rows, err := csv.NewReader(f).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	return rows[1:]
}

func parseDay(t *testing.T, s string) model.Day {
	day, err := model.ParseDay(s)
	if err != nil {
		t.Fatal(err)
	}
	return day
}

func parseCount(t *testing.T, s string) int32 {
	n, err := strconv.ParseInt(s, 10, 32)
	if err != nil {
		t.Fatal(err)
	}
	return int32(n)
}

// A labEdit is an edit that changed nothing, with its own copy of the traffic.
type labEdit struct {
	*sim.Site
	rng     *rand.Rand
	landing model.Day
	edited  []int
	taken   []int        // by earlier edits
	pages   []model.Page // the history before it, if there is a repository
}

// placebos makes n edits, taking the ways of picking in turn.
func (g ground) placebos(n int, picks ...pick) func(yield func(labEdit) bool) {
	return func(yield func(labEdit) bool) {
		rng := rand.New(rand.NewPCG(*labSeed, uint64(len(g.site.Pages))))
		for i := range n {
			p := labEdit{rng: rng, pages: g.pages, landing: g.site.Start + Lookback + model.Day(rng.IntN(int(g.site.End()-g.site.Start)-Lookback-tail))}
			history := cmp.Or(g.history, []model.Day{35, 56, 84, 84}[rng.IntN(4)])
			p.Site = g.site.Copy(p.landing-history, p.landing+tail, rng.Uint64())
			if p.edited = p.choose(picks[i%len(picks)]); p.edited != nil && !yield(p) {
				return
			}
		}
	}
}

func (p labEdit) judge(settings Settings, window int) model.Judgement {
	if p.pages != nil {
		r := &repo{Site: p.Site, pages: slices.Clone(p.pages), commits: 1 << 20}
		for _, page := range p.edited { // the edit's event goes in its place among the page's own
			events := r.pages[page].Events
			at := sort.Search(len(events), func(i int) bool { return events[i].Change.Arrived.After(noon(p.landing)) })
			r.pages[page].Events = slices.Clone(events[:at])
			r.change(p.landing, page).by("placebo").Change.Edit = "placebo"
			r.pages[page].Events = append(r.pages[page].Events, events[at:]...)
		}
		e := model.Edit{ID: "placebo", Skill: "placebo", Landed: noon(p.landing)}
		return must(r.site(settings, p.End()+1).EditOver(context.Background(), e, window))
	}
	urls := make([]string, len(p.edited))
	for i, page := range p.edited {
		urls[i] = p.Pages[page]
	}
	return must(Measure(context.Background(), p.Traffic(), settings, p.End()+1, p.landing, urls, window))
}

// A pick is a way in which skills choose pages: the first few, in order of a
// score, of a random share of those with recent visits.
type pick struct {
	name  string
	count int
	score func(p labEdit, page int) float64
	pool  func(p labEdit, read []int) []int
}

var (
	random   = pick{"random", 6, nil, nil}
	worst    = pick{"worst", 3, labEdit.recentRate, twoThirds}
	slipped  = pick{"slipped", 3, labEdit.recentRise, twoThirds}
	alwaysUp = pick{"always bad", 3, labEdit.usualRate, twoThirds}
	busiest  = pick{"busiest", 6, nil, top(12)}
	single   = pick{"single", 1, nil, top(15)}
	section  = pick{"section", 6, nil, oneSection}
	allPicks = []pick{random, worst, slipped, busiest, single, section}
)

func (p labEdit) choose(k pick) []int {
	read := slices.DeleteFunc(p.All(), func(page int) bool { return p.recent(page).Visits < 10 || slices.Contains(p.taken, page) })
	if len(read) < min(k.count, 6)+8 {
		return nil
	}
	p.rng.Shuffle(len(read), func(i, j int) { read[i], read[j] = read[j], read[i] })
	if k.pool != nil {
		read = k.pool(p, read)
	}
	if k.score != nil {
		slices.SortFunc(read, func(a, b int) int { return cmp.Compare(k.score(p, b), k.score(p, a)) })
	}
	return read[:min(k.count, len(read))]
}

func (p labEdit) recent(page int) model.Tally { return p.Tally(page, p.landing-14, p.landing-1) }
func (p labEdit) recentRate(page int) float64 { return p.recent(page).Percent() }
func (p labEdit) usualRate(page int) float64  { return p.Tally(page, p.Start, p.landing-1).Percent() }

func (p labEdit) recentRise(page int) float64 {
	return p.recentRate(page) - p.Tally(page, p.landing-42, p.landing-15).Add(model.Tally{Visits: 2, Bounces: 1}).Percent()
}

func twoThirds(_ labEdit, read []int) []int { return read[:len(read)*2/3] }

func top(n int) func(labEdit, []int) []int {
	return func(p labEdit, read []int) []int {
		busy := slices.SortedFunc(slices.Values(read), func(a, b int) int { return p.recent(b).Visits - p.recent(a).Visits })
		return slices.DeleteFunc(read, func(page int) bool { return !slices.Contains(busy[:min(n, len(busy))], page) })
	}
}

func oneSection(p labEdit, read []int) []int {
	folder := path.Dir(p.Pages[read[0]])
	return slices.DeleteFunc(read, func(page int) bool { return path.Dir(p.Pages[page]) != folder })
}
