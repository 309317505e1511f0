package export

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"afterword/internal/model"
	"afterword/internal/testing/traffictest"
	"afterword/internal/traffic/tally"
)

const (
	plain      = "date,page,visits,bounces\n"
	viewHeader = "time,page,visitor\n"
)

// A sample's want is the counts and warnings that its text gives, or "error: " and part of the error.
type sample struct{ name, text, want string }

func check(t *testing.T, o Options, samples ...sample) {
	t.Helper()
	for _, s := range samples {
		got, err := readTexts(t, o, strings.Split(s.text, nextFile)...)
		problem, isError := strings.CutPrefix(s.want, "error: ")
		if isError != (err != nil) || !isError && got != s.want || isError && !strings.Contains(err.Error(), problem) {
			t.Errorf("%s:\n got %s %v\nwant %s", s.name, got, err, s.want)
		}
	}
}

const nextFile = "<next file>"

func readTexts(t *testing.T, o Options, texts ...string) (string, error) {
	var paths []string
	for i, text := range texts {
		paths = append(paths, filepath.Join(t.TempDir(), fmt.Sprintf("t%d.csv", i)))
		if err := os.WriteFile(paths[i], []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if o.Zone == nil {
		o.Zone = time.UTC
	}
	counts := tally.New()
	summary, err := Read(t.Context(), paths, o, counts)
	if err != nil {
		return "", err
	}
	r, err := counts.Result(tally.Hosts{})
	return strings.Join(append(traffictest.Describe(r.Traffic), summary.Warnings...), ", "), err
}

func TestWaysToSaveATable(t *testing.T) {
	const want = "03-01 /a 1200 300"
	for name, text := range map[string]string{
		"no last line end":    plain + "2026-03-01,/a,1200,300",
		"a byte-order mark":   "\ufeffdate,page,visits,bounces\r\n2026-03-01,/a,1200,300\r\n",
		"old Mac line ends":   "date,page,visits,bounces\r2026-03-01,/a,1200,300\r",
		"tabs and a gap":      "date\tnote\tpage\tvisits\tbounces\n2026-03-01\t\t/a\t1200\t300\n",
		"spaces and quotes":   "Bounces , Visits , Page , Date \n300, \"1,200\", \"/a\", 2026-03-01 \n",
		"titles":              "sep=;\nThe \"docs\", by date\nDate:;2026-04-01\n\ndate;page;visits;bounces\n2026-03-01;/a;1.200;300\n",
		"blanks and a fence":  "```csv\n" + plain + " \n2026-03-01,/a,1200,300,\n,,,\n```\n",
		"totals":              plain + ",,1200,300,Grand total\n2026-03-01,/a,1200,300\n2026-03-01,Total,1200,300\nTotal:,,1200,300\n,,1200,300\n",
		"another dimension":   "date,page,device,visits,bounces,note\n2026-03-01,/a,phone,600,150\n2026-03-01,/a,desktop,600,150,x\n",
		"robots apart":        "date,page,is_bot,visits,bounces\n2026-03-01,/a,false,1200,300\n2026-03-01,/a,true,50,50\n",
		"robots counted":      "date,page,bot,visits,bounces\n2026-03-01,/a,50,1200,300\n",
		"files joined":        plain + "2026-03-01,/a,900,200\n" + plain + "2026-03-01,/a,1200,300\n",
		"an empty export":     plain + nextFile + plain + "2026-03-01,/a,1200,300\n",
		"other tables":        "# a\nNth day,Users\n0,5\n\n# b\n" + plain + "2026-03-01,/a,1200,300\n\n# c\nDay,Source,Users,New\n20260301,google,7,1\n",
		"a comment":           plain + "# after the move, \n2026-03-01,/a,1200,300\n",
		"engaged sessions":    "Date,Landing page + query string,Sessions,Engaged sessions\n20260301,/a?x,1200,900\n20260301,(not set),5,0\n",
		"an engagement rate":  "date,page,sessions,engagement rate\n2026-03-01,/a,1200,0.75\n2026-03-01,/b,0,-\n",
		"entrances preferred": "date,page,visits,entrances,bounce rate,bounces\n2026-03-01,/a,5000,1200,26%,300\n",
		"Matomo's blanks":     "Date,Label,Entrances,Bounces,Metadata: url\n2026-03-01,a,1100,300,/a\n2026-03-01,a,100,,/a/\n2026-03-01,b,,,/b\n",
	} {
		check(t, Options{}, sample{name, text, want})
	}
}

func TestBadTables(t *testing.T) {
	pasted := "2026-03-01,/a,30,1\n2026-03-01,/b,20,1\n2026-03-01,/c,10,1\n"
	check(t, Options{},
		sample{"empty", "", "error: t0.csv: found no header"},
		sample{"only a header", plain, "error: t0.csv: no visits"},
		sample{"a missing column", "Report\ndate,page,visits\n", `error: line 2: no bounces column among "date", "page", "visits"`},
		sample{"unknown headers", "Tag;Seite;Besuche\n", `error: among "Tag", "Seite", "Besuche"`},
		sample{"too many bounces", "Report\n\n" + plain + "\n2026-03-01,/a,5,6\n", `error: t0.csv: line 5: "6" in column "bounces" is more than the row's 5 visits`},
		sample{"a bare thousands comma", plain + "2026-03-01,/a,1,200,1\n", "error: line 2: the header has 4 cells, but this row has 5"},
		sample{"a row cut short", plain + "2026-03-01,/a,5", "error: but this row has 3"},
		sample{"an open quote", plain + "2026-03-01,\"/a,5,1\n2026-03-02,/a,5,1\n", "error: line 2: extraneous or missing \""},
		sample{"a spreadsheet's error", plain + "#REF!,/a,5,1\n", `error: "#REF!" in column "date"`},
		sample{"a bad row after a comment", plain + "# note\nn/a,/a,-,-\n2026-03-01,/a,5,1\n", `error: line 3: "n/a"`},
		sample{"a date left out", plain + "2026-03-01,/a,5,1\n,/b,5,1\n", `error: line 3: "" in column "date"`},
		sample{"an escape code", plain + "\x1b[2J,/a,5,1\n", `error: "\x1b[2J"`},
		sample{"Latin-1", plain + "2026-03-01,/caf\xe9,5,1\n", "error: save the file as CSV UTF-8"},
		sample{"a pivot", "date,page,sessions,bounces,sessions,bounces\n", `error: two columns are called "sessions"`},
		sample{"exports pasted together", plain + pasted + pasted, "error: every row of 2026-03-01 comes twice"},
		sample{"GA4's stock report", "# ---\n# Start date: 20260301\nLanding page,Sessions,Active users\n/a,5,4\n", "error: line 3: no date column and no bounces column. This is a GA4 report"},
		sample{"GA4's viewed pages", "Date,Page location,Sessions,Engaged sessions\n", "error: no entry page column. This is a GA4 report"},
		sample{"Matomo's stock download", "Label,Unique Pageviews,Entrances,Bounces,Metadata: url\n", "error: no date column. This is a Matomo download"},
		sample{"GA4's longest download", "Date,Landing page,Sessions,Engaged sessions\n" + strings.Repeat("20260301,/a,1,1\n", 100_000), "error: cuts a download short"},
	)
}

func TestNamedColumns(t *testing.T) {
	check(t, Options{Columns: Columns{Date: "Tag", Page: "seite", Visits: "Besuche", BounceRate: "Absprungrate"}},
		sample{"found", "Tag;Seite;page;Besuche;bounces;Absprungrate\n01.03.2026;/a;/b;10;9;0,3\n", "03-01 /a 10 3"},
		sample{"missing", "Tag;Seite;Besuche;bounces\n", `error: no column "Absprungrate", which the settings call for`},
	)
}

var smallLimits = limits{rows: 100, textBytes: 8 << 20, rowBytes: 1 << 20}

func readSmall(ctx context.Context, content string) (*tally.Tally, error) {
	r := newReader(ctx, Options{Zone: time.UTC}, smallLimits, tally.New())
	if err := r.readContent("t.csv", io.NewSectionReader(strings.NewReader(content), 0, int64(len(content)))); err != nil {
		return nil, err
	}
	_, err := r.finish(ctx)
	return r.tally, err
}

func TestLimits(t *testing.T) {
	const row = "2026-03-01,/a,5,1\n"
	wide := "2026-03-01,/a?" + strings.Repeat("x", 900<<10) + ",5,1\n"
	for want, text := range map[string]string{
		"t.csv: a row passes the limit":        strings.Repeat("x", 2<<20),
		"line 3: a row passes the limit":       plain + row + `"` + strings.Repeat(row, 100_000),
		"line 11: the text passes the limit":   plain + strings.Repeat(wide, 10),
		"line 102: over the limit of 100 rows": plain + strings.Repeat(row, 101),
		"found no header":                      strings.Repeat("title\n", maxTitleLines) + plain + row,
		"not a valid zip file":                 "PK\x03\x04",
	} {
		if _, err := readSmall(t.Context(), text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %.200v, want %q", err, want)
		}
	}
	check(t, Options{}, sample{"headers", strings.Repeat(plain, maxTables+1), "error: the header comes over 10000 times"})
}

func TestReadingEndsWithTheContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := readSmall(ctx, plain+"2026-03-01,/a,5,1\n"); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

// FuzzRead checks that any file gives an error that is safe to print, or counts that keep the model's promises.
func FuzzRead(f *testing.F) {
	f.Add(plain + "2026-03-01,https://docs.example/a,\"1,200\",3\nTotal,,1,1\n")
	f.Add("# x\nDate;Landing page;Sessions;Bounce rate\r13/03/2026;/a;1.200;4,5\r# y\rA;B\r")
	f.Add(viewHeader + "2026-03-01 10:00:00 UTC,/a,x\n1772359260000,docs.example/b,x\n" + viewHeader + "46082.5,/a,y\n")
	f.Add("date\ttime\thost\tpage\tvisit\tevent\n1 Mar 2026\t9:05 PM\tlocalhost:80\t/a\t1\tpageview\n")
	f.Add("Date,Entry URL,Clarity user ID,Page count\n03/14/2026,https://docs.example/#/a?id=b,u,2\n")
	f.Add("2Path,Event,Session,Bot,FirstVisit,Date\n/a#b,0,s,0,1,2026-03-14T10:00:00Z\n")
	f.Fuzz(func(t *testing.T, content string) {
		counts, err := readSmall(t.Context(), content)
		var r tally.Result
		if err == nil {
			r, err = counts.Result(tally.Hosts{})
		}
		if err != nil && model.OneLine(err.Error()) != err.Error() {
			t.Fatalf("unsafe error %q", err)
		}
		for _, path := range r.Traffic.Pages {
			if !strings.HasPrefix(path, "/") || model.Storable(path) != path {
				t.Fatalf("page %q", path)
			}
		}
		for _, day := range r.Traffic.Days {
			for i, c := range day.Counts {
				if c.Visits <= 0 || c.Bounces < 0 || c.Bounces > c.Visits || i > 0 && c.Page <= day.Counts[i-1].Page {
					t.Fatalf("counts %v", day)
				}
			}
		}
	})
}
