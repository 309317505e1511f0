package judge

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"afterword/internal/model"
)

// A movingSite has twenty pages, of which an edit on moveDay changes the first four.
// Its tests say at which URLs each page's readers are counted.
type movingSite struct {
	pages    []model.Page
	settings Settings
}

const moveDay model.Day = 20000

const movingEdits = 4

// A stream is some of a page's daily visits: where they enter, and how often they bounce.
type stream struct {
	url    string
	visits int
	rate   float64
}

func movingURL(page int) string { return "/Page-" + string(rune('a'+page)) }

// newMovingSite puts rename before the name of each edited page, from the edit on.
func newMovingSite(rename string) *movingSite {
	m := &movingSite{settings: Settings{Settle: 1, MaxMargin: 10, MinVisits: 100}}
	add := func(page int, day model.Day, url, edit string) {
		change := &model.Change{Path: movingURL(page), Arrived: day.Start(time.UTC), Edit: edit, Diff: model.Diff{Words: 50, Material: true}}
		if edit != "" {
			change.Claim.Skill = movingEdit.Skill
		}
		m.pages[page].Events = append(m.pages[page].Events, model.PageEvent{Commit: "c" + edit, Change: change, Material: true, URL: url, Original: url})
	}
	m.pages = make([]model.Page, 20)
	for page := range m.pages {
		if add(page, moveDay-400, movingURL(page), ""); page < movingEdits {
			add(page, moveDay, rename+movingURL(page), "edit")
		}
	}
	return m
}

var movingEdit = model.Edit{ID: "edit", Skill: "retitle", Landed: moveDay.Start(time.UTC)}

func (m *movingSite) judge(streams func(page int, day model.Day) []stream) model.Judgement {
	return must(m.site(streams).Edit(context.Background(), movingEdit))
}

// site counts the streams for 100 days before the edit and 130 after.
func (m *movingSite) site(streams func(page int, day model.Day) []stream) *Site {
	random, index := rand.New(rand.NewPCG(1, 1)), map[string]int32{}
	var traffic model.Traffic
	for day := moveDay - 100; day < moveDay+130; day++ {
		d := model.TrafficDay{Day: day}
		for page := range m.pages {
			for _, s := range streams(page, day) {
				if _, known := index[s.url]; !known {
					index[s.url], traffic.Pages = int32(len(traffic.Pages)), append(traffic.Pages, s.url)
				}
				c := model.Count{Page: index[s.url], Visits: int32(s.visits)}
				for range s.visits {
					if random.Float64() < s.rate {
						c.Bounces++
					}
				}
				d.Counts = append(d.Counts, c)
			}
		}
		traffic.Days = append(traffic.Days, d)
	}
	return New(m.pages, traffic, m.settings, moveDay+130)
}

// improvedRate is a page's rate if the edit gains 12 points.
func improvedRate(page int, day model.Day) float64 {
	if page < movingEdits && day > moveDay {
		return 0.38
	}
	return 0.5
}

func wantOutcome(t *testing.T, v model.Verdict, outcome model.Outcome, words string) {
	t.Helper()
	if v.Outcome != outcome || !strings.Contains(v.Explanation, words) {
		t.Errorf("got %s %s (%s), want %s (%s)", v.Outcome, v.Reason, v.Explanation, outcome, words)
	}
}

func TestWhatIsLeftAtAnOldURLDecidesNoVerdict(t *testing.T) {
	for name, c := range map[string]struct {
		old, new stream
		outcome  model.Outcome
		words    string
	}{
		"a stub that never bounces":   {stream{visits: 18}, stream{visits: 42, rate: 0.5}, model.CannotTell, "redirect stub"},
		"a stub that always does":     {stream{visits: 18, rate: 1}, stream{visits: 42, rate: 0.5}, model.CannotTell, "redirect stub"},
		"a stub with few visits":      {stream{visits: 4}, stream{visits: 56, rate: 0.5}, model.CannotTell, "redirect stub"},
		"an error page":               {stream{visits: 18, rate: 0.8}, stream{visits: 42, rate: 0.5}, model.CannotTell, "error page"},
		"a stub takes the impatient":  {stream{visits: 18}, stream{visits: 42, rate: 0.35}, model.CannotTell, "redirect stub"},
		"broken links lose them":      {stream{}, stream{visits: 40, rate: 0.35}, model.CannotTell, "old address redirects"},
		"a redirect by the server":    {stream{}, stream{visits: 60, rate: 0.38}, model.Improved, ""},
		"the page is served at both":  {stream{visits: 18, rate: 0.38}, stream{visits: 42, rate: 0.38}, model.Improved, ""},
		"the host ignores the rename": {stream{visits: 60, rate: 0.38}, stream{}, model.Improved, ""},
	} {
		t.Run(name, func(t *testing.T) {
			j := newMovingSite("/new").judge(func(page int, day model.Day) []stream {
				if page >= movingEdits || day <= moveDay {
					return []stream{{movingURL(page), 60, 0.5}}
				}
				c.old.url, c.new.url = movingURL(page), "/new"+movingURL(page)
				return slices.DeleteFunc([]stream{c.old, c.new}, func(s stream) bool { return s.visits == 0 })
			})
			if wantOutcome(t, j.Verdict, c.outcome, c.words); j.Verdict.WindowDays != 14 {
				t.Errorf("it took %d days, want the first window", j.Verdict.WindowDays)
			}
		})
	}
}

func TestASteadyStubFromLongAgoOnlyShortensTheBaseline(t *testing.T) {
	m := newMovingSite("")
	m.settings.FormerPrefixes = []model.FormerPrefix{{Prefix: "/old", Until: moveDay - 45}}
	j := m.judge(func(page int, day model.Day) []stream {
		if day < moveDay-45 {
			return []stream{{"/old" + movingURL(page), 60, 0.5}}
		}
		return []stream{{"/old" + movingURL(page), 6, 0}, {movingURL(page), 54, improvedRate(page, day)}}
	})
	if wantOutcome(t, j.Verdict, model.Improved, ""); j.Verdict.VisitsBefore != 60*movingEdits*recentDays {
		t.Errorf("%d visits before, want those of the last %d days", j.Verdict.VisitsBefore, recentDays)
	}
}

func TestALaterStubIsNotCreditedToASkill(t *testing.T) {
	m := newMovingSite("")
	for page := range movingEdits {
		renamed := model.PageEvent{Commit: "mv", Change: &model.Change{Arrived: (moveDay + 15).Start(time.UTC)}, URL: "/new" + movingURL(page)}
		m.pages[page].Events = append(m.pages[page].Events, renamed)
	}
	site := m.site(func(page int, day model.Day) []stream {
		if page < movingEdits && day > moveDay+15 {
			return []stream{{movingURL(page), 20, 0}, {"/new" + movingURL(page), 40, 0.5}}
		}
		return []stream{{movingURL(page), 60, 0.5}}
	})
	edit := movingEdit
	edit.Verdict = model.Verdict{Outcome: model.NoChange, WindowDays: 112} // as long as if a later edit of the skill's had extended the fit
	estimates := must(site.Skills(t.Context(), []model.Edit{edit}, nil))
	i := slices.IndexFunc(estimates, func(e model.SkillEstimate) bool { return e.Skill == edit.Skill })
	if i < 0 || math.Abs(estimates[i].Effect) > 3 {
		t.Errorf("got %+v, want the skill's effect near none", estimates)
	}
}

func TestAPageWithAStubIsNoControl(t *testing.T) {
	m := newMovingSite("")
	const firstRenamed = 14
	for page := firstRenamed; page < len(m.pages); page++ {
		renamed := model.PageEvent{Commit: "mv", Change: &model.Change{Arrived: moveDay.Start(time.UTC)}, URL: "/new" + movingURL(page)}
		m.pages[page].Events = append(m.pages[page].Events, renamed)
	}
	j := m.judge(func(page int, day model.Day) []stream {
		if page >= firstRenamed && day > moveDay {
			return []stream{{movingURL(page), 20, 0}, {"/new" + movingURL(page), 40, 0.5}}
		}
		return []stream{{movingURL(page), 60, 0.5}}
	})
	if wantOutcome(t, j.Verdict, model.NoChange, ""); j.Evidence.Controls != firstRenamed-movingEdits {
		t.Errorf("%d controls, want %d", j.Evidence.Controls, firstRenamed-movingEdits)
	}
}

func TestAMovedPrefixOrLetterCaseChangesNoCount(t *testing.T) {
	judge := func(m *movingSite, url func(page int, day model.Day) string) model.Judgement {
		j := m.judge(func(page int, day model.Day) []stream { return []stream{{url(page, day), 60, improvedRate(page, day)}} })
		wantOutcome(t, j.Verdict, model.Improved, "")
		return j
	}
	want := judge(newMovingSite(""), func(page int, _ model.Day) string { return movingURL(page) })
	lowered := judge(newMovingSite(""), func(page int, _ model.Day) string { return strings.ToLower(movingURL(page)) })

	m := newMovingSite("")
	m.settings.Prefix = "/later"
	m.settings.FormerPrefixes = []model.FormerPrefix{{Prefix: "/a", Until: moveDay - 40}, {Prefix: "/b", Until: moveDay - 9}, {Until: moveDay + 120}}
	moved := judge(m, func(page int, day model.Day) string {
		switch day -= model.Day(page); { // some pages' readers take longer to follow
		case day < moveDay-40:
			return "/a" + movingURL(page)
		case day < moveDay-9:
			return "/b" + movingURL(page)
		case day < moveDay+120:
			return movingURL(page)
		}
		return "/later" + movingURL(page)
	})
	for _, got := range []model.Judgement{lowered, moved} {
		if diff := cmp.Diff(want.Evidence, got.Evidence); diff != "" {
			t.Error(diff)
		}
	}
}

func TestAReplacedCopyIsNotCounted(t *testing.T) {
	m := newMovingSite("")
	m.settings.Prefix, m.settings.FormerPrefixes = "/dev", []model.FormerPrefix{{Prefix: "/1.0", Until: moveDay - 70, Replaced: true}}
	v := m.judge(func(page int, day model.Day) []stream {
		return []stream{{"/1.0" + movingURL(page), 200, 0.5}, {"/dev" + movingURL(page), 60, improvedRate(page, day)}}
	}).Verdict
	if wantOutcome(t, v, model.Improved, ""); v.Visits != 60*movingEdits*v.WindowDays {
		t.Errorf("%d visits in %d days, want those to /dev alone", v.Visits, v.WindowDays)
	}
}

func TestNoComparisonSpansAReplacement(t *testing.T) {
	for _, day := range []model.Day{moveDay - 5, moveDay, moveDay + 3} {
		m := newMovingSite("")
		m.settings.Prefix, m.settings.FormerPrefixes = "/dev", []model.FormerPrefix{{Prefix: "/1.0", Until: day, Replaced: true}}
		j := m.judge(func(page int, _ model.Day) []stream {
			return []stream{{"/1.0" + movingURL(page), 60, 0.5}, {"/dev" + movingURL(page), 60, improvedRate(page, forever)}}
		})
		wantOutcome(t, j.Verdict, model.CannotTell, "another version")
	}
}

func TestARemnantOfTheTrafficGivesNoVerdict(t *testing.T) {
	j := newMovingSite("").judge(func(page int, day model.Day) []stream {
		if day <= moveDay {
			return []stream{{movingURL(page), 60, 0.5}}
		}
		return []stream{{movingURL(page), 12, 0.5}, {movingURL(page) + "-1234", 48, improvedRate(page, day)}}
	})
	wantOutcome(t, j.Verdict, model.CannotTell, "match no page")
}
