package pages

import (
	"cmp"
	"slices"

	"afterword/internal/model"
)

// The spans over which a fit is measured.
const (
	recentDays = 28
	// A drop is sought among blocks of at least so many days and visits, in the half year before the last.
	blockDays, blockVisits = 3, 200
	dropDays               = 182
)

// A pathKind is what a visited path is to the site. Where it can be read in several ways, the greatest counts.
type pathKind int

const (
	noPage pathKind = iota
	otherVersion
	ownPage
)

// visitTotals is the visits of some days, by the kind of path that they entered on.
type visitTotals struct {
	first  model.Day
	days   int
	visits [3]int
}

func (s *visitTotals) add(t visitTotals) {
	s.first, s.days = t.first, s.days+t.days
	for kind, n := range t.visits {
		s.visits[kind] += n
	}
}

func (s visitTotals) matched() int        { return s.visits[ownPage] + s.visits[otherVersion] }
func (s visitTotals) total() int          { return s.matched() + s.visits[noPage] }
func (s visitTotals) share(n int) float64 { return float64(n) / float64(max(s.total(), 1)) }

// measure says how much of the recent traffic the fit's prefixes explain.
func (f *Fit) measure(m *matcher) {
	kinds := f.classify(m)
	var days []visitTotals // the newest first
	for _, day := range slices.Backward(m.traffic.Days[max(0, len(m.traffic.Days)-dropDays):]) {
		s := visitTotals{first: day.Day, days: 1}
		for _, c := range day.Counts {
			s.visits[kinds[c.Page]] += int(c.Visits)
		}
		days = append(days, s)
	}
	var recent visitTotals
	for _, day := range days[:min(len(days), recentDays)] {
		recent.add(day)
	}
	f.Share, f.OtherVersions = recent.share(recent.visits[ownPage]), recent.share(recent.visits[otherVersion])
	since := recent.first
	if f.Drop = findDrop(days); f.Drop != nil {
		since = f.Drop.Since
	}
	if f.Poor() {
		f.Unmatched = busiest(m.traffic, since, func(page int32) bool { return kinds[page] != ownPage })
	}
}

// classify returns the kind of each of the traffic's paths.
func (f *Fit) classify(m *matcher) []pathKind {
	current := m.candidate(f.Prefix)
	byPrefix := map[*candidate]pathKind{}
	for _, c := range m.candidates {
		if c.site == current.site {
			byPrefix[c] = otherVersion
		}
	}
	for _, former := range f.Former {
		if !former.Replaced {
			byPrefix[m.candidate(former.Prefix)] = ownPage
		}
	}
	byPrefix[current] = ownPage
	homes := map[string]pathKind{}
	for c, kind := range byPrefix {
		if home := model.WithPrefix(c.prefix, "/"); m.hasHome {
			homes[home] = max(homes[home], kind)
		}
	}
	kinds := make([]pathKind, len(m.matches))
	for i, matches := range m.matches {
		kinds[i] = homes[m.traffic.Pages[i]]
		for _, match := range matches {
			kinds[i] = max(kinds[i], byPrefix[match.prefix])
		}
	}
	return kinds
}

// findDrop compares the newest days with the typical block of those before them that matched well.
// Both the pages' visits and their share must have fallen: a holiday or a busy blog post lowers only one.
func findDrop(days []visitTotals) *Drop {
	var blocks []visitTotals
	var block visitTotals
	for _, day := range days {
		if block.add(day); block.days >= blockDays && block.total() >= blockVisits {
			blocks, block = append(blocks, block), visitTotals{}
		}
	}
	if len(blocks) < 2 {
		return nil
	}
	last, earlier := blocks[0], blocks[1:]
	slices.SortStableFunc(earlier, func(a, b visitTotals) int { return cmp.Compare(b.share(b.matched()), a.share(a.matched())) })
	usual := earlier[len(earlier)/10]
	from, to := usual.share(usual.matched()), last.share(last.matched())
	daily := func(s visitTotals) float64 { return float64(s.matched()) / float64(s.days) }
	if to > from*2/3 || daily(last) > daily(usual)*2/3 || (from-to)*float64(last.total()) < 2*minDue {
		return nil
	}
	// The drop began where the shortfall from halfway between the two shares, summed back from the end, is largest.
	drop, shortfall, largest := &Drop{From: from, To: to}, 0.0, 0.0
	for _, day := range days {
		if shortfall += (from+to)/2*float64(day.total()) - float64(day.matched()); shortfall > largest {
			drop.Since, largest = day.first, shortfall
		}
	}
	return drop
}

// busiest returns the three paths, of those wanted, with the most visits from a day on.
func busiest(traffic model.Traffic, since model.Day, wanted func(page int32) bool) (paths []string) {
	visits := make([]int, len(traffic.Pages))
	for _, day := range traffic.Days {
		for _, c := range day.Counts {
			if day.Day >= since && wanted(c.Page) {
				visits[c.Page] += int(c.Visits)
			}
		}
	}
	for len(paths) < 3 && len(visits) > 0 && slices.Max(visits) > 0 {
		page := slices.Index(visits, slices.Max(visits))
		paths, visits[page] = append(paths, traffic.Pages[page]), 0
	}
	return paths
}
