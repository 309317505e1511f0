package report

import (
	"cmp"
	"maps"
	"slices"

	"afterword/internal/message"
	"afterword/internal/model"
)

// thinWeek is the mean count under which a page is drawn by four weeks at a time, since its weeks would be mostly noise.
const thinWeek = 30

// A page is an edited page's own history, as history.js takes it.
type page struct {
	Path    string   `json:"path"`          // its latest
	URL     string   `json:"url,omitempty"` // if it is published, at an address that is known
	Edits   []string `json:"edits"`
	Changes []change `json:"changes"`
	Charts  []*chart `json:"charts,omitempty"` // one for each of its edits' goals

	history int            // its index in each Series, or -1
	goals   []model.Metric // of its edits
	hidden  model.Day      // from when its counts would give away the verdict of an edit that is waiting
}

type change struct {
	Day    model.Day `json:"day"`
	Commit string    `json:"commit"`
	Edit   string    `json:"edit,omitempty"`
}

// addPages gathers the pages that edits touched. A page that has moved is one page.
func (s *section) addPages() {
	for _, series := range s.Series {
		s.histories = series.Pages
	}
	s.holders = holdersOf(s.histories)
	s.pages = map[string]*page{}
	byHistory, edits := map[int]*page{}, map[string]bool{}
	for _, entry := range slices.SortedFunc(slices.Values(s.Edits), newestFirst) {
		edits[entry.Edit.ID] = true
		for _, path := range entry.Edit.Pages {
			i, known := s.holders[path]
			switch {
			case s.pages[path] != nil:
			case !known:
				s.pages[path] = &page{Path: path, URL: s.liveURL(path), history: -1}
			default:
				byHistory[i] = cmp.Or(byHistory[i], s.newPage(i, path))
				s.pages[path] = byHistory[i]
			}
			s.pages[path].addEdit(entry)
		}
	}
	s.Data.Pages = slices.Compact(slices.SortedFunc(maps.Values(s.pages), func(a, b *page) int { return cmp.Compare(a.Path, b.Path) }))
	for _, p := range s.Data.Pages {
		if p.history >= 0 {
			s.addHistory(p, s.histories[p.history].Changes, edits)
		}
	}
}

// holdersOf says whose each URL is: the page that is published there, or else the last that was.
func holdersOf(histories []model.PageHistory) map[string]int {
	holders := map[string]int{}
	for i, h := range histories {
		for _, url := range h.URLs {
			holders[url] = i
		}
	}
	for i, h := range histories {
		if h.Published {
			holders[h.URLs[len(h.URLs)-1]] = i
		}
	}
	return holders
}

// newPage names a page by its latest URL, unless another page has taken that over.
func (s *section) newPage(index int, path string) *page {
	p, urls := &page{Path: path, URL: s.liveURL(path), history: index}, s.histories[index].URLs
	if latest := urls[len(urls)-1]; s.holders[latest] == index {
		p.Path = latest
	}
	return p
}

// addEdit takes the page's edits newest first.
func (p *page) addEdit(entry Entry) {
	e := entry.Edit
	p.Edits = append(p.Edits, e.ID)
	if !slices.Contains(p.goals, e.Metric) {
		p.goals = append(p.goals, e.Metric)
	}
	if e.Outcome == model.Waiting {
		p.hidden = entry.Evidence.Landing
	}
}

func (s *section) addHistory(p *page, changes []model.PageChange, edits map[string]bool) {
	for _, c := range changes {
		if c.Day > s.Today {
			continue
		}
		if !edits[c.Edit] {
			c.Edit = ""
		}
		commit := s.commit(c.Commit, "")
		s.Data.Commits[commit.Hash] = commit
		p.Changes = append(p.Changes, change{c.Day, commit.Hash, c.Edit})
	}
	for _, m := range p.goals {
		if pages := s.Series[m].Pages; p.history < len(pages) {
			if c := s.pageChart(pages[p.history], m, p.hidden); c != nil {
				p.Charts = append(p.Charts, c)
			}
		}
	}
}

// pageChart leaves out the days from hidden on, unless that is 0. It returns nil if there is nothing to draw.
func (s *section) pageChart(h model.PageHistory, m model.Metric, hidden model.Day) *chart {
	weeks := h.Weeks
	if hidden != 0 {
		weeks = weeks[:min(len(weeks), max(int(hidden-h.Start)/week, 0))]
	}
	whole := add(weeks).Visits
	if whole < minDrawn {
		return nil
	}
	title, n := "report.chart.weekly", 1
	if whole < thinWeek*len(weeks) && len(weeks) >= 16 {
		title, n = "report.chart.four_weekly", 4
	}
	odd := len(weeks) % n
	c := &chart{Title: s.words.say(title, args{"metric": message.Verbatim(s.words.metric(m))}), Count: m.Count, Start: h.Start + model.Day(week*odd), Step: week * n}
	if len(weeks) < len(h.Weeks) {
		c.Title = s.words.say("report.chart.until_waiting", args{"title": message.Verbatim(c.Title)})
	}
	for period := range slices.Chunk(weeks[odd:], n) {
		c.add(add(period))
	}
	return c
}

func add(tallies []model.Tally) (sum model.Tally) {
	for _, t := range tallies {
		sum = sum.Add(t)
	}
	return sum
}
