package pages

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"afterword/internal/model"
)

// A pageURL is a URL that some page has had, without the site's prefix.
type pageURL struct {
	pages     int  // how many are published there, on the day in hand
	published bool // on that day or before
}

// A match is one reading of a visited path, as a prefix and a page's URL.
type match struct {
	prefix *candidate
	url    *pageURL
}

// A publication is a page coming to a URL, or leaving it.
type publication struct {
	day   model.Day
	url   *pageURL
	pages int
}

// A matcher reads a site's traffic against its pages.
type matcher struct {
	*budget
	traffic      model.Traffic
	matches      [][]match // by the traffic's page, the shortest prefix first
	publications []publication
	candidates   map[string]*candidate
	branch       string
	hasHome      bool // some page is at "/"
}

func newMatcher(b *budget, pages []model.Page, traffic model.Traffic, branch string) *matcher {
	m := &matcher{budget: b, traffic: traffic, matches: make([][]match, len(traffic.Pages)), candidates: map[string]*candidate{}, branch: branch}
	urls, longest := m.listPublications(pages)
	m.hasHome = urls["/"] != nil
	for i, visited := range traffic.Pages {
		// The home page is left out, since any path at all is the home page under some prefix.
		for cut := strings.LastIndexByte(visited, '/'); cut >= 0 && len(visited)-cut <= longest && visited != "/"; cut = strings.LastIndexByte(visited[:cut], '/') {
			m.spend(lookupSteps + (len(visited)-cut)/4)
			if url := urls[strings.ToLower(visited[cut:])]; url != nil {
				m.hold(16)
				m.matches[i] = append(m.matches[i], match{m.candidate(visited[:cut]), url})
			}
		}
		slices.Reverse(m.matches[i])
	}
	return m
}

// listPublications returns the pages' URLs in lower case, since some hosts change it, and the length of the longest.
func (m *matcher) listPublications(pages []model.Page) (urls map[string]*pageURL, longest int) {
	urls = map[string]*pageURL{}
	for _, page := range pages {
		var at *pageURL
		for i, e := range page.Events {
			if i > 0 && e.URL == page.Events[i-1].URL {
				continue
			}
			day := model.DayOf(e.Change.Arrived, time.UTC)
			if at != nil {
				m.publications, at = append(m.publications, publication{day, at, -1}), nil
			}
			if e.URL == "" {
				continue
			}
			key := strings.ToLower(e.URL)
			if urls[key] == nil {
				urls[key], longest = &pageURL{}, max(longest, len(e.URL))
			}
			at = urls[key]
			m.publications = append(m.publications, publication{day - 1, at, +1}) // the site's zone may be behind UTC
		}
	}
	slices.SortStableFunc(m.publications, func(a, b publication) int { return cmp.Compare(a.day, b.day) })
	return urls, longest
}

func (m *matcher) candidate(prefix string) *candidate {
	c := m.candidates[prefix]
	if c == nil {
		m.hold(200)
		m.spend(lookupSteps * len(prefix))
		c = &candidate{prefix: prefix, version: versionIn(prefix, m.branch)}
		c.site, m.candidates[prefix] = c.before+c.after, c
	}
	return c
}

// minPeriodVisits is the least that a period's evidence may rest on.
const minPeriodVisits = 30

// A period is a day or, on a quiet site, as many as it takes to get minPeriodVisits.
type period struct {
	last   model.Day
	days   int
	visits int
	counts []prefixCount
}

// A prefixCount is a prefix's part of a period.
type prefixCount struct {
	*candidate
	visits, pages int
	atOldURLs     int // those of the visits that are also to a page's former URL, under a shorter prefix
}

// periods gives each visit to the shortest prefix that makes it a page that was published on its day.
// A longer one would take the site's own folders, such as /next and /fr, for the host's.
func (m *matcher) periods() (periods []period) {
	var p period
	index, counted, pending := map[*candidate]int{}, make([]int, len(m.matches)), m.publications
	for _, day := range m.traffic.Days {
		for ; len(pending) > 0 && pending[0].day <= day.Day; pending = pending[1:] {
			pending[0].url.pages, pending[0].url.published = pending[0].url.pages+pending[0].pages, true
		}
		for _, c := range day.Counts {
			m.spend(1 + len(m.matches[c.Page]))
			prefix, wasPage := livePrefix(m.matches[c.Page])
			if prefix == nil {
				continue
			}
			at, ok := index[prefix]
			if !ok {
				at, index[prefix], p.counts = len(p.counts), len(p.counts), append(p.counts, prefixCount{candidate: prefix})
			}
			p.counts[at].add(int(c.Visits), counted[c.Page] != len(periods)+1, wasPage)
			p.visits, counted[c.Page] = p.visits+int(c.Visits), len(periods)+1
		}
		if p.last = day.Day; p.visits > 0 {
			p.days++
		}
		if p.visits >= minPeriodVisits {
			periods, p, index = append(periods, p), period{}, map[*candidate]int{}
		}
	}
	if len(periods) == 0 && p.visits > 0 {
		return []period{p}
	}
	return periods
}

func (c *prefixCount) add(visits int, newPage, atOldURL bool) {
	if c.visits += visits; newPage {
		c.pages++
	}
	if atOldURL {
		c.atOldURLs += visits
	}
}

// livePrefix returns the first prefix under which a path is a published page, and whether it was one under a shorter prefix.
func livePrefix(matches []match) (prefix *candidate, wasPage bool) {
	for _, m := range matches {
		if m.url.pages > 0 {
			return m.prefix, wasPage
		}
		wasPage = wasPage || m.url.published
	}
	return nil, false
}
