package judge

import (
	"cmp"
	"math"
	"slices"

	"afterword/internal/model"
	"afterword/stats"
)

const forever model.Day = math.MaxInt32

// byURL regroups daily traffic into each URL's days.
func byURL(traffic model.Traffic) map[string][]stats.Count {
	next, total := make([]int, len(traffic.Pages)), 0
	for _, d := range traffic.Days {
		for _, c := range d.Counts {
			next[c.Page]++
		}
		total += len(d.Counts)
	}
	all, counts, start := make([]stats.Count, total), make(map[string][]stats.Count, len(next)), 0
	for i, n := range next {
		counts[traffic.Pages[i]] = all[start : start+n : start+n]
		next[i] = start
		start += n
	}
	for _, d := range traffic.Days {
		for _, c := range d.Counts {
			all[next[c.Page]] = stats.Count{Day: int32(d.Day), Visits: c.Visits, Bounces: c.Bounces}
			next[c.Page]++
		}
	}
	return counts
}

// A tenure is the days on which a page was published at a URL: from, up to but not including until.
type tenure struct {
	page        *page
	from, until model.Day
}

// shareOut gives each URL's traffic to the pages that have had it.
func shareOut(pages []*page, counts map[string][]stats.Count) {
	tenures := make(map[string][]tenure, len(pages))
	for _, p := range pages {
		for _, e := range p.events {
			if e.url == e.wasURL {
				continue
			}
			if held := tenures[e.wasURL]; len(held) > 0 {
				held[len(held)-1].until = e.day
			}
			if e.url != "" {
				tenures[e.url] = append(tenures[e.url], tenure{p, e.day, forever})
			}
		}
	}
	for url, held := range tenures {
		turns := []model.Day{forever}
		for _, t := range held {
			turns = append(turns, t.from, t.until)
		}
		slices.Sort(turns)
		for i, day := range turns[:len(turns)-1] {
			part := stats.Between(counts[url], int32(day), int32(turns[i+1]-1))
			if p := holder(held, day); p != nil && len(part) > 0 {
				p.counts = merge(p.counts, part)
			}
		}
	}
}

// holder returns the page that a visit to a URL meant on a day: the newest one
// published there or, since old links redirect, the last to have left.
func holder(held []tenure, day model.Day) *page {
	var best tenure
	for _, t := range held {
		later := cmp.Or(cmp.Compare(min(t.until, day+1), min(best.until, day+1)), cmp.Compare(t.from, best.from))
		if t.from <= day && (best.page == nil || later > 0) {
			best = t
		}
	}
	return best.page
}

// merge adds two ascending lists of counts, and alters neither.
func merge(a, b []stats.Count) []stats.Count {
	if len(a) == 0 {
		return b
	}
	sum := make([]stats.Count, 0, len(a)+len(b))
	for len(a) > 0 && len(b) > 0 {
		switch {
		case a[0].Day < b[0].Day:
			sum, a = append(sum, a[0]), a[1:]
		case a[0].Day > b[0].Day:
			sum, b = append(sum, b[0]), b[1:]
		default:
			sum = append(sum, stats.Count{Day: a[0].Day, Visits: a[0].Visits + b[0].Visits, Bounces: a[0].Bounces + b[0].Bounces})
			a, b = a[1:], b[1:]
		}
	}
	return append(append(sum, a...), b...)
}
