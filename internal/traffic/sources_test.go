package traffic

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"afterword/internal/model"
	"afterword/internal/testing/traffictest"
	"afterword/internal/traffic/service"
)

const (
	siteDays = 80
	editDay  = march + 55
	docsHost = "docs.example.com"
)

// simulate makes visits at all hours to a site in Berlin, over a change of its clocks.
// After editDay, the first three of its pages bounce less.
func simulate(t *testing.T) *traffictest.Site {
	zone, err := time.LoadLocation("Europe/Berlin")
	must(t, err)
	site, random := &traffictest.Site{Zone: zone}, rand.New(rand.NewPCG(5, 5))
	for day := march; day < march+siteDays; day++ {
		length := (day + 1).Start(zone).Sub(day.Start(zone))
		for n := range 200 {
			page, rate := random.IntN(12), 0.6
			if page < 3 && day > editDay {
				rate = 0.4
			}
			v := traffictest.Visit{
				Start: day.Start(zone).Add(length * time.Duration(n) / 200), Visitor: n, // who returns daily
				Host: docsHost, Page: fmt.Sprintf("/guide/p%d/", page), Views: 1, Jumps: n % 3,
			}
			if random.Float64() > rate {
				v.Views = 2 + random.IntN(9) // the day's last may run past midnight
			}
			site.Visits = append(site.Visits, v)
		}
	}
	return site
}

// everySource returns the settings of each way to read the site's visits.
func everySource(t *testing.T, site *traffictest.Site) map[string]Settings {
	server, database := traffictest.Serve(t, site.APIs()), model.Secret(site.Umami(t))
	sources := map[string]Settings{
		"plausible": {Plausible: &service.Plausible{URL: server, Site: docsHost, Token: traffictest.Token}},
		"ga4":       {GA4: &service.GA4{URL: server, Property: "42", GoogleAccount: service.GoogleAccount{KeyFile: save(t, t.TempDir(), "key.json", traffictest.GoogleKey(server))}}},
		"matomo":    {Matomo: &service.Matomo{URL: server, Site: 3, Token: traffictest.Token}},
		"posthog":   {PostHog: &service.PostHog{URL: server, Project: 7, Token: traffictest.Token}},
		"umami":     {Umami: &service.Umami{URL: database, Website: traffictest.Website}},
		"postgres":  {Postgres: &service.Postgres{URL: model.Secret(site.PageViews(t, "docs")), Query: manualsQuery(t)}},
	}
	for name, content := range everyFile(t, site) {
		sources[name] = Settings{File: save(t, t.TempDir(), name, content)}
	}
	dir := t.TempDir()
	for _, first := range []model.Day{march, march + 20, march + 45} {
		save(t, dir, first.String()+".csv", plainFile(site.Rows(first, first+34)))
	}
	sources["overlapping exports"] = Settings{File: "*.csv", Dir: dir}
	return sources
}

// manualsQuery returns the query that the manual gives for a table of page views.
func manualsQuery(t *testing.T) string {
	manual, err := os.ReadFile("../../docs/traffic.md")
	must(t, err)
	_, rest, _ := strings.Cut(string(manual), "query: |\n")
	query, _, _ := strings.Cut(rest, "```")
	return query
}

func everyFile(t *testing.T, site *traffictest.Site) map[string]string {
	rows, events := site.Rows(march, march+siteDays), site.Events()
	written := func(day model.Day, layout string) string { return day.Start(time.UTC).Format(layout) }
	spreadsheet, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(
		lines("Traffic\n\nDay;URL;Sessions;Bounce rate", rows, func(r traffictest.Row) string {
			percent := strings.Replace(fmt.Sprintf("%.1f %%", 100*float64(r.Bounces)/float64(r.Visits)), ".", ",", 1)
			return fmt.Sprintf("%s;https://%s%s;%d;%s\r", written(r.Day, "02/01/2006"), r.Host, r.Page, r.Visits, percent)
		}) + "Total;;16.000;58,7 %")
	must(t, err)
	views := slices.DeleteFunc(slices.Clone(events), func(e traffictest.Event) bool { return e.Type != 1 })
	slices.Reverse(views)
	return map[string]string{
		"plain.csv":       plainFile(rows),
		"spreadsheet.csv": spreadsheet,
		"plausible.zip": zipped(t, "imported_entry_pages_20260301_20260519.csv",
			lines(`"date","entry_page","visitors","entrances","visit_duration","bounces","pageviews"`, rows, func(r traffictest.Row) string {
				return fmt.Sprintf(`"%s","%s",1,%d,60,%d,999`, r.Day, r.Page, r.Visits, r.Bounces)
			})),
		"ga4.csv": lines("# ------\n# Free form 1\n# ------\n\nDate,Landing page,Sessions,Engaged sessions\n,,16000,6600,Grand total", rows, func(r traffictest.Row) string {
			return fmt.Sprintf("%s,%s,%d,%d", written(r.Day, "20060102"), r.Page, r.Visits, r.Visits-r.Bounces)
		}),
		"matomo.csv": lines("Date,Label,Unique Pageviews,Entrances,Bounces,Bounce Rate,Metadata: url", rows, func(r traffictest.Row) string {
			return fmt.Sprintf("%s,%s,999,%d,%d,1%%,https://%s%s", r.Day, r.Page, r.Visits, r.Bounces, r.Host, r.Page)
		}),
		"umami.zip": zipped(t, "website_event.csv",
			lines("website_id,session_id,visit_id,event_id,hostname,url_path,event_type,event_name,created_at", events, func(e traffictest.Event) string {
				return fmt.Sprintf("%s,%s,%s,%s,%s,%s,%d,,%s", e.Website, e.Session, e.Visit, e.ID, e.Host, e.Page, e.Type, e.At.UTC().Format(time.DateTime))
			})),
		"goatcounter.csv.gz": gzipped(t, lines("2Path,Title,Event,Session,Bot,FirstVisit,Date", events, func(e traffictest.Event) string {
			return fmt.Sprintf("%s,,%t,%s,0,true,%s", e.Page, e.Type != 1, e.Session, e.At.UTC().Format(time.RFC3339))
		})),
		"clarity.csv": lines("Date,Time,Entry URL,Clarity user ID,Page count", site.Visits, func(v traffictest.Visit) string {
			return fmt.Sprintf("%s,https://%s%s,u%d,%d", v.Start.Format("01/02/2006,03:04 PM"), v.Host, v.Page, v.Visitor, v.Views)
		}),
		"views.tsv.gz": gzipped(t, lines("time\tpage\tvisitor", views, func(e traffictest.Event) string {
			return fmt.Sprintf("%s\t%s\t%s", e.At.Format(time.RFC3339), e.Page, e.Session)
		})),
	}
}

func TestEverySourceGivesTheSameTraffic(t *testing.T) {
	site := simulate(t)
	want := wantedTraffic(site.Rows(march, march+siteDays))
	request := Request{Site: "docs", From: march - 14, Now: (march + siteDays).Start(site.Zone), Zone: site.Zone, Settle: 2}
	bySeries := map[string]string{}
	for name, settings := range everySource(t, site) {
		got, err := Read(t.Context(), settings, request)
		if err != nil || len(got.Warnings) > 0 {
			t.Errorf("%s: %v %v", name, err, got.Warnings)
		} else if diff := cmp.Diff(want, got.Traffic); diff != "" {
			t.Errorf("%s: %.2000s", name, diff)
		}
		if other, ok := bySeries[got.State.Series]; ok {
			t.Errorf("%s and %s share the series %q", name, other, got.State.Series)
		}
		bySeries[got.State.Series] = name
	}
}

func wantedTraffic(rows []traffictest.Row) (want model.Traffic) {
	for _, r := range rows {
		want.Pages = append(want.Pages, strings.TrimSuffix(r.Page, "/"))
	}
	slices.Sort(want.Pages)
	want.Pages = slices.Compact(want.Pages)
	for _, r := range rows {
		if len(want.Days) == 0 || want.Days[len(want.Days)-1].Day != r.Day {
			want.Days = append(want.Days, model.TrafficDay{Day: r.Day})
		}
		day, page := &want.Days[len(want.Days)-1], slices.Index(want.Pages, strings.TrimSuffix(r.Page, "/"))
		day.Counts = append(day.Counts, model.Count{Page: int32(page), Visits: int32(r.Visits), Bounces: int32(r.Bounces)})
	}
	return want
}

func plainFile(rows []traffictest.Row) string {
	return lines("date,page,visits,bounces", rows, func(r traffictest.Row) string {
		return fmt.Sprintf("%s,%s,%d,%d", r.Day, r.Page, r.Visits, r.Bounces)
	})
}

func lines[T any](header string, rows []T, line func(T) string) string {
	var b strings.Builder
	b.WriteString(header + "\n")
	for _, r := range rows {
		b.WriteString(line(r) + "\n")
	}
	return b.String()
}

// zipped packs a file between two that are of no use.
func zipped(t *testing.T, name, content string) string {
	var b bytes.Buffer
	archive := zip.NewWriter(&b)
	for _, file := range [][2]string{{"imported_pages.csv", "date,page,visits"}, {name, content}, {"__MACOSX/._" + name, "\x00\x05"}} {
		w, err := archive.Create(file[0])
		must(t, err)
		_, err = io.WriteString(w, file[1])
		must(t, err)
	}
	must(t, archive.Close())
	return b.String()
}

func gzipped(t *testing.T, content string) string {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	_, err := io.WriteString(w, content)
	must(t, err)
	must(t, w.Close())
	return b.String()
}
