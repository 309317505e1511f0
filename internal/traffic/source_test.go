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

func TestSearchConsolesDownloadIsRefusedWithTheCure(t *testing.T) {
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
