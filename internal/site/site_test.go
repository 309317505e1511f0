package site_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"afterword/internal/model"
	"afterword/internal/site"
	"afterword/internal/store"
	"afterword/internal/testing/gittest"
	"afterword/internal/testing/passtest"
	"afterword/internal/testing/sitetest"
	"afterword/internal/traffic"
)

func day(n int) model.Day { return sitetest.Start + model.Day(n) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// winning returns a site on which the skill "titles" helped three pages on day 90.
func winning(t *testing.T, settings ...string) *passtest.Site {
	t.Parallel()
	s := passtest.New(t, settings...)
	s.Edit(90, "Retitle\n\nSkill: titles", -12, 1, 2, 3)
	return s
}

// current returns the site as a pass would find it at the start of a day.
func current(t *testing.T, s *passtest.Site, day int) *site.Site {
	t.Helper()
	found, err := s.On(day).Current(t.Context(), s.Settings(), site.Options{})
	must(t, err)
	return found
}

// judged gives a site's first edit a fresh verdict.
func judged(t *testing.T, s *site.Site) store.Edit {
	t.Helper()
	j, err := s.Judge().Due(t.Context(), s.Edits[0])
	must(t, err)
	s.Accept(&s.Edits[0], j)
	return s.Edits[0]
}

func TestReadingASiteWritesNothingAndWaitsForNoLock(t *testing.T) {
	s := winning(t)
	s.Export(0, 119)
	pass, err := s.DB.Lock(t.Context(), "docs")
	must(t, err)
	defer pass.Close()
	if e := judged(t, current(t, s, 120)); e.Outcome != model.Improved || e.Due != site.NotDue {
		t.Errorf("got %+v", e)
	}
	if stored, err := s.DB.HasSite(t.Context(), "docs"); stored || err != nil {
		t.Errorf("the site is stored: %t, %v", stored, err)
	}
}

func TestLaterCommitsAndTrafficAreInvisible(t *testing.T) {
	s := winning(t)
	s.Edit(110, "Trim\n\nSkill: intros", 0, 4)
	s.Export(0, 200)
	found := current(t, s, 100)
	if e := judged(t, found); len(found.Edits) != 1 || e.Reason != model.WindowOpen || e.Due != e.NextLook {
		t.Errorf("got %+v", found.Edits)
	}
}

func TestWhichChangesAreEdits(t *testing.T) {
	s := winning(t)
	s.Edit(91, "By hand", 0, 4)
	s.Repo.At(sitetest.Noon(92)).Commit("A new page, by hand", s.Retitled(99))
	const byAgent = "\n\nCo-Authored-By: Claude <noreply@anthropic.com>"
	s.Edit(93, "Reword"+byAgent, 0, 5)
	s.Repo.At(sitetest.Noon(94)).Commit("Mend the build"+byAgent, gittest.Files{"Makefile": "all:\n"})
	s.Export(0, 119)
	for setting, want := range map[string][]string{
		"all_commits: false": {"titles", "claude"},
		"all_commits: true":  {"titles", "", "claude"},
		"agents: false":      {"titles"},
	} {
		s.Lines = []string{setting}
		var skills []string
		for _, e := range current(t, s, 120).Edits {
			skills = append(skills, e.Skill)
		}
		if !slices.Equal(skills, want) {
			t.Errorf("%s: got %q, want %q", setting, skills, want)
		}
	}
}

func TestAReadThatContradictsTheStoreIsAnOutage(t *testing.T) {
	s := winning(t)
	s.Pass(110) // its window has closed, but those last days may never have settled
	for _, days := range s.Traffic.Cells {
		for i := range days {
			days[i].Visits, days[i].Bounces = days[i].Visits/3, days[i].Bounces/3
		}
	}
	s.Export(0, 119)
	found := current(t, s, 120)
	if err := found.Outage(model.BounceRate); !errors.Is(err, traffic.ErrContradiction) || found.Traffic().Span().Until != day(109) {
		t.Errorf("the outage is %v, and the traffic of %v", err, found.Traffic().Span())
	}
	if e := judged(t, found); e.Outcome != model.Waiting || e.Due != site.DueNow {
		t.Errorf("got %+v", e)
	}
	found, err := s.On(120).Current(t.Context(), s.Settings(), site.Options{AcceptTraffic: true})
	if err != nil || found.Outages() != nil || found.Traffic().Span().Until != day(119) {
		t.Errorf("once accepted: %v, %v", err, found.Outages())
	}
}

func TestAMissingFileIsAnErrorUnlessOtherSourcesCanGoOn(t *testing.T) {
	s := winning(t, "search: {file: search.csv}")
	s.Export(0, 119)
	found := current(t, s, 120)
	if found.Outage(model.Clicks) == nil || judged(t, found).Outcome != model.Improved {
		t.Errorf("got %v and %+v", found.Outages(), found.Edits)
	}
	s.Lines = nil
	must(t, os.Remove(filepath.Join(s.Dir, "traffic.csv")))
	if _, err := s.On(120).Current(t.Context(), s.Settings(), site.Options{}); err == nil {
		t.Error("the site's only source is missing, and there is no error")
	}
}

func TestASiteIsStaleAWeekAfterAnEditsTrafficWasDue(t *testing.T) {
	s := winning(t)
	s.Export(0, 95)
	for today, stale := range map[int]bool{110: false, 120: true} {
		found := current(t, s, today)
		judged(t, found)
		if got := found.Staleness(found.Edits); strings.Contains(got, "ends on "+sitetest.Date(95)) != stale {
			t.Errorf("on day %d: %q", today, got)
		}
	}
}

func TestNoWindowClosesAfterACheckoutsLastFetch(t *testing.T) {
	s := winning(t)
	s.Export(0, 119)
	found := current(t, s, 120)
	found.Progress.Known = sitetest.Noon(95)
	if e := judged(t, found); e.Reason != model.AwaitingTraffic || e.Due != site.DueNow || !strings.Contains(e.Explanation, "git fetch") {
		t.Errorf("got %+v", e)
	}
}

func TestTheRecordOnlyMovesForward(t *testing.T) {
	t.Parallel()
	s := passtest.New(t)
	row := store.Site{Zone: s.Settings().Zone, LastPass: sitetest.Noon(100)}
	for day, ok := range map[int]bool{100: false, 101: true, 100_000: false} {
		if _, err := s.AsOf(day).WritingTime(row); errors.Is(err, site.ErrBadTime) == ok {
			t.Errorf("--now on day %d: %v", day, err)
		}
	}
	if now, err := s.On(100).WritingTime(row); err != nil || !now.Equal(row.LastPass) {
		t.Errorf("a clock that is behind another machine's: %v, %v", now, err)
	}
}
