package traffic

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"afterword/internal/model"
	"afterword/internal/traffic/export"
)

const threeDays = "date,page,visits,bounces\n2026-03-01,/a,5,1\n2026-03-02,/a,6,2\n2026-03-03,/a,7,3\n"

func TestAnUnchangedFileIsNotOpenedAgain(t *testing.T) {
	s := Settings{File: save(t, t.TempDir(), "t.csv", threeDays)}
	first, err := Read(t.Context(), s, Request{From: march + 9, Now: noon(march)})
	must(t, err)
	if len(first.Traffic.Days) != 3 || !slices.Equal(first.Partial, []model.Day{march, march + 2}) {
		t.Fatalf("got %+v", first)
	}
	info, err := os.Stat(s.File)
	must(t, err)
	must(t, os.WriteFile(s.File, make([]byte, info.Size()), 0o600)) // would fail, if it were read
	must(t, os.Chtimes(s.File, time.Time{}, info.ModTime()))

	again, err := Read(t.Context(), s, Request{Have: first.State})
	if err != nil || !cmp.Equal(again, Batch{State: first.State}) {
		t.Errorf("got %+v, %v", again, err)
	}
	for name, change := range map[string]func(*Settings, *Request){
		"host":       func(s *Settings, _ *Request) { s.Host = docsHost },
		"columns":    func(s *Settings, _ *Request) { s.Columns.Page = "page" },
		"date order": func(s *Settings, _ *Request) { s.DateOrder = export.DayFirst },
		"version":    func(_ *Settings, r *Request) { r.Have.Version-- },
		"zone":       func(_ *Settings, r *Request) { r.Zone = time.FixedZone("East", 3600) },
	} {
		s, r := s, Request{Have: first.State}
		change(&s, &r)
		if _, err := Read(t.Context(), s, r); err == nil {
			t.Errorf("not read again for another %s", name)
		}
	}
	must(t, os.Chtimes(s.File, time.Time{}, info.ModTime().Add(time.Hour)))
	if _, err := Read(t.Context(), s, Request{Have: first.State}); err == nil {
		t.Error("not read again for another time")
	}
}

func TestSeriesOfFiles(t *testing.T) {
	series := func(s Settings, name, content string) string {
		s.Dir = filepath.Join(t.TempDir(), "checkout [1]")
		save(t, s.Dir, name, content)
		got, err := Read(t.Context(), s, Request{})
		must(t, err)
		return got.State.Series
	}
	glob := Settings{File: "exports/t-*.csv"}
	first := series(glob, "exports/t-03.csv", threeDays)
	if got := series(glob, "exports/t-04.csv", threeDays+"2026-03-04,/b,1,1\n"); got != first {
		t.Errorf("a later export in another checkout is %q, not %q", got, first)
	}
	rate := glob
	rate.Rate = Rate{Name: "dead-end rate", Good: "lower", Count: "bounces"}
	for name, got := range map[string]string{
		"file":   series(Settings{File: "other.csv"}, "other.csv", threeDays),
		"format": series(glob, "exports/t-03.csv", "Date,Landing page,Sessions,Engaged sessions\n20260301,/a,5,4\n"),
		"host":   series(glob, "exports/t-03.csv", strings.ReplaceAll(threeDays, "/a", "https://other.example/a")),
		"rate":   series(rate, "exports/t-03.csv", threeDays),
	} {
		if got == first {
			t.Errorf("another %s has the same series, %q", name, got)
		}
	}
}

func TestCustomRateIsNeverTakenFromBounces(t *testing.T) {
	file := save(t, t.TempDir(), "t.csv", "date,page,visits,bounces,Sign-ups,Sign-up %\n2026-03-01,/a,50,40,3,8\n")
	for want, rate := range map[int32]Rate{3: {Count: "sign-ups"}, 4: {Share: "Sign-up %"}} {
		rate.Name, rate.Good = "sign-up rate", "higher"
		s := Settings{File: file, Rate: rate}
		got, err := Read(t.Context(), s, Request{})
		must(t, err)
		if c := got.Traffic.Days[0].Counts[0]; c.Bounces != want || s.Metric() != (model.Metric{Name: "sign-up rate", HigherIsBetter: true}) {
			t.Errorf("%+v gave %+v and %+v", rate, c, s.Metric())
		}
	}
}

func TestRowsWithATimeOfDayAreTimed(t *testing.T) {
	for text, want := range map[string]bool{threeDays: false, "started_at,entry_page,page_count\n2026-03-01T23:30:00Z,/a,1\n": true} {
		if got, err := Read(t.Context(), Settings{File: save(t, t.TempDir(), "t.csv", text)}, Request{}); err != nil || got.Timed != want {
			t.Errorf("%q: got %t, %v", text, got.Timed, err)
		}
	}
}

func TestFilesInTheHomeFolder(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	save(t, home, "t.csv", threeDays)
	for _, file := range []string{"~/t.csv", "~/*.csv"} {
		if got, err := Read(t.Context(), Settings{File: file, Dir: t.TempDir()}, Request{}); len(got.Traffic.Days) != 3 {
			t.Errorf("%s: got %+v, %v", file, got, err)
		}
	}
}

func TestFileErrors(t *testing.T) {
	dir := t.TempDir()
	save(t, dir, "mixed/a.csv", threeDays)
	save(t, dir, "mixed/b.csv", "time,page,visitor\n2026-03-01T10:00:00Z,/a,x\n")
	save(t, dir, "urls.csv", strings.ReplaceAll(threeDays, "/a", "https://docs.example.com/a"))
	save(t, dir, "cut.gz", gzipped(t, threeDays)[:40])
	save(t, dir, "book.xlsx", zipped(t, "xl/workbook.xml", ""))
	save(t, dir, "other.zip", zipped(t, "browsers.csv", ""))
	save(t, dir, "dashboard.zip", zipped(t, "entry_pages.csv", "name,unique_entrances,total_entrances,visit_duration\n/a,1,2,3\n"))
	for file, want := range map[string]string{
		"gone.csv":      "gone.csv: no such file",
		"*.tsv":         "*.tsv: no file matches",
		"mixed":         "mixed is a folder",
		"mixed/*.csv":   "b.csv: it holds page views, but",
		"urls.csv":      "no visits to blog.example.com, only to docs.example.com (18)",
		"cut.gz":        "cut.gz: the file is cut short",
		"book.xlsx":     "save the sheet as CSV",
		"other.zip":     "has no imported_entry_pages file",
		"dashboard.zip": "entry_pages.csv: line 1: no date column and no entry page column and no bounces column. This is Plausible's dashboard download",
	} {
		_, err := Read(t.Context(), Settings{File: file, Dir: dir, Host: "blog.example.com"}, Request{})
		if err == nil || !strings.Contains(err.Error(), want) || errors.Is(err, ErrUnavailable) {
			t.Errorf("%s: got %v, want %q", file, err, want)
		}
	}
}

func TestRealFiles(t *testing.T) {
	dir := os.Getenv("AFTERWORD_TEST_DATA")
	if dir == "" {
		t.Skip("AFTERWORD_TEST_DATA is not set")
	}
	for file, want := range map[string]int{"spack_docs.csv": 379_974, "spack_tutorial.csv": 98_061} {
		got, err := Read(t.Context(), Settings{File: file, Dir: dir}, Request{})
		must(t, err)
		visits := 0
		for _, day := range got.Traffic.Days {
			visits += day.Visits()
		}
		if visits != want {
			t.Errorf("%s has %d visits, want %d", file, visits, want)
		}
	}
	_, err := Read(t.Context(), Settings{File: "matomo_pages_no_dates.csv", Dir: dir}, Request{})
	if err == nil || !strings.Contains(err.Error(), "no date column. This is a Matomo download") {
		t.Errorf("got %v", err)
	}
}
