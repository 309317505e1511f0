package traffic

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"afterword/internal/model"
	"afterword/internal/testing/pgtest"
	"afterword/internal/testing/traffictest"
	"afterword/internal/traffic/service"
)

func readSource(t *testing.T, s Source, r Request) Batch {
	t.Helper()
	batch, err := Read(t.Context(), s.Settings, r)
	must(t, err)
	return batch
}

func writeFile(t *testing.T, text string) string {
	file := filepath.Join(t.TempDir(), "export.csv")
	must(t, os.WriteFile(file, []byte(text), 0o666))
	return file
}

func searchSource(t *testing.T, server *traffictest.SearchConsole) Source {
	address := traffictest.Serve(t, server.API())
	account := service.GoogleAccount{Key: model.Secret(traffictest.GoogleKey(address))}
	return Search{SearchConsole: &service.SearchConsole{Property: "sc-domain:example.com", GoogleAccount: account, URL: address}}.Source("")
}

func TestSearchConsoleAgreesWithItsFile(t *testing.T) {
	server, file := &traffictest.SearchConsole{Published: gridStart + 5}, "data_date,url,clicks,impressions\n"
	for day := gridStart; day < gridStart+9; day++ {
		pages := 3
		if day == gridStart+1 { // more than one reply holds
			pages = 25_001
		}
		for i := range pages {
			row := traffictest.Row{Day: day, Host: docsHost, Page: fmt.Sprint("/p", i), Visits: 1 + i%40, Bounces: 2}
			server.Rows = append(server.Rows, row)
			if i < 3 {
				file += fmt.Sprintf("%s,https://%s%s,%d,%d\n", day, row.Host, row.Page, row.Bounces, row.Visits)
			}
		}
	}
	source := searchSource(t, server)
	// It is still the 8th in California.
	request := Request{From: gridStart - 500, Now: (gridStart + 8).Start(time.UTC).Add(3 * time.Hour), Settle: source.Settle}
	first := readSource(t, source, request)
	if got := first.Traffic.Span(); got.Until != server.Published || len(first.Traffic.Days[1].Counts) != 25_001 || server.Requests.Load() != 2+2*6+1 || first.State.Fetched.On != gridStart+7 {
		t.Fatalf("got the days %v in %d requests, and the state %+v", got, server.Requests.Load(), first.State)
	}

	server.Published, request.Have, request.Now = gridStart+8, first.State, request.Now.AddDate(0, 0, 10) // the late days come
	late := model.Days{Since: gridStart + 2}
	got := Merge(Merge(model.Traffic{}, first).Traffic, readSource(t, source, request)).Traffic
	want := readSource(t, Search{File: writeFile(t, file)}.Source(""), Request{}).Traffic
	if diff := cmp.Diff(gridOf(want, late), gridOf(got, late)); diff != "" || gridOf(got, late)[gridCell{gridStart + 8, "/p0"}] != (model.Tally{Visits: 2, Bounces: 2}) {
		t.Errorf("got %v\n%s", gridOf(got, late), diff)
	}
}

func TestASpentSearchQuotaIsLeftToTheNextPass(t *testing.T) {
	server := &traffictest.SearchConsole{Rows: []traffictest.Row{{Day: gridStart, Host: docsHost, Page: "/", Visits: 1}}, Published: gridStart, Quota: 1}
	_, err := Read(t.Context(), searchSource(t, server).Settings, Request{From: gridStart, Now: (gridStart + 9).Start(time.UTC)})
	if !errors.Is(err, ErrUnavailable) || !strings.Contains(err.Error(), "15 minutes") || server.Requests.Load() != 2 {
		t.Errorf("got %v, after %d requests", err, server.Requests.Load())
	}
}

func TestSearchConsolesDownloadIsRefusedWithAHint(t *testing.T) {
	for _, text := range []string{
		"\ufeffTop pages,Clicks,Impressions,CTR,Position\nhttps://example.com/a,12,340,3.53%,8.1\n",
		"Date,Clicks,Impressions,CTR,Position\n2026-01-02,12,340,3.53%,8.1\n",
		"Die häufigsten Seiten,Klicks,Impressionen,CTR,Position\nhttps://example.com/a,12,340,3.53%,8.1\n",
	} {
		_, err := Read(t.Context(), Search{File: writeFile(t, text)}.Source("").Settings, Request{})
		if err == nil || !strings.Contains(err.Error(), "search.search_console") {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

func TestOtherMetricsFromAFileAndAQuery(t *testing.T) {
	file := writeFile(t, "Day;URL;Ups;Votes\n2026-01-01;/a;3;5\n")
	query := &service.Postgres{URL: model.Secret(pgtest.URL(t)), Query: "SELECT date '2026-01-01', '/a', 3 AS ups, 5 AS votes"}
	request := Request{From: gridStart, Now: (gridStart + 2).Start(time.UTC)}
	for of, want := range map[string]model.Tally{"votes": {Visits: 5, Bounces: 3}, "": {Visits: 3, Bounces: 3}} {
		for _, c := range []Custom{{File: file}, {Postgres: query}} {
			c.Name, c.Good, c.Count, c.Of = "ups", "higher", "ups", of
			must(t, c.Validate())
			if diff := cmp.Diff(grid{{gridStart, "/a"}: want}, gridOf(readSource(t, c.Source(""), request).Traffic, model.Days{})); diff != "" {
				t.Errorf("%+v: %s", c, diff)
			}
		}
	}
}

func TestVisitsAloneServeOnlyWhereBouncesAreNotNeeded(t *testing.T) {
	settings := Settings{File: writeFile(t, "date,page,visits\n2026-01-01,/a,5\n")}
	if _, err := Read(t.Context(), settings.Source(false).Settings, Request{}); err == nil || !strings.Contains(err.Error(), "no bounces column") {
		t.Errorf("got %v", err)
	}
	if diff := cmp.Diff(grid{{gridStart, "/a"}: {Visits: 5}}, gridOf(readSource(t, settings.Source(true), Request{}).Traffic, model.Days{})); diff != "" {
		t.Error(diff)
	}
}

func TestVisitsWithoutBouncesAreNotJoinedToVisitsWithThem(t *testing.T) {
	dir := t.TempDir()
	source := Settings{File: "*.csv", Dir: dir}.Source(true)
	old := save(t, dir, "a.csv", "date,page,visits\n2026-01-01,/a,5\n")
	first := readSource(t, source, Request{})
	save(t, dir, "b.csv", "date,page,visits,bounces\n2026-01-02,/a,5,4\n")
	if _, err := Read(t.Context(), source.Settings, Request{}); err == nil || !strings.Contains(err.Error(), "holds daily counts without bounces") {
		t.Errorf("both files: got %v", err)
	}
	must(t, os.Remove(old))
	if second := readSource(t, source, Request{Have: first.State}); second.State.Series == first.State.Series {
		t.Errorf("both series are %q", first.State.Series)
	}
}

func TestAQuerysOtherColumnIsAnotherSeries(t *testing.T) {
	query := &service.Postgres{URL: model.Secret(pgtest.URL(t)), Query: "SELECT date '2026-01-01', '/a', 3 AS ups, 2 AS downs, 5 AS votes"}
	request := Request{From: gridStart, Now: noon(gridStart + 40)}
	request.Have = readSource(t, Custom{Name: "votes", Count: "ups", Of: "votes", Postgres: query}.Source(""), request).State
	got := readSource(t, Custom{Name: "votes", Count: "downs", Of: "votes", Postgres: query}.Source(""), request)
	if diff := cmp.Diff(grid{{gridStart, "/a"}: {Visits: 5, Bounces: 2}}, gridOf(got.Traffic, model.Days{})); diff != "" || got.State.Series == request.Have.Series {
		t.Errorf("the series is %q\n%s", got.State.Series, diff)
	}
}

func TestAQuerysWeeksAndMonthsAreRefused(t *testing.T) {
	url := model.Secret(pgtest.URL(t))
	for _, c := range []struct {
		period       string
		first, daily int // the days that the first pass reads, and the passes that follow
		want         string
	}{
		{"day", 10, 20, ""},
		{"week", 120, 0, "the rows are weeks"},
		{"month", 120, 0, "the rows are months"},
		{"week", 10, 20, "the rows are weeks"}, // no one read has three of them
	} {
		settings := Settings{Postgres: &service.Postgres{URL: url, Query: `SELECT date_trunc('` + c.period + `', at), '/a', count(*), 0
			FROM generate_series($2, $3 - interval '1 hour', '1 hour') at GROUP BY 1`}}
		request, got := Request{From: gridStart, Settle: 2}, ""
		for pass := 0; pass <= c.daily && got == ""; pass++ {
			request.Now = noon(gridStart + model.Day(c.first+pass))
			if batch, err := Read(t.Context(), settings, request); err != nil {
				got = err.Error()
			} else {
				request.Have, request.Stored = batch.State, Merge(request.Stored, batch).Traffic
			}
		}
		if (got == "") != (c.want == "") || !strings.Contains(got, c.want) {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestAdviceNamesTheSourcesOwnKey(t *testing.T) {
	const twoHosts = "date,page,visits,bounces,clicks,impressions\n2026-01-01,https://a.example/,5,1,1,5\n2026-01-01,https://b.example/,5,1,1,5\n"
	for key, text := range map[string]string{".host": twoHosts, ".date_order": strings.ReplaceAll(twoHosts, "2026-01-01", "01/02/2026")} {
		file := writeFile(t, text)
		for _, s := range []Source{Settings{File: file}.Source(false), Search{File: file}.Source(""), Custom{Name: "n", Count: "clicks", File: file}.Source("")} {
			if _, err := Read(t.Context(), s.Settings, Request{}); err == nil || !strings.Contains(err.Error(), "set "+s.Key+key) {
				t.Errorf("%s: got %v", s.Key, err)
			}
		}
	}
}
