package sim

import "afterword/internal/model"

// Search returns what a search engine reports of the site, with impressions in the place of visits and clicks in that of bounces.
func (s *Site) Search(seed uint64) *Site {
	const impressionsPerVisit, clickRate = 5, 0.1
	search := s.Copy(s.Start, s.End(), seed)
	search.Alter(search.All(), s.Start, s.End(), func(c Cell) Cell { return search.Crowd(impressionsPerVisit*float64(c.Visits), clickRate) })
	return search
}

// AddClicks gives some pages of a Search a share more clicks, from a day on.
func (s *Site) AddClicks(pages []int, from model.Day, share float64) {
	s.Alter(pages, from, s.End(), func(c Cell) Cell { return Cell{c.Visits, min(c.Visits, c.Bounces+s.Some(c.Bounces, share))} })
}
