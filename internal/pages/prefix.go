package pages

import (
	"cmp"
	"math"
	"slices"

	"afterword/internal/model"
)

// How a prefix is chosen, and what it takes to change it.
const (
	openingDays      = 14   // of traffic that choose the first prefix; no verdict rests on so few
	dailyDecay       = 0.9  // of a prefix's usual visits, which so reflect about the last ten days
	rivalShare       = 0.05 // of the first prefix's visits: another with more in the opening days is not a later move
	joinShare        = 0.2  // of the busiest prefix's visits, from which a new one is taken for the same site
	overtaking       = 4    // times the usual visits, at which any other prefix takes over
	overtakingByCopy = 20   // the same for a translation or version, or against the configuration's own prefix
	minDue           = 20   // visits that must have been due for their absence to be more than chance

	// A version counts from this share of the site's busiest one, so that a stray visit does not move the site.
	minVersionShare  = 0.01
	keepVersionShare = 0.002 // the same for the version in use, which keeps a quiet one from coming and going
)

// A candidate is a prefix under which some visits match the pages.
type candidate struct {
	prefix string
	version
	site     string  // the prefix without its version, which is what a site's versions have in common
	usual    float64 // visits a day
	previous float64 // the same, without the period in hand

	rival bool // it was there beside the first prefix from the start
	used  bool // it is or was the site's prefix
	left  bool // the site has moved away from it
	stale bool // its visits are mostly to pages' former URLs
}

// A tracker follows a site's prefix through its traffic. What it holds after a period depends on no later one.
type tracker struct {
	*matcher
	history History
	layout  Layout // on the period's last day
	day     model.Day
	active  []*candidate // those with usual visits

	current *candidate
	former  []model.FormerPrefix
}

// track returns the site's prefix at the end of the traffic, and those before it.
func (h History) track(m *matcher) (prefix string, former []model.FormerPrefix) {
	periods := m.periods()
	if len(periods) == 0 {
		return h.Base, nil
	}
	t := &tracker{matcher: m, history: h}
	t.open(periods)
	for i, p := range periods {
		t.observe(p)
		if t.follow(p); i == 0 { // the site moved within the opening days, and had not yet
			t.former = nil
		}
	}
	return t.current.prefix, t.former
}

// open takes as the first prefix the configuration's own, if it explains many of the
// pages, or else the busiest. One that explains few is passed over, however busy.
func (t *tracker) open(periods []period) {
	days, pages, widest := 0, map[*candidate]int{}, 0
	for ; len(periods) > 0 && days < openingDays; periods = periods[1:] {
		days, t.day = days+periods[0].days, periods[0].last
		for _, c := range periods[0].counts {
			t.addUsual(c.candidate, float64(c.visits))
			pages[c.candidate] += c.pages
			widest = max(widest, pages[c.candidate])
		}
	}
	t.layout = t.history.on(t.day)
	standing := func(c *candidate) int {
		switch {
		case t.isBase(c) && 2*pages[c] >= widest:
			return 2
		case pages[c] >= widest/10:
			return 1
		}
		return 0
	}
	best := slices.MaxFunc(t.active, func(a, b *candidate) int { return cmp.Or(standing(a)-standing(b), compareUsual(a, b)) })
	least := rivalShare * best.usual
	for _, c := range t.active {
		c.rival, c.usual = c.usual >= least, c.usual/float64(days)
	}
	t.current = t.published(best)
	t.current.used = true
}

func (t *tracker) isBase(c *candidate) bool {
	return t.layout.Base != "" && c.site == t.candidate(t.layout.Base).site
}

// compareUsual settles a tie for the shorter prefix.
func compareUsual(a, b *candidate) int {
	return cmp.Or(cmp.Compare(a.usual, b.usual), len(b.prefix)-len(a.prefix), cmp.Compare(b.prefix, a.prefix))
}

func (t *tracker) addUsual(c *candidate, visits float64) {
	if c.usual == 0 {
		t.active = append(t.active, c)
	}
	c.usual += visits
}

// observe adds a period to each prefix's moving average.
func (t *tracker) observe(p period) {
	const negligible = 0.001
	t.day, t.layout = p.last, t.history.on(p.last)
	t.spend(lookupSteps*len(t.active) + len(t.history.Former))
	kept := math.Pow(dailyDecay, float64(p.days))
	t.active = slices.DeleteFunc(t.active, func(c *candidate) bool {
		if c.previous, c.usual = c.usual, c.usual*kept; c.usual < negligible {
			c.previous, c.usual = 0, 0
		}
		return c.usual == 0
	})
	for _, c := range p.counts {
		t.addUsual(c.candidate, (1-kept)*float64(c.visits)/float64(p.days))
		c.stale = 2*c.atOldURLs > c.visits
	}
}
