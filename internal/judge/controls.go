package judge

import (
	"slices"
	"sync"

	"afterword/internal/message"
	"afterword/internal/model"
)

// What the controls must amount to.
const (
	minControls = 5
	// ampleShare is the share of the site's visits under which the controls are what limits a measurement.
	ampleShare = 0.2
)

// A control is a published page as a landing finds it.
type control struct {
	span
	original  string    // the URL that it shares with its translations
	recent    int       // its visits in the recentDays before
	nextVisit model.Day // the first day after with a visit, or forever
	spans     bool      // it was published for long enough on both sides
	visited   bool      // it had minPageVisits before
}

// findControls collects the published pages that the edit did not touch, and that have a past, busiest first.
// Others may have changed them: each such change is a step in the model.
func (t *trial) findControls() {
	touched, originals := make([]bool, len(t.pages)), map[string]bool{}
	for _, p := range t.touched {
		if _, original := p.address(t.landing); original != "" {
			originals[original] = true
		}
		if p.index >= 0 {
			touched[p.index] = true
		}
	}
	siteVisits, controlVisits := 0, 0
	t.controls = make([]*control, 0, len(t.pages))
	for _, c := range t.published.on(t.landing, t.rankPublished) {
		if siteVisits += c.recent; touched[c.index] || originals[c.original] || !c.spans {
			continue
		}
		if controlVisits += c.recent; c.visited {
			t.controls = append(t.controls, c)
		}
	}
	t.share = float64(controlVisits) / float64(max(siteVisits, 1))
}

// rankPublished returns the pages that were published on a landing day, busiest first.
func (s *Site) rankPublished(landing model.Day) []*control {
	all, ranked := make([]control, len(s.pages)), make([]*control, 0, len(s.pages))
	for i, p := range s.pages {
		c := &all[i]
		if c.url, c.original = p.address(landing); c.url == "" {
			continue
		}
		c.span = p.spanAround(landing, s.today, c.url, p.moves, (*event).publishes)
		c.spans, c.nextVisit = c.from <= landing-minAge && c.through >= landing+minAfter, forever
		for _, count := range p.between(landing-recentDays, forever) {
			if day := model.Day(count.Day); day < landing {
				c.recent += int(count.Visits)
			} else if day > landing {
				c.nextVisit = day
				break
			}
		}
		c.visited = c.recent >= minPageVisits && c.from <= landing-recentDays || tally(c.within(c.from, landing-1)).Visits >= minPageVisits
		ranked = append(ranked, c)
	}
	return busiestFirst(ranked, func(c *control) int { return c.recent })
}

// busiestFirst returns some items by falling visits, and those with as many in the order that they had.
func busiestFirst[T any](items []T, visits func(T) int) []T {
	// A key is one number, which sorts several times faster than a pair: the visits, negated, above the index.
	const indexBits = 24
	keys, ranked := make([]int64, len(items)), make([]T, len(items))
	for i, item := range items {
		keys[i] = -int64(visits(item))<<indexBits | int64(i)
	}
	slices.Sort(keys)
	for i, key := range keys {
		ranked[i] = items[key&(1<<indexBits-1)]
	}
	return ranked
}

// A rankingCache keeps the published pages of the last few landing days that were asked about.
// Edits are judged in order of landing, and one day's edits, their guards and a plan's trials all rank the same pages.
type rankingCache struct {
	mu    sync.Mutex
	slots [8]struct {
		landing model.Day
		ranked  func() []*control
	}
}

func (c *rankingCache) on(landing model.Day, rank func(model.Day) []*control) []*control {
	c.mu.Lock()
	slot := &c.slots[uint32(landing)%uint32(len(c.slots))]
	if slot.ranked == nil || slot.landing != landing {
		slot.landing, slot.ranked = landing, sync.OnceValue(func() []*control { return rank(landing) })
	}
	ranked := slot.ranked
	c.mu.Unlock()
	return ranked()
}

// noControl refuses an edit that so many pages are too few to compare with.
func noControl(pages int) *refusal {
	if pages >= minControls {
		return nil
	}
	return refuse(model.NoControl, "why.few_controls", args{"pages": message.Count("count.pages", pages), "needed": number(minControls)})
}
