package tally

import (
	"fmt"
	"slices"

	"afterword/internal/model"
)

// MaxFoldedShare is the most that a source may hide in rows such as "(other)". A page folded into
// one is missing for the day, which a verdict can bear only while it is rare.
const MaxFoldedShare = 0.05

// A Result is a site's traffic, with pages and counts in the order of their paths.
type Result struct {
	Traffic  model.Traffic
	Covered  []model.Days // each export's first to last day
	Partial  []model.Day  // the exports' first and last days
	Host     string       // the one detected, if the user named none
	Warnings []string
}

// Result ends the tally.
func (t *Tally) Result(h Hosts) (Result, error) {
	merged, partial, err := t.merge()
	if err != nil {
		return Result{}, err
	}
	visits, total := t.visitsByPage(merged)
	r := Result{Partial: partial, Host: h.Detected}
	for _, s := range t.spans() {
		r.Covered = append(r.Covered, model.Days{Since: s.first, Until: s.last})
	}
	if folded := visits[Folded]; folded > 0 {
		problem := fmt.Sprintf(`the source sums %d of %d visits into rows such as "(other)" or "Others"`, folded, total)
		const hint = "in GA4, export fewer days at a time, or count its BigQuery export into a file; " +
			"in Matomo, flatten the report and raise datatable_archiving_maximum_rows_subtable_actions"
		if float64(folded) > MaxFoldedShare*float64(total) {
			return Result{}, fmt.Errorf("%s, too many to leave out: %s", problem, hint)
		}
		r.Warnings = append(r.Warnings, fmt.Sprintf("%s, so small pages lack some days: %s", problem, hint))
	}

	byHost := t.visitsByHost(visits)
	choose := byHost.choose
	if t.hostsMerged {
		choose = byHost.keepAll
	}
	hosts, warning, err := choose(h)
	switch {
	case err != nil:
		return Result{}, err
	case warning != "":
		r.Warnings = append(r.Warnings, warning)
	case len(h.Named) > 0 && len(byHost) == 0 && total > 0:
		r.Warnings = append(r.Warnings, "the source names no hosts, so "+h.setting()+" picks nothing out")
	}
	if len(h.Named) == 0 && len(hosts) > 0 {
		r.Host = hosts[0]
	}
	r.Traffic, err = t.traffic(merged, func(p Page) bool {
		host := t.pages.list[p].host
		return p > Folded && visits[p] > 0 && (host == "" || slices.Contains(hosts, host))
	})
	return r, err
}

func (t *Tally) visitsByPage(e export) (visits []int64, total int64) {
	visits = make([]int64, len(t.pages.list))
	for _, counts := range e {
		for _, c := range counts {
			visits[c.Page] += int64(c.Visits)
			total += int64(c.Visits)
		}
	}
	return visits, total
}

func (t *Tally) visitsByHost(visits []int64) hostVisits {
	byHost := hostVisits{}
	for p, a := range t.pages.list {
		if a.host != "" && visits[p] > 0 {
			byHost[a.host] += visits[p]
		}
	}
	return byHost
}

// traffic keeps some pages of an export, and numbers them by path.
func (t *Tally) traffic(e export, keep func(Page) bool) (model.Traffic, error) {
	paths, numbers := t.pages.number(keep)
	traffic := model.Traffic{Pages: paths}
	for _, day := range e.days() {
		kept := e[day][:0]
		for _, c := range e[day] {
			if c.Page = numbers[c.Page]; c.Page >= 0 && hasVisits(c) {
				kept = append(kept, c)
			}
		}
		kept, err := t.addUp(day, kept)
		if err != nil {
			return model.Traffic{}, err
		}
		if len(kept) > 0 {
			traffic.Days = append(traffic.Days, model.TrafficDay{Day: day, Counts: kept})
		}
	}
	return traffic, nil
}

// number returns the sorted paths of the pages to keep, and each Page's place among them, or -1.
func (p *pages) number(keep func(Page) bool) (paths []string, numbers []int32) {
	for page, a := range p.list {
		if keep(Page(page)) {
			paths = append(paths, a.path)
		}
	}
	slices.Sort(paths)
	paths = slices.Compact(paths)
	numbers = make([]int32, len(p.list))
	for page, a := range p.list {
		numbers[page] = -1
		if keep(Page(page)) {
			i, _ := slices.BinarySearch(paths, a.path)
			numbers[page] = int32(i)
		}
	}
	return paths, numbers
}
