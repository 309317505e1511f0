package traffic

import (
	"encoding/json"
	"errors"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"afterword/internal/model"
	"afterword/internal/testing/traffictest"
	"afterword/internal/traffic/service"
)

// dailyVisits makes a site with one visit to a host at noon on each of some days.
func dailyVisits(host string, first, last model.Day) (visits []traffictest.Visit) {
	for day := first; day <= last; day++ {
		visits = append(visits, traffictest.Visit{Start: noon(day), Host: host, Page: "/a", Views: 1})
	}
	return visits
}

func noon(day model.Day) time.Time { return day.Start(time.UTC).Add(12 * time.Hour) }

// A follower reads a source pass after pass, and keeps its state as JSON.
type follower struct {
	*testing.T
	site     *traffictest.Site
	settings Settings
	request  Request
}

func followPlausible(t *testing.T, visits []traffictest.Visit) *follower {
	site := &traffictest.Site{Zone: time.UTC, Visits: visits}
	source := &service.Plausible{URL: traffictest.Serve(t, site.APIs()), Site: docsHost, Token: traffictest.Token}
	return &follower{t, site, Settings{Plausible: source}, Request{Settle: 2}}
}

func (f *follower) pass(from model.Day, now time.Time, wantAsked ...string) Batch {
	f.Helper()
	f.request.From, f.request.Now = from, now
	batch, err := Read(f.Context(), f.settings, f.request)
	must(f, err)
	if diff := cmp.Diff(wantAsked, f.site.Asked()); diff != "" {
		f.Errorf("asked at %s: %s", now, diff)
	}
	stored, err := json.Marshal(batch.State)
	must(f, err)
	f.request.Have = State{}
	must(f, json.Unmarshal(stored, &f.request.Have))
	return batch
}

func TestOnlyMissingAndSettlingDaysAreFetched(t *testing.T) {
	f := followPlausible(t, dailyVisits(docsHost, march-60, march+60))
	f.pass(march, noon(march+10), "2026-03-01 2026-03-10")
	if again := f.pass(march, noon(march+10).Add(time.Hour)); len(again.Traffic.Days) > 0 {
		t.Errorf("a second pass on the day gave %v", again.Traffic)
	}
	f.pass(march+1, noon(march+11), "2026-03-09 2026-03-11")
	f.pass(march+19, noon(march+20), "2026-03-10 2026-03-20") // after downtime
	f.pass(march-28, noon(march+20), "2026-02-01 2026-02-28") // a backfill
	f.pass(march-28, noon(march+5))                           // a look at the past
}

func TestAStalledSourceIsAskedAgain(t *testing.T) {
	f := followPlausible(t, dailyVisits(docsHost, march, march+3))
	f.pass(march, noon(march+10), "2026-03-01 2026-03-10")
	f.site.Visits = dailyVisits(docsHost, march, march+20)
	f.pass(march, noon(march+11), "2026-03-04 2026-03-11")
	f.pass(march, noon(march+12), "2026-03-10 2026-03-12")
}

func TestAnotherSeriesOrZoneStartsAfresh(t *testing.T) {
	f := followPlausible(t, dailyVisits(docsHost, march, march+20))
	first := f.pass(march, noon(march+10), "2026-03-01 2026-03-10")
	f.settings.Host = docsHost
	if second := f.pass(march+2, noon(march+10), "2026-03-03 2026-03-10"); second.State.Series == first.State.Series {
		t.Errorf("both series are %q", first.State.Series)
	}
	f.request.Zone = time.FixedZone("Chatham", 13*60*60)
	moved := f.pass(march+5, noon(march+10), "2026-03-03 2026-03-11")
	if got := strings.Join(moved.Warnings, "\n"); !strings.Contains(got, "Plausible counts days at UTC+00:00") {
		t.Errorf("warnings: %q", got)
	}
}

func TestTheSourcesOwnZoneDecidesWhatTodayIs(t *testing.T) {
	zone, err := time.LoadLocation("America/Los_Angeles")
	must(t, err)
	site := &traffictest.Site{Zone: zone, Visits: dailyVisits(docsHost, march, march+20)}
	source := &service.Matomo{URL: traffictest.Serve(t, site.APIs()), Site: 3, Token: traffictest.Token}
	f := follower{T: t, site: site, settings: Settings{Matomo: source}}
	if got := f.pass(march, noon(march+10).Add(-9*time.Hour), "2026-03-01 2026-03-09"); got.State.Zone != zone.String() {
		t.Errorf("zone %q", got.State.Zone)
	}
	f.pass(march, noon(march+10).Add(-8*time.Hour))
	f.pass(march, noon(march+10), "2026-03-10 2026-03-10")
}

func TestADayOfSpamDoesNotSwitchTheHost(t *testing.T) {
	f := followPlausible(t, append(dailyVisits(docsHost, march, march+9), dailyVisits("spam.example", march+10, march+10)...))
	f.request.Settle = 0
	f.pass(march, noon(march+10), "2026-03-01 2026-03-10")
	got := f.pass(march, noon(march+11), "2026-03-11 2026-03-11")
	if len(got.Traffic.Days) > 0 || !strings.Contains(strings.Join(got.Warnings, ""), "left out spam.example (1)") {
		t.Errorf("got %+v", got)
	}
}

func TestAReadThatFailsHalfwayGivesNothing(t *testing.T) {
	site, requests := simulate(t), 0
	server := traffictest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if requests++; requests == 3 {
			r.Header.Del("Authorization")
		}
		site.APIs().ServeHTTP(w, r)
	}))
	settings := Settings{Plausible: &service.Plausible{URL: server, Site: docsHost, Token: traffictest.Token}}
	got, err := Read(t.Context(), settings, Request{From: march, Now: noon(march + siteDays)})
	if !errors.Is(err, ErrUnavailable) || !cmp.Equal(got, Batch{}) {
		t.Errorf("got %+v, %v", got, err)
	}
}

// Whatever the passes, each wanted day has been read since it settled, or else today; and no
// pass asks for a day twice, or for one that is not over.
func TestPlansLeaveNoGap(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var fetched Fetched
		settle, today := rapid.IntRange(0, 4).Draw(t, "settle"), march
		readOn := map[model.Day]model.Day{}
		for range rapid.IntRange(1, 8).Draw(t, "passes") {
			today += model.Day(rapid.IntRange(0, 50).Draw(t, "wait"))
			from := today - model.Day(rapid.IntRange(1, 200).Draw(t, "reach"))
			var spans []service.Span
			spans, fetched = fetched.plan(Request{From: from, Now: noon(today), Settle: settle}, time.UTC)
			fetched.Latest = today - model.Day(rapid.IntRange(1, 40).Draw(t, "quiet"))
			for _, span := range spans {
				for day := span.First; day <= span.Last; day++ {
					if day >= today || readOn[day] == today {
						t.Fatalf("on %s, asked for %s in %v", today, day, spans)
					}
					readOn[day] = today
				}
			}
			for day := from; day < today; day++ {
				if on := readOn[day]; on != today && on <= day+model.Day(settle) {
					t.Fatalf("on %s, %s was last read on %s", today, day, on)
				}
			}
		}
	})
}

func TestAStalledSourceIsAskedForAMonthAtMost(t *testing.T) {
	f := followPlausible(t, dailyVisits(docsHost, march, march+3))
	f.pass(march, noon(march+60), "2026-03-01 2026-04-29")
	f.pass(march, noon(march+61), "2026-03-31 2026-04-30")
}

func TestNewerCodeAsksAgainButKeepsWhatTheServiceHasDropped(t *testing.T) {
	f := followPlausible(t, dailyVisits(docsHost, march, march+9))
	stored := f.pass(march, noon(march+10), "2026-03-01 2026-03-10").Traffic
	f.site.Visits, f.request.Have.Version = dailyVisits(docsHost, march+3, march+7), Version-1
	again := f.pass(march, noon(march+10), "2026-03-01 2026-03-10")
	if changed := Merge(stored, again).Changed; len(changed) > 0 {
		t.Errorf("these days were lost: %v", changed)
	}
}
