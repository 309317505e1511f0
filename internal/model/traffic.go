package model

import "slices"

// Traffic is one source's daily counts, by the page that visits entered on.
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
