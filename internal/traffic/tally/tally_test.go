package tally

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"afterword/internal/model"
	"afterword/internal/testing/traffictest"
)

// march is 2026-03-01.
const march model.Day = 20513

// sum tallies exports written as "day location visits bounces, …", and describes the result.
func sum(t *testing.T, h Hosts, exports ...string) string {
	t.Helper()
	tally := New()
	for _, e := range exports {
		tally.NextExport()
		for row := range strings.SplitSeq(e, ", ") {
			var day model.Day
			var location string
			var visits, bounces int64
			if _, err := fmt.Sscan(row, &day, &location, &visits, &bounces); err != nil {
				t.Fatal(err)
			}
			page, err := tally.Page("", location)
			if err == nil {
				err = tally.Add(march+day-1, page, visits, bounces)
			}
			if err != nil {
				return "error: " + err.Error()
			}
		}
	}
	r, err := tally.Result(h)
	if err != nil {
		return "error: " + err.Error()
	}
	return strings.Join(append(traffictest.Describe(r.Traffic), r.Warnings...), ", ")
}

func TestPagesAndHosts(t *testing.T) {
	named := func(list string) Hosts { return Hosts{Named: ParseHosts(list)} }
	const two = "1 https://docs.example/a 60 6, 1 https://blog.example/a 40 4"
	for _, c := range []struct {
		hosts      Hosts
		rows, want string // a want that ends in … is a prefix
	}{
		{Hosts{}, "1 /a 1 1, 1 /a/?x=1 2 0, 1 /a.html#top 4 1, 1 a/index.html 8 0, 1 /%61 16 0, 1 /b 0 0", "03-01 /a 31 2"},
		{Hosts{}, "1 v1.2/a 1 0, 1 3.x/a 1 0, 1 /node.js/a 1 0, 1 a.txt 1 0", "03-01 /3.x/a 1 0, 03-01 /a.txt 1 0, 03-01 /node.js/a 1 0, 03-01 /v1.2/a 1 0"},
		{Hosts{}, "1 /#/a 1 0, 1 /?x=1#!/a?id=b 2 0, 1 https://docs.example#/a 4 0, 1 docs.example/#/a#b 8 0, 1 index.html#/a 16 0, 1 /#a 32 0", "03-01 / 32 0, 03-01 /#/a 31 0"},
		{named("DOCS.example"), "1 https://Docs.Example/a 1 0, 2 HTTPS://docs.example/a 2 0", "03-01 /a 1 0, 03-02 /a 2 0"},
		{Hosts{}, "1 /a 1 0, 1 (none) 9 9, 1 /" + strings.Repeat("x", maxAddress) + " 9 9", "03-01 /a 1 0"},
		{Hosts{}, "1 https://docs.example/a 1 0, 1 http://WWW.docs.example:80/a 2 0, 1 docs.example/a 4 0, 1 /a 8 0", "03-01 /a 15 0"},
		{Hosts{}, "1 https://docs.example/a 99 6, 1 https://spam.example/a 2 2", "03-01 /a 99 6, counted only docs.example, and left out spam.example (2)…"},
		{Hosts{}, "1 https://docs.example/a 5 1, 1 http://localhost:3000/a 50 2, 1 http://[::1]/a 9 0", "03-01 /a 5 1, counted only docs.example…"},
		{Hosts{}, "1 http://10.0.0.7/a 5 1", "03-01 /a 5 1"},
		{Hosts{}, two, "error: the visits are to several hosts, docs.example (60), blog.example (40): set traffic.host to this site's"},
		{Hosts{Detected: "blog.example"}, two, "03-01 /a 40 4, counted only blog.example…"},
		{Hosts{Detected: "localhost"}, "1 https://docs.example/a 5 1", "03-01 /a 5 1"},
		{named("https://www.Blog.example/"), two, "03-01 /a 40 4"},
		{named("blog.example, docs.example"), two, "03-01 /a 100 10"},
		{named("shop.example"), two, "no visits to shop.example, only to docs.example (60)…"},
		{named("shop.example"), "1 /a 1 0", "03-01 /a 1 0, the source names no hosts…"},
		{Hosts{}, "1 /a 95 0, 1 (other) 5 5", "03-01 /a 95 0, the source sums 5 of 100 visits…"},
		{Hosts{}, "1 /a 94 0, 1 (other) 6 5", "error: the source sums 6 of 100 visits…"},
		{Hosts{}, "1 https://docs.example/a 94 6, 1 https://blog.example/a 6 2", "error: the visits are to several hosts…"},
		{Hosts{}, "1 /a 1 2", "error: more bounces (2) than visits (1)"},
		{Hosts{}, "1 /a 1 -1", "error: a negative count…"},
		{Hosts{}, fmt.Sprint("1 /a/ 1 0, 1 /a ", math.MaxInt32, 0), "error: a page has over…"},
	} {
		got := sum(t, c.hosts, c.rows)
		if prefix, ok := strings.CutSuffix(c.want, "…"); got != c.want && (!ok || !strings.HasPrefix(got, prefix)) {
			t.Errorf("%.100s with %v:\n got %s\nwant %s", c.rows, c.hosts, got, c.want)
		}
	}
}

func TestOverlappingExports(t *testing.T) {
	for name, c := range map[string][3]string{
		"a day cut short at the end":   {"1 /a 9 1, 2 /a 3 1", "2 /a 8 2, 3 /a 7 3", "03-01 /a 9 1, 03-02 /a 8 2, 03-03 /a 7 3"},
		"a day cut short at the start": {"1 /a 9 1, 2 /a 8 2", "2 /a 3 1, 3 /a 7 3", "03-01 /a 9 1, 03-02 /a 8 2, 03-03 /a 7 3"},
		"a day revised downwards":      {"1 /a 9 1, 2 /a 8 8", "1 /a 9 1, 2 /a 7 2, 3 /a 1 0", "03-01 /a 9 1, 03-02 /a 7 2, 03-03 /a 1 0"},
		"a site split by section":      {"1 /a 9 1", "1 /b 8 2", "03-01 /a 9 1, 03-01 /b 8 2"},
		"a segment of the same days":   {"1 /a 9 1, 2 /a 9 1, 3 /a 9 1", "1 /a 2 1, 2 /a 2 1, 3 /a 2 1", "03-01 /a 9 1, 03-02 /a 9 1, 03-03 /a 9 1"},
	} {
		if got, reversed := sum(t, Hosts{}, c[0], c[1]), sum(t, Hosts{}, c[1], c[0]); got != c[2] || reversed != c[2] {
			t.Errorf("%s: got %s, and in reverse %s", name, got, reversed)
		}
	}
}

// Any exports of the same counts give those counts, and are partial only where none goes on.
func TestExportsNeverDoubleCount(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		tally, covered, whole := New(), map[model.Day]bool{}, map[model.Day]bool{}
		page, _ := tally.Page("", "/a")
		for range rapid.IntRange(1, 6).Draw(t, "exports") {
			tally.NextExport()
			first := model.Day(rapid.IntRange(1, 20).Draw(t, "first"))
			last := first + model.Day(rapid.IntRange(0, 9).Draw(t, "length"))
			for day := first; day <= last; day++ {
				covered[day], whole[day] = true, whole[day] || first < day && day < last
				if err := tally.Add(day, page, int64(day), 1); err != nil {
					t.Fatal(err)
				}
			}
		}
		r, err := tally.Result(Hosts{})
		if err != nil || len(r.Traffic.Days) != len(covered) {
			t.Fatalf("got %v, %v", r, err)
		}
		for _, d := range r.Traffic.Days {
			if d.Visits() != int(d.Day) || slices.Contains(r.Partial, d.Day) == whole[d.Day] {
				t.Fatalf("day %d in %v", d.Day, r)
			}
		}
	})
}

func TestAddressesHaveALimit(t *testing.T) {
	tally := New()
	tally.pages.bytes = maxAddressBytes - 2*addressOverhead
	for _, location := range []string{"/a", "/a?click=1", "/a?click=2"} {
		if _, err := tally.Page("", location); err != nil {
			t.Fatal(err)
		}
	}
	if _, err := tally.Page("", "/b"); err == nil || !strings.Contains(err.Error(), "limit of 128 MB") {
		t.Errorf("got %v", err)
	}
}
