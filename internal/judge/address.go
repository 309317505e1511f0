package judge

import (
	"cmp"
	"math"
	"slices"
	"strings"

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
	url         string
	from, until model.Day
	replaced    bool // from until on, the URL is another copy's and not an old address
}

// tenuresByURL lists the pages' tenures by lower-case URL, since some hosts change letter case.
func tenuresByURL(pages []*page) map[string][]*tenure {
	tenures := make(map[string][]*tenure, len(pages))
	for _, p := range pages {
		var held []*tenure
		for _, e := range p.events {
			if e.url == e.wasURL {
				continue
			}
			if e.wasURL != "" {
				last := held[len(held)-1]
				last.until, last.replaced = e.day, e.Change == hostChange && e.isStep
			}
			if e.url != "" {
				held = append(held, &tenure{page: p, url: e.url, from: e.day, until: forever})
			}
		}
		for _, t := range held {
			key := strings.ToLower(t.url)
			tenures[key] = append(tenures[key], t)
		}
	}
	return tenures
}

// assignCounts gives each URL's traffic to the pages that have had it.
func assignCounts(pages []*page, counts map[string][]stats.Count) {
	tenures := tenuresByURL(pages)
	for url, days := range counts {
		held := tenures[strings.ToLower(url)]
		for len(held) > 0 && len(days) > 0 {
			day := model.Day(days[0].Day)
			t, until := holder(held, url, day)
			part := stats.Between(days, int32(day), int32(until-1))
			if days = days[len(part):]; t == nil {
				continue
			}
			t.page.counts = merge(t.page.counts, part)
			if t.until < forever { // on the day of a move, the page was at both URLs
				t.page.atOldURLs = merge(t.page.atOldURLs, stats.Between(part, int32(t.until+1), int32(forever)))
			}
		}
	}
}

// dailySum adds up the pages' counts, which all fall on some days.
func dailySum(pages []*page, days model.Days) []stats.Count {
	sums := make([]stats.Count, days.Until-days.Since+1)
	for _, p := range pages {
		for _, c := range p.counts {
			sum := &sums[c.Day-int32(days.Since)]
			*sum = stats.Count{Day: c.Day, Visits: sum.Visits + c.Visits, Bounces: sum.Bounces + c.Bounces}
		}
	}
	return slices.DeleteFunc(sums, func(c stats.Count) bool { return c.Visits == 0 })
}

// holder returns the tenure that a visit to a URL belongs to on a day, and the next day on
// which that may differ. It is the newest page published there or, since old links redirect,
// the last to have left. Of two that differ in letter case, it is the one spelt like the URL.
func holder(held []*tenure, url string, day model.Day) (best *tenure, until model.Day) {
	until = forever
	for _, t := range held {
		if t.from > day {
			until = min(until, t.from)
			continue
		}
		if t.until > day {
			until = min(until, t.until)
		}
		if best == nil {
			best = t
		}
		order := cmp.Compare(min(t.until, day+1), min(best.until, day+1))
		if order > 0 || order == 0 && (t.url == best.url && t.from > best.from || t.url == url && best.url != url) {
			best = t
		}
	}
	if best != nil && best.replaced && best.until <= day {
		return nil, until
	}
	return best, until
}

// merge adds two ascending lists of counts, and alters neither.
func merge(a, b []stats.Count) []stats.Count {
	if len(a) == 0 {
		return b
	}
	if len(b) == 0 {
		return a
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
