package judge

import (
	"cmp"
	"maps"
	"slices"

	"afterword/internal/model"
	"afterword/stats"
)

// A page is a published file with the traffic of every URL that it has had.
type page struct {
	index  int     // in Site.pages, or -1 for an address that the traffic lacks
	bare   string  // its URL, where there is no repository and so no events
	events []event // in the order of the branch, which their days need not follow
	counts []stats.Count
	// atOldURLs is the part of counts that entered at a URL after the page had left it.
	atOldURLs []stats.Count

	moves    []*event     // the events that changed its address, in the order of the branch
	material []*event     // those that the model takes as steps, whoever made them, in order of day
	steps    []stats.Step // one for each author and day of those
}

// newPage returns a page with its events sorted by kind.
func newPage(events []event) *page {
	p := &page{events: events}
	original := ""
	for i := range events {
		e := &events[i]
		if e.url != e.wasURL || e.Original != original {
			p.moves, original = append(p.moves, e), e.Original
		}
		if e.isStep {
			p.material = append(p.material, e)
		}
	}
	slices.SortStableFunc(p.material, func(a, b *event) int { return cmp.Compare(a.day, b.day) })
	p.steps = stepsOf(p.material)
	return p
}

// An event is a change to a page, on the day that readers first met it.
type event struct {
	*model.PageEvent
	day      model.Day
	isLaunch bool   // it publishes the page on a site that already has traffic, and so is not the site's own start
	isStep   bool   // it is material, or publishes or removes the page
	url      string // afterwards, with the site's prefix; empty if unpublished
	wasURL   string // likewise, before
}

// visible reports whether the page was published before a change or after it.
func (e *event) visible() bool { return e.url != "" || e.wasURL != "" }

// publishes reports whether a change publishes the page or removes it.
func (e *event) publishes() bool { return (e.url == "") != (e.wasURL == "") }

// address returns the page's URL at the end of a day, and the one that it
// shares with its translations. Both are empty while it is unpublished.
func (p *page) address(day model.Day) (url, original string) {
	for _, e := range slices.Backward(p.moves) {
		if e.day <= day {
			return e.url, e.Original
		}
	}
	return p.bare, ""
}

// between returns the page's counts in from..through.
func (p *page) between(from, through model.Day) []stats.Count {
	return stats.Between(p.counts, int32(from), int32(through))
}

// barePages makes a page of each URL in the traffic.
func barePages(counts map[string][]stats.Count) []*page {
	pages := make([]*page, 0, len(counts))
	for _, url := range slices.Sorted(maps.Keys(counts)) {
		pages = append(pages, &page{index: len(pages), bare: url, counts: counts[url]})
	}
	return pages
}

// trace dates the pages' events, and indexes the pages.
func (s *Site) trace(pages []model.Page) {
	for _, p := range pages {
		if len(p.Events) > 0 {
			s.pages = append(s.pages, newPage(s.date(p.Events)))
		}
	}
	slices.SortFunc(s.pages, func(p, q *page) int {
		a, b := p.events[0], q.events[0]
		return cmp.Or(cmp.Compare(a.day, b.day), cmp.Compare(a.Change.Path, b.Change.Path),
			cmp.Compare(a.url, b.url), cmp.Compare(a.Commit, b.Commit))
	})
	s.indexPages()
}

// indexPages numbers the pages, and finds those of each edit.
func (s *Site) indexPages() {
	s.byEdit = map[string][]*page{}
	for i, p := range s.pages {
		p.index = i
		for j := range p.events {
			e := &p.events[j]
			if id := e.Change.Edit; id != "" && e.visible() {
				if list := s.byEdit[id]; len(list) == 0 || list[len(list)-1] != p {
					s.byEdit[id] = append(list, p)
				}
			}
		}
	}
}

// date returns a page's events with their days and URLs, and one more for each move of the site's prefix.
func (s *Site) date(history []model.PageEvent) []event {
	former := s.settings.FormerPrefixes
	events, url := make([]event, 0, len(history)), ""
	prefix := func() string {
		if len(former) > 0 {
			return former[0].Prefix
		}
		return s.settings.Prefix
	}
	movePrefixUntil := func(day model.Day) {
		for len(former) > 0 && former[0].Until <= day {
			move := former[0]
			if former = former[1:]; url == "" {
				continue
			}
			last := events[len(events)-1]
			e := event{day: move.Until, isStep: move.Replaced, wasURL: url}
			e.PageEvent = &model.PageEvent{Change: hostChange, Indirect: true, Material: move.Replaced, URL: last.URL, Original: last.Original}
			if move.Replaced { // with other readers and maybe other text, it is as if removed and published afresh
				events, e.wasURL = append(events, e), ""
			}
			e.url = model.WithPrefix(prefix(), last.URL)
			events, url = append(events, e), e.url
		}
	}
	for i := range history {
		e := event{PageEvent: &history[i]}
		e.day = model.DayOf(e.Change.Arrived.Add(s.settings.DeployDelay), s.settings.Zone)
		movePrefixUntil(e.day)
		switch e.wasURL = url; {
		case e.URL == "":
			url = ""
		case i == 0 || e.URL != history[i-1].URL:
			url = model.WithPrefix(prefix(), e.URL)
		}
		e.url = url
		e.isStep = e.Material || e.publishes()
		e.isLaunch = e.wasURL == "" && url != "" && len(s.days) > 0 && s.days[0].day < e.day
		events = append(events, e)
	}
	movePrefixUntil(s.today - 1)
	return events
}

// hostChange is the Change of an event that no commit caused: a move of the site's prefix.
var hostChange = &model.Change{}
