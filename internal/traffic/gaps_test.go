package traffic

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"afterword/internal/model"
	"afterword/internal/testing/traffictest"
	"afterword/internal/traffic/service"
)

func followSegment(t *testing.T, archived model.Day, visits []traffictest.Visit) *follower {
	site := &traffictest.Site{Zone: time.UTC, Archived: archived, Visits: visits}
	source := &service.Matomo{URL: traffictest.Serve(t, site.APIs()), Site: 3, Token: traffictest.Token, Segment: "entryPageUrl=@" + docsHost}
	return &follower{T: t, site: site, settings: Settings{Matomo: source}}
}

func TestASegmentThatIsNotArchivedIsNotRemembered(t *testing.T) {
	f := followSegment(t, march+99, dailyVisits(docsHost, march, march+20))
	_, err := Read(t.Context(), f.settings, Request{From: march, Now: noon(march + 10)})
	if !errors.Is(err, ErrUnavailable) || !strings.Contains(err.Error(), "core:archive") {
		t.Errorf("got %v", err)
	}
}

func TestDaysThatAreArchivedLateAreRead(t *testing.T) {
	f := followSegment(t, march+8, dailyVisits(docsHost, march, march+99))
	first := f.pass(march, noon(march+10), "2026-03-01 2026-03-10")
	if got := strings.Join(first.Warnings, "\n"); !strings.Contains(got, "no visits from 2026-03-01 to 2026-03-08") {
		t.Errorf("warnings: %q", got)
	}
	f.pass(march, noon(march+10).Add(time.Hour))
	if again := f.pass(march, noon(march+11), "2026-03-01 2026-03-08", "2026-03-11 2026-03-11"); len(again.Warnings) > 0 {
		t.Errorf("warned again: %q", again.Warnings)
	}
	f.site.Archived = march
	if filled := f.pass(march, noon(march+12), "2026-03-01 2026-03-08", "2026-03-12 2026-03-12"); len(filled.Traffic.Days) != 9 {
		t.Errorf("got %v", traffictest.Describe(filled.Traffic))
	}
	f.pass(march, noon(march+13), "2026-03-13 2026-03-13")
}

func TestAQuietSpellIsBelievedInTheEnd(t *testing.T) {
	f := followSegment(t, march, slices.Concat(dailyVisits(docsHost, march, march+1), dailyVisits(docsHost, march+4, march+99)))
	f.pass(march, noon(march+10), "2026-03-01 2026-03-10")
	f.pass(march, noon(march+34), "2026-03-03 2026-03-04", "2026-03-11 2026-03-24", "2026-03-25 2026-04-03")
	f.pass(march, noon(march+35), "2026-04-04 2026-04-04")
}
