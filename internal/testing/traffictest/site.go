// Package traffictest holds one site's visits, and serves them as each analytics source would.
package traffictest

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"afterword/internal/model"
)

// Token is what the servers accept as an API key, and give as an access token.
const Token = "t0ps3cret"

// A Visit is one visitor's page views, a minute apart.
type Visit struct {
	Start      time.Time
	Host, Page string
	Views      int
	Jumps      int // to anchors of the first page, which some trackers log as views
	Visitor    int
}

// A Site is the truth behind every source.
type Site struct {
	Zone   *time.Location
	Visits []Visit

	OldPlausible bool          // from before it could group by host
	Archived     model.Day     // the first day for which Matomo has archived any segment
	Threshold    int           // GA4 hides rows with fewer sessions
	FoldBelow    int           // GA4 sums rows with fewer sessions as "(other)"
	MaxQuery     time.Duration // the longest range over which a PostHog query ends in time

	mu    sync.Mutex
	asked []string
}

// A Row is one entry page's day.
type Row struct {
	Day             model.Day
	Host, Page      string
	Visits, Bounces int
	Hits            int // views of any page, in those visits
}

// Rows returns the counts of the days from first to last, by day, page and host.
func (s *Site) Rows(first, last model.Day) []Row {
	counts := map[Row]Row{}
	for _, v := range s.Visits {
		key := Row{Day: model.DayOf(v.Start, s.Zone), Host: v.Host, Page: v.Page}
		if key.Day < first || key.Day > last {
			continue
		}
		row := cmp.Or(counts[key], key)
		row.Hits += v.Views
		if row.Visits++; v.Views == 1 {
			row.Bounces++
		}
		counts[key] = row
	}
	return slices.SortedFunc(maps.Values(counts), func(a, b Row) int {
		return cmp.Or(cmp.Compare(a.Day, b.Day), cmp.Compare(a.Page, b.Page), cmp.Compare(a.Host, b.Host))
	})
}

// regroup adds up the rows that relabel makes alike.
func regroup(rows []Row, relabel func(*Row)) (sums []Row) {
	index := map[Row]int{}
	for _, row := range rows {
		relabel(&row)
		key := Row{Day: row.Day, Host: row.Host, Page: row.Page}
		if _, ok := index[key]; !ok {
			index[key], sums = len(sums), append(sums, key)
		}
		sum := &sums[index[key]]
		sum.Visits, sum.Bounces = sum.Visits+row.Visits, sum.Bounces+row.Bounces
	}
	return sums
}

// Asked returns the ranges of days that the servers were asked for since the last call.
func (s *Site) Asked() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	asked := slices.Compact(s.asked) // the pages of one reply
	s.asked = nil
	return asked
}

func (s *Site) note(first, last model.Day) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.asked = append(s.asked, first.String()+" "+last.String())
}

// onePage returns fewer rows than any client asks for, so that all must page.
func onePage[T any](rows []T, offset, limit int) []T {
	const most = 200
	rows = rows[min(offset, len(rows)):]
	return rows[:min(limit, most, len(rows))]
}

// Describe writes each count as "03-01 /page visits bounces".
func Describe(traffic model.Traffic) (counts []string) {
	for _, day := range traffic.Days {
		for _, c := range day.Counts {
			counts = append(counts, fmt.Sprint(day.Day.Start(time.UTC).Format("01-02 "), traffic.Pages[c.Page], " ", c.Visits, c.Bounces))
		}
	}
	return counts
}
