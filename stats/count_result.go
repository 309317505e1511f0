package stats

import "math"

// A Burst is a run of days that an effect on a count owes most of its size to, and that is
// unlike the rest of the window. A crawler or an outage comes and goes; an edit stays.
type Burst struct {
	From, Through int32
	Ratio         float64 // the edited pages' share of the site in it, as a multiple of that on the window's other days
}

// readCounts completes the result of a study of counts, and restates its pages and its site in visits.
func (a *Analysis) readCounts(r *Result, fit *solution) {
	p := a.panel
	r.Error = math.Sqrt(square(r.Error) + a.disagreement(fit))
	r.VisitsChange = Counts.Change(r.Effect)
	if r.P() < Alpha {
		r.Burst = p.burst(a.study.Landing, r.Effect)
	}
	after := p.meanVolume(p.landing+p.Lag, p.days)
	for _, s := range a.edited {
		page := &r.Pages[s.index]
		page.Expected, page.Observed = s.level*after*(1+Counts.Change(page.Expected)), s.level*after*(1+Counts.Change(page.Observed))
	}
	if before := p.meanVolume(p.landing-dipDays, p.landing); before > 0 {
		r.SiteChange = after/before*math.Exp(r.SiteChange) - 1
	}
}

// meanVolume returns the site's volume on an average one of the days from..end-1 that are not missing.
func (p *panel) meanVolume(from, end int) float64 {
	var days mean
	for _, volume := range p.daily[from:end] {
		if volume > 0 {
			days.add(volume, 1)
		}
	}
	return days.value()
}

// disagreement returns the variance that the effect gains where its pages' steps differ by more than was foretold, by
// Cochran's Q. One of them may have gained a crawler or a link, which is no reason to believe in the rest.
func (a *Analysis) disagreement(fit *solution) float64 {
	if len(a.study.HeldOut) > 0 { // widenByArms allows for it
		return 0
	}
	q, precision := a.scatter(a.edited, fit.mean)
	q.add(1, spreadPages)
	return max(q.value()-1, 0) / precision
}

// burst scans the runs of up to half the window for the one that stands furthest from the rest, the way that an effect points.
func (p *panel) burst(landing int32, effect float64) *Burst {
	days := make([]exposure, p.days-p.landing)
	var all exposure
	for _, r := range p.edited {
		_, window := split(r.cells, p.landing)
		weight := busyPage / (busyPage + r.level)
		for _, c := range window {
			if e, day := (exposure{weight * c.visits, weight * r.level * p.daily[c.day]}), int(c.day)-p.landing; !c.changed {
				days[day], all = days[day].plus(e), all.plus(e)
			}
		}
	}
	var found *Burst
	way, most := math.Copysign(1, effect), burstZ
	for first := range days {
		var run exposure
		for last := first; last < len(days) && last-first < (len(days)-p.Lag)/2 && days[first].volume > 0; last++ {
			run = run.plus(days[last])
			rest := all.minus(run)
			ratio, z := run.against(rest)
			if way*z <= most || way*math.Log(ratio) < math.Log(burstRatio) {
				continue
			}
			if owed, _ := all.against(rest); way*math.Log(owed) > way*effect/2 {
				most, found = way*z, &Burst{landing + int32(first) + 1, landing + int32(last) + 1, ratio}
			}
		}
	}
	return found
}

// OnlyTheSiteMoved reports whether an effect on a count stands out because the controls' count leapt or fell
// away while the edited pages' stayed as it was: as when the rest of the site gains a crawler, or loses its tag.
func (r Result) OnlyTheSiteMoved() bool {
	site := math.Log1p(r.SiteChange)
	return r.P() < Alpha && math.Abs(site) > siteLeap && math.Abs(site+math.Log1p(Counts.Change(r.Effect))) < math.Abs(site)/3
}
