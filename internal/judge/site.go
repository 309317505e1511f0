// Package judge turns an edit, its site's changes and its traffic into a verdict.
//
// It decides which pages and changes count, picks the window, asks stats for
// the effect, and words the refusal where there is none to give. It stores
// nothing. A verdict depends only on traffic and changes up to its window's
// last day, so it is the same whenever it is asked for.
package judge

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"afterword/internal/model"
	"afterword/stats"
)

// Method is the version of the method, which every verdict records.
const Method = 2

// A verdict reads traffic and changes from Lookback days before the landing to
// Lookahead days after it.
const (
	Lookback  = stats.History
	Lookahead = 112
)

// windows are tried in turn, until one is precise enough.
var windows = []int{14, 28, usualWait, Lookahead}

// usualWait is the longest window that an edit waits for without good reason to think that it will be enough.
const usualWait = 56

// CheckWindow reports whether a window of fixed length can be judged.
func CheckWindow(days int) error {
	if days < minAfter || days > Lookahead || days%7 != 0 {
		return fmt.Errorf("a window is whole weeks, from %d to %d days, such as 14 or 28; %d is not", minAfter, Lookahead, days)
	}
	return nil
}

// Settings are a site's rules for judging.
type Settings struct {
	Zone        *time.Location // nil is UTC
	DeployDelay time.Duration
	Settle      int     // days that the source takes to finish counting a day
	MaxMargin   float64 // in points of bounce rate; see stats.Kind.Scale for other metrics
	MinVisits   int     // on the edited pages, both before and after
	Prefix      string  // of the pages' URLs in the traffic: "" or like "/en/latest"
	Metric      model.Metric
	Language    string // of the explanations

	FormerPrefixes []model.FormerPrefix // those before Prefix, oldest first
	HoldOuts       []model.HoldOut
}

// A Site is one site's pages and traffic, arranged for judging. It is safe for concurrent use.
type Site struct {
	settings Settings
	today    model.Day
	days     []dayTotal    // those with traffic, ascending
	matched  []stats.Count // each day's sum over the repository's pages
	pages    []*page       // in an order that later changes and traffic do not alter
	byEdit   map[string][]*page
	holdOuts []*holdOut

	published *rankingCache
}

type dayTotal struct {
	day    model.Day
	visits int
}

// New arranges a site as it is known on today: traffic from that day on is invisible.
// With nil pages there is no repository, and every page in the traffic counts as untouched.
func New(pages []model.Page, traffic model.Traffic, settings Settings, today model.Day) *Site {
	settings.Zone = cmp.Or(settings.Zone, time.UTC)
	s := &Site{settings: settings, today: today, published: new(rankingCache)}
	for i, d := range traffic.Days {
		if d.Day >= today {
			traffic.Days = traffic.Days[:i]
			break
		}
		if visits := d.Visits(); visits > 0 {
			s.days = append(s.days, dayTotal{d.Day, visits})
		}
	}
	counts := byURL(traffic)
	if pages == nil {
		s.pages = barePages(counts)
		return s
	}
	s.trace(pages)
	assignCounts(s.pages, counts)
	s.matched = dailySum(s.pages, traffic.Span())
	s.findHoldOuts()
	return s
}

// For returns the site as judged by another metric of the same counts.
func (s *Site) For(m model.Metric) *Site {
	other := *s
	other.settings.Metric = m
	return &other
}

// Edit judges the changes that belong to an edit.
func (s *Site) Edit(ctx context.Context, e model.Edit) (model.Judgement, error) {
	return s.EditOver(ctx, e, 0)
}

// EditOver is Edit over a window that passes CheckWindow, or 0 for the usual rule.
func (s *Site) EditOver(ctx context.Context, e model.Edit, window int) (model.Judgement, error) {
	t := s.newTrial(model.DayOf(e.Landed, s.settings.Zone), window)
	t.skill = e.Skill
	t.owns = func(ev *event) bool { return ev.Change.Edit == e.ID }
	for _, p := range s.byEdit[e.ID] {
		// Only a skill's edit is measured however small.
		if e.Skill != "" || t.sizeOn(p).material {
			t.touched = append(t.touched, p)
		}
	}
	j, err := t.judge(ctx)
	j.Verdict.MeasuredCommits = t.measuredCommits(e.Commits, j.Verdict)
	return j, err
}

// Commit judges all that a first-parent commit changed. The time that it landed
// includes the deploy delay. The window is 0 for the usual rule, or passes CheckWindow.
func (s *Site) Commit(ctx context.Context, hash string, landed time.Time, window int) (model.Judgement, error) {
	t := s.newTrial(model.DayOf(landed, s.settings.Zone), window)
	t.owns = func(ev *event) bool { return ev.Commit == hash }
	for _, p := range s.pages {
		if slices.ContainsFunc(p.events, func(e event) bool { return t.owns(&e) && e.visible() }) {
			t.touched = append(t.touched, p)
		}
	}
	return t.judge(ctx)
}

// Measure judges a change to some pages with no repository: all others count as untouched.
// The pages are URLs or paths as the traffic has them, and the window is as for Commit.
func Measure(ctx context.Context, traffic model.Traffic, settings Settings, today, landed model.Day, pages []string, window int) (model.Judgement, error) {
	return New(nil, traffic, settings, today).Pages(ctx, landed, pages, window)
}

// Pages is Measure, for a site that was made with no pages.
func (s *Site) Pages(ctx context.Context, landed model.Day, pages []string, window int) (model.Judgement, error) {
	t := s.newTrial(landed, window)
	urls := make([]string, len(pages))
	for i, address := range pages {
		urls[i] = model.PagePath(address)
	}
	slices.Sort(urls)
	for _, url := range slices.Compact(urls) {
		p := &page{index: -1, bare: url}
		if i, ok := slices.BinarySearchFunc(s.pages, url, func(p *page, url string) int { return cmp.Compare(p.bare, url) }); ok {
			p = s.pages[i]
		}
		t.touched = append(t.touched, p)
	}
	return t.judge(ctx)
}

// daysFrom returns the days with traffic from a day on.
func (s *Site) daysFrom(day model.Day) []dayTotal {
	i, _ := slices.BinarySearchFunc(s.days, day, func(d dayTotal, day model.Day) int { return cmp.Compare(d.day, day) })
	return s.days[i:]
}
