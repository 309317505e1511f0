package judge

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"afterword/internal/model"
	"afterword/internal/sim"
)

// A calendar is which pages of a site changed on which days.
type calendar struct {
	pages   []string
	entries []entry // in order of day
}

type entry struct {
	day      model.Day
	page     int
	agent    bool
	kind     string // new, delete, title or edit
	material bool
}

// readCalendar reads a file of date,page,by,kind,words,size.
func readCalendar(t *testing.T, name string) (c calendar) {
	t.Helper()
	for _, row := range readData(t, name) {
		if !slices.Contains(c.pages, row[1]) {
			c.pages = append(c.pages, row[1])
		}
		words, size := float64(parseCount(t, row[4])), float64(parseCount(t, row[5]))
		material := row[3] == "title" || row[3] == "edit" && words > max(0.05*size, 3)
		c.entries = append(c.entries, entry{parseDay(t, row[0]), slices.Index(c.pages, row[1]), row[2] == "agent", row[3], material})
	}
	return c
}

// busyCalendar makes up 450 days of a site with an edit on most days, mostly to its first pages.
func busyCalendar() (c calendar) {
	const pages, start = 120, 19000
	rng := rand.New(rand.NewPCG(*labSeed, 7))
	for page := range pages {
		c.pages, c.entries = append(c.pages, fmt.Sprintf("/s%d/page-%d", page%5, page)), append(c.entries, entry{day: start, page: page, kind: "new"})
	}
	for day := model.Day(start + 1); day < start+450; day += model.Day(1 + rng.IntN(3)) {
		agent := rng.IntN(2) == 0
		for range 1 + int(2*rng.ExpFloat64()) {
			c.entries = append(c.entries, entry{day, int(pages * rng.Float64() * rng.Float64()), agent, "edit", true})
		}
	}
	return c
}

// simulate returns traffic for the calendar's days. The more a page is edited, the busier it tends to be.
func (c calendar) simulate(rng *rand.Rand, daily float64) *sim.Site {
	start := c.entries[0].day
	s := sim.New(sim.Options{Seed: rng.Uint64(), Pages: len(c.pages), Daily: daily, Start: start, Days: int(c.entries[len(c.entries)-1].day-start) + 1})
	interest := make([]float64, len(c.pages))
	for _, e := range c.entries {
		interest[e.page]++
	}
	for page := range interest {
		interest[page] = math.Log(interest[page]) + 0.7*rng.NormFloat64()
	}
	cells := slices.Clone(s.Cells)
	for rank, page := range slices.SortedFunc(slices.Values(s.All()), func(a, b int) int { return cmp.Compare(interest[b], interest[a]) }) {
		s.Cells[page] = cells[rank]
	}
	s.Pages = slices.Clone(c.pages)
	unpublished := map[int]model.Day{} // since when
	for page := range c.pages {
		unpublished[page] = start
	}
	for _, e := range c.entries {
		if since, ok := unpublished[e.page]; ok {
			s.Alter([]int{e.page}, since, e.day, nobody)
			delete(unpublished, e.page)
		}
		if e.kind == "delete" {
			unpublished[e.page] = e.day + 1
		}
	}
	for page, since := range unpublished {
		s.Alter([]int{page}, since, s.End(), nobody)
	}
	return s
}

// take returns the calendar's pages of a real site.
func (c calendar) take(rng *rand.Rand, whole *sim.Site) *sim.Site {
	s := whole.Copy(c.entries[0].day, whole.End(), rng.Uint64())
	cells := make([][]sim.Cell, len(c.pages))
	for page, url := range c.pages {
		if i := slices.Index(s.Pages, url); i >= 0 {
			cells[page] = s.Cells[i]
		} else {
			cells[page] = make([]sim.Cell, len(s.Cells[0]))
		}
	}
	s.Pages, s.Cells = slices.Clone(c.pages), cells
	return s
}

// A truth draws an edit's step, in log-odds.
type truth func(rng *rand.Rand, skill string) float64

func idle(*rand.Rand, string) float64 { return 0 }

// mixed moves three edits in ten: most by about 7 points, and a few by about 20.
func mixed(rng *rand.Rand, _ string) float64 {
	sign := float64(2*rng.IntN(2) - 1)
	switch u := rng.Float64(); {
	case u < 0.03:
		return 0.9 * sign
	case u < 0.3:
		return 0.3 * sign
	}
	return 0
}

// oneGoodSkill gives skill-0 about 3 points with each edit.
func oneGoodSkill(rng *rand.Rand, skill string) float64 {
	if skill == "skill-0" {
		return 0.08*rng.NormFloat64() - 0.13
	}
	return 0.08 * rng.NormFloat64()
}

// A replay is a calendar laid over traffic, with known steps. An edit is one author's changes of a day.
type replay struct {
	*repo
	edits []plantedEdit
}

type plantedEdit struct {
	model.Edit
	day   model.Day
	pages []int
	step  float64
}

func (c calendar) replay(rng *rand.Rand, site *sim.Site, draw truth) replay {
	r := replay{repo: &repo{Site: site, pages: make([]model.Page, len(c.pages))}}
	index := map[string]int{}
	for _, e := range c.entries {
		skill := ""
		if e.agent {
			skill = fmt.Sprint("skill-", int(e.day)%3)
		}
		id, published := e.day.String()+skill, len(r.pages[e.page].Events) > 0 && r.last(e.page).URL != ""
		if e.day > site.End() || published && e.kind != "delete" && !e.material {
			continue
		}
		change := r.change(e.day, e.page).by(skill)
		change.Change.Edit = id
		if change.moveTo(c.pages[e.page]); e.kind == "delete" {
			change.moveTo("")
		}
		if !published || !e.material {
			continue
		}
		if _, ok := index[id]; !ok {
			index[id] = len(r.edits)
			r.edits = append(r.edits, plantedEdit{Edit: model.Edit{ID: id, Skill: skill, Landed: noon(e.day)}, day: e.day, step: draw(rng, skill)})
		}
		if edit := &r.edits[index[id]]; !slices.Contains(edit.pages, e.page) {
			edit.pages = append(edit.pages, e.page)
		}
	}
	r.plant()
	return r
}

// plant turns visits over, so that each page's log-odds move by the sum of its edits' steps.
func (r replay) plant() {
	shifts := make([][]float64, len(r.Pages))
	for page := range shifts {
		shifts[page] = make([]float64, len(r.Cells[page])+1)
	}
	for _, e := range r.edits {
		for _, page := range e.pages {
			shifts[page][e.day+1-r.Start] += e.step
		}
	}
	for page, cells := range r.Cells {
		usual, shift := r.Tally(page, r.Start, r.End()).Add(model.Tally{Visits: 2, Bounces: 1}).Percent(), 0.0
		for day := range cells {
			if shift += shifts[page][day]; shift != 0 {
				cells[day] = r.Turn(cells[day], usual, 100/(1+(100/usual-1)*math.Exp(-shift))-usual)
			}
		}
	}
}

// scored returns the edits with 12 weeks of traffic before them and 60 days after.
func (r replay) scored() []plantedEdit {
	return slices.DeleteFunc(slices.Clone(r.edits), func(e plantedEdit) bool { return e.day < r.Start+84 || e.day > r.End()-60 })
}

// A tableRow is how a calendar's edits fared. A changed page's readers are its visits in the 28 days before.
type tableRow struct {
	answered, readers, found, falsely, announced, wrong rate
	lost                                                map[model.Reason]int // readers, by why they got no answer
}

func (row *tableRow) add(r replay, e plantedEdit, v model.Verdict) {
	row.answered.add(v.Outcome.Measured())
	for _, page := range e.pages {
		readers, reason := r.Tally(page, e.day-28, e.day-1).Visits, v.Reason
		if i := slices.IndexFunc(v.LeftOut, func(p model.LeftOut) bool { return p.Page == r.Pages[page] }); i >= 0 {
			reason = "page:" + v.LeftOut[i].Reason
		}
		if row.readers.tries += readers; reason == "" {
			row.readers.hits += readers
		} else {
			row.lost[reason] += readers
		}
	}
	right := v.Outcome == model.Improved && e.step < 0 || v.Outcome == model.Worsened && e.step > 0
	announced := claims(v.Outcome) && v.Confidence >= 0.8
	if e.step != 0 {
		row.found.add(right)
		row.announced.add(right && announced)
	} else if v.Outcome.Measured() {
		row.falsely.add(claims(v.Outcome))
	}
	if announced {
		row.wrong.add(!right)
	}
}

func (row *tableRow) String() string {
	lost := map[model.Reason]string{}
	for reason, n := range row.lost {
		lost[reason] = fmt.Sprintf("%.1f", 100*float64(n)/float64(row.readers.tries))
	}
	return fmt.Sprintf("answers %v, with %.1f%% of the readers; finds %v; false %v; announces %v, wrongly %v; lost %v",
		row.answered, 100*row.readers.share(), row.found, row.falsely, row.announced, row.wrong, lost)
}

// replays runs a calendar over several draws of traffic and truth.
func replays(t *testing.T, c calendar, traffic func(*rand.Rand) *sim.Site, draw truth, runs int) *tableRow {
	t.Helper()
	row := &tableRow{lost: map[model.Reason]int{}}
	for run := range runs {
		rng := rand.New(rand.NewPCG(*labSeed, uint64(run)))
		r := c.replay(rng, traffic(rng), draw)
		s := r.site(defaults, r.End()+1)
		for _, e := range r.scored() {
			row.add(r, e, must(s.Edit(t.Context(), e.Edit)).Verdict)
		}
	}
	t.Log(row)
	row.falsely.atMost(t, "false verdicts", 0.05)
	return row
}

func (c calendar) at(daily float64) func(*rand.Rand) *sim.Site {
	return func(rng *rand.Rand) *sim.Site { return c.simulate(rng, daily) }
}

// reaches checks how much gets an answer. A few wide edits have many of the readers, so that share varies by several points between runs.
func (row *tableRow) reaches(t *testing.T, readers, found float64) {
	t.Helper()
	if got := row.readers.share(); got < readers-0.1 {
		t.Errorf("answers for %.0f%% of the readers, want about %.0f%%", 100*got, 100*readers)
	}
	row.found.atLeast(t, "effects found", found)
	row.wrong.atMost(t, "wrong announcements", 0.1)
}

func (row *tableRow) keepsQuiet(t *testing.T, runs int) {
	t.Helper()
	if row.wrong.tries > (runs+1)/2 {
		t.Errorf("%d announcements in %d runs in which no edit did anything", row.wrong.tries, runs)
	}
}

func TestABusyCalendar(t *testing.T) {
	c := busyCalendar()
	replays(t, c, c.at(10000), mixed, 1).reaches(t, 0.9, 0.5)
	replays(t, c, c.at(10000), idle, 1).keepsQuiet(t, 1)
}

func TestRealCalendars(t *testing.T) {
	tutorial := needReal(t)[1].site
	mintlify, spack, runs := readCalendar(t, "mintlify_calendar.csv"), readCalendar(t, "spack_tutorial_calendar.csv"), max(edits(0)/250, 1)
	t.Run("Mintlify 10000", func(t *testing.T) { replays(t, mintlify, mintlify.at(10000), mixed, runs).reaches(t, 0.9, 0.5) })
	t.Run("Mintlify 1500", func(t *testing.T) { replays(t, mintlify, mintlify.at(1500), mixed, runs).reaches(t, 0.8, 0.25) })
	t.Run("Mintlify idle", func(t *testing.T) { replays(t, mintlify, mintlify.at(10000), idle, runs).keepsQuiet(t, runs) })
	t.Run("Spack tutorial", func(t *testing.T) {
		replays(t, spack, func(rng *rand.Rand) *sim.Site { return spack.take(rng, tutorial) }, mixed, 5*runs).reaches(t, 0.9, 0.3)
	})
}

func TestRealCalendarSkills(t *testing.T) {
	needReal(t)
	c := readCalendar(t, "mintlify_calendar.csv")
	for daily, want := range map[float64]float64{1500: 0.85, 200: 0.3} {
		var found, wrong rate
		for run := range edits(50) / 50 {
			rng := rand.New(rand.NewPCG(*labSeed, uint64(run)))
			r := c.replay(rng, c.simulate(rng, daily), oneGoodSkill)
			var list []model.Edit
			for _, e := range r.edits {
				if e.Skill != "" {
					list = append(list, e.Edit)
				}
			}
			_, estimates := r.estimated(t, list)
			found.add(Score(nil, current(estimates, "skill-0"), "en").Outcome == model.Improved)
			for _, skill := range []string{"skill-1", "skill-2", ""} {
				wrong.add(claims(Score(nil, current(estimates, skill), "en").Outcome))
			}
		}
		t.Logf("%g visits a day: found %v, false %v", daily, found, wrong)
		found.atLeast(t, "good skills found", want)
		wrong.atMost(t, "false verdicts on skills", 0.05)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
