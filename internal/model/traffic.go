package model

import "slices"

// Traffic is one source's daily counts, by the page that visits entered on. A source of another
// metric keeps its whole in the place of visits, and its part in that of bounces: impressions and clicks, or votes and ups.
type Traffic struct {
	Pages []string     // distinct PagePaths; Count.Page is an index into it
	Days  []TrafficDay // ascending; a day without visits is absent
}

// Before returns the traffic of the days before day.
func (t Traffic) Before(day Day) Traffic {
	if end := slices.IndexFunc(t.Days, func(d TrafficDay) bool { return d.Day >= day }); end >= 0 {
		t.Days = t.Days[:end]
	}
	return t
}

// Span returns the first and the last day, or the zero Days if there are none.
func (t Traffic) Span() Days {
	if len(t.Days) == 0 {
		return Days{}
	}
	return Days{t.Days[0].Day, t.Days[len(t.Days)-1].Day}
}

// Of returns the series as a metric is judged from it. A count is judged in the place of visits,
// so a count of the part, such as clicks among impressions, is put there.
func (t Traffic) Of(m Metric) Traffic {
	if !m.CountsParts() {
		return t
	}
	parts := Traffic{Pages: t.Pages}
	for _, d := range t.Days {
		day := TrafficDay{Day: d.Day}
		for _, c := range d.Counts {
			if c.Bounces > 0 {
				day.Counts = append(day.Counts, Count{Page: c.Page, Visits: c.Bounces})
			}
		}
		if len(day.Counts) > 0 {
			parts.Days = append(parts.Days, day)
		}
	}
	return parts
}

// CountsParts reports whether a metric is the count of a series' part, and not of its whole or the rate of the two.
func (m Metric) CountsParts() bool { return m.Count && m != Visits }

// A TrafficDay holds at most one Count a page, in no set order.
type TrafficDay struct {
	Day    Day
	Counts []Count
}

// A Count is one page's day. Visits is positive, and Bounces is at most Visits.
type Count struct {
	Page    int32
	Visits  int32
	Bounces int32
}

// Visits returns the day's visits to all pages.
func (d TrafficDay) Visits() int {
	total := 0
	for _, c := range d.Counts {
		total += int(c.Visits)
	}
	return total
}
