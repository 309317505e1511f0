package stats

import "math"

// A Collapse is a day from which bounces, or all other visits, nearly vanished
// or came back. Edits do not do that; a tag that fires twice or not at all does.
type Collapse struct {
	Page          int // an index into the study's edited pages, or AllEdited or WholeSite
	From          int32
	Before, After float64 // the rate
}

// The places where a Collapse can be, other than one page.
const (
	AllEdited = -1
	WholeSite = -2
)

// collapse looks for the widest collapse from shortly before the landing on.
// One page's counts only if its part in the result is enough to matter.
func (p *panel) collapse(landing int32, r Result) *Collapse {
	c := p.findCollapse(WholeSite, p.pool(p.controls))
	if c == nil && len(p.edited) > 1 {
		c = p.findCollapse(AllEdited, p.pool(p.edited))
	}
	margin := r.Margin(Alpha)
	for i := 0; c == nil && i < len(p.edited); i++ {
		c = p.findCollapse(p.edited[i].index, p.edited[i].cells)
		if c != nil && r.Pages[c.Page].Weight*math.Abs(c.After-c.Before) < collapseMatters*margin {
			c = nil
		}
	}
	if c != nil {
		c.From += landing - int32(p.landing) + min(c.From/int32(p.landing), 1)
	}
	return c
}

// pool returns the rows' recent days as those of one page.
func (p *panel) pool(rows []*row) (cells []cell) {
	days := make([]mean, p.days)
	for _, r := range rows {
		_, recent := split(r.cells, p.recent)
		for _, c := range recent {
			days[c.day].add(c.rate, c.ordinaryVisits())
		}
	}
	for day, m := range days {
		if m.weight > 0 {
			cells = append(cells, cell{day: int32(day), visits: m.weight, rate: m.value()})
		}
	}
	return cells
}

func (p *panel) findCollapse(page int, cells []cell) *Collapse {
	_, cells = split(cells, p.recent)
	past, window := split(cells, p.landing)
	if len(past) == 0 {
		return nil
	}
	before, after := usualRate(past), usualRate(window)
	after.add(before.value(), collapseVisits)
	low, high := min(before.value(), after.value()), max(before.value(), after.value())
	_, watched := split(cells, p.landing-collapseLead)
	usual, run := high, vanishing(watched, p.Kind.believable(high, page), func(c cell) float64 { return c.rate })
	if run == nil {
		usual, run = low, vanishing(watched, p.Kind.believable(1-low, page), func(c cell) float64 { return 1 - c.rate })
	}
	if run == nil && p.Kind == OtherRate && (page < 0 || len(p.edited) == 1) {
		usual, run = absent(past, window, p.landing)
	}
	if run == nil {
		return nil
	}
	// If the days before the run were like it, the break is where it ends.
	during := usualRate(run).value()
	earlier, _ := split(cells, int(run[0].day))
	_, later := split(cells, int(run[len(run)-1].day)+1)
	was := usualRate(earlier).value()
	if len(later) > 0 && (len(earlier) == 0 || math.Abs(was-during) < math.Abs(was-usual)) {
		return &Collapse{page, later[0].day, during, usualRate(later).value()}
	}
	return &Collapse{page, run[0].day, usual, during}
}

// absent returns the window, or else the days just before it, if a rare outcome never once happened there
// though many were due by the other side's rate, which it also returns. Such a run is too short for vanishing to prove.
func absent(past, window []cell, landing int) (usual float64, run []cell) {
	_, lead := split(past, landing-collapseLead)
	for _, sides := range [][2][]cell{{window, past}, {lead, window}} {
		during, usual := usualRate(sides[0]), usualRate(sides[1]).value()
		if rate := during.value(); (rate == 0 || rate == 1) && math.Abs(usual-rate)*during.weight >= absentExpected {
			return usual, sides[0]
		}
	}
	return 0, nil
}

// believable returns how low a share of visits can well fall: by an edit or, for a whole site, by itself.
// A rare event can well become several times rarer, so the floor is lower under a low level.
func (k Kind) believable(usual float64, page int) float64 {
	kept, lost, scale := pageKept, pageLost, k.Scale(min(usual, 0.5))
	if page == WholeSite {
		kept, lost = siteKept, siteLost*scale
	}
	return max(min(kept*usual, usual-lost), leastKept*max(scale, rareKept)*usual)
}

// vanishing returns the run of days, if there is one, on which a share of the visits was far
// likelier to have collapsed than to be at the floor. It is Page's CUSUM test on binomial counts.
func vanishing(cells []cell, floor float64, share func(cell) float64) (run []cell) {
	hit, other := math.Log(collapseDepth), math.Log((1-collapseDepth*floor)/(1-floor))
	most, evidence, start := collapseLLR, 0.0, 0
	for i, c := range cells {
		evidence += min(c.visits*(share(c)*hit+(1-share(c))*other), collapseDayLLR)
		if evidence <= 0 {
			evidence, start = 0, i+1
		} else if evidence > most {
			most, run = evidence, cells[start:i+1]
		}
	}
	return run
}
