package service

import (
	"fmt"
	"net/http"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"afterword/internal/testing/traffictest"
)

// visits returns n visits on 1 March, each of some views.
func visits(n int, host, page string, views int) []traffictest.Visit {
	return slices.Repeat([]traffictest.Visit{{Start: march.Start(time.UTC), Host: host, Page: page, Views: views}}, n)
}

func TestPlausibleFromBeforeItGroupedByHost(t *testing.T) {
	site := &traffictest.Site{Zone: time.UTC, OldPlausible: true, Visits: slices.Concat(visits(6, "docs.example", "/a", 1), visits(4, "blog.example", "/a", 2))}
	source := apisAt(traffictest.Serve(t, site.APIs()))["plausible"]
	expect(t, source, "03-01 /a 10 6")
	expect(t, source, "03-01 /a 6 6", "docs.example")
}

func TestAnOutageIsNotTakenForAnOldPlausible(t *testing.T) {
	site := &traffictest.Site{Zone: time.UTC, Visits: slices.Concat(visits(6, "docs.example", "/a", 1), visits(4, "blog.example", "/a", 2))}
	for failures := range int32(4) {
		var requests atomic.Int32
		url := traffictest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if requests.Add(1) <= failures {
				w.WriteHeader(http.StatusInternalServerError)
				return
			}
			site.APIs().ServeHTTP(w, r)
		}))
		expect(t, apisAt(url)["plausible"], "error: several hosts")
	}
}

func TestGA4IsRefusedOnlyForWhatItHides(t *testing.T) {
	const warning = ", so small pages lack some days"
	for _, c := range []struct {
		name                        string
		small, threshold, foldBelow int // small counts pages of one session, beside 200 sessions on /a
		want                        string
	}{
		{"thresholding that hid nothing", 0, 2, 0, "03-01 /a 200 200"},
		{"thresholding that hid a little", 8, 2, 0, "03-01 /a 200 200, thresholding hides 8 of 211 sessions" + warning + "…"},
		{"thresholding that hid much", 20, 2, 0, "error: thresholding hides 20 of 223 sessions, too many to leave out: under Admin"},
		{"a small other row", 8, 0, 2, `03-01 /a 200 200, the source sums 8 of 211 visits into rows such as "(other)"…`},
		{"a large other row", 20, 0, 2, "error: sums 20 of 223 visits"},
	} {
		t.Run(c.name, func(t *testing.T) {
			site := &traffictest.Site{Zone: time.UTC, Threshold: c.threshold, FoldBelow: c.foldBelow, Visits: visits(200, "docs.example", "/a", 1)}
			for i := range c.small {
				site.Visits = append(site.Visits, visits(1, "docs.example", "/small/"+string(rune('a'+i)), 1)...)
			}
			expect(t, apisAt(traffictest.Serve(t, site.APIs()))["ga4"], c.want)
		})
	}
}

func TestMatomosRowsKeepTheirVisitsUnderAnyHost(t *testing.T) {
	site := &traffictest.Site{Zone: time.UTC, Visits: slices.Concat(
		visits(20, "docs.example", "/a", 1), visits(1, "localhost:8000", "/a", 25),
		visits(2, "docs.example", "/b", 1), visits(1, "preview.example", "/b", 25),
		visits(90, "docs.example", "/c", 1))}
	source := apisAt(traffictest.Serve(t, site.APIs()))["matomo"]
	const all = "03-01 /a 21 20, 03-01 /b 3 2, 03-01 /c 90 90"
	expect(t, source, all)
	expect(t, source, all, "docs.example")
	site.Visits = append(site.Visits, visits(50, "blog.example", "/post", 1)...)
	expect(t, source, all+", 03-01 /post 50 50, counted every host, docs.example (90), blog.example (50)…")
}

func TestPostHogIsAskedForLessWhenItMust(t *testing.T) {
	site := fourDays()
	site.MaxQuery = 24 * time.Hour
	source := apisAt(traffictest.Serve(t, site.APIs()))["posthog"]
	expect(t, source, allFourDays)

	site.MaxQuery = 0
	for i := range posthogRows {
		site.Visits = append(site.Visits, visits(1, "app.example.com", fmt.Sprint("/order/", i), 1)...)
	}
	expect(t, source, "error: 2026-03-01 to 2026-03-01 has over the 50000 rows that PostHog gives: set traffic.host")
	expect(t, source, allFourDays, "docs.example.com", `it's\`)
}

func TestPostHogKeepsHashRoutes(t *testing.T) {
	site := &traffictest.Site{Visits: slices.Concat(
		visits(1, "docs.example", "/?from=x#/a?id=one", 1), visits(2, "WWW.docs.example", "/#/a", 2), visits(4, "docs.example", "/b#one", 1))}
	expect(t, apisAt(traffictest.Serve(t, site.APIs()))["posthog"], "03-01 /#/a 3 1, 03-01 /b 4 4", "docs.example")
}
