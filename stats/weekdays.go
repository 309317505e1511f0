package stats

import "slices"

// The site's path has one term a week, but a change splits a page's week into parts, and readers on a
// Saturday are not like those on a Tuesday. An edit on Friday that is followed by a change on Monday would be
// judged by a weekend. So each day is read less its day effect: how far it lies from the rest of its week.

// fitDayEffects gives every row the site's day effects, and the edited or scored ones their own weekly rhythm as well.
func (p *panel) fitDayEffects(l link) {
	site := make([]float64, p.days)
	for _, r := range p.rows() {
		r.dayEffects = site
	}
	days := p.departures(Sample(p.controls, dayEffectControls), l, p.days)
	usual := p.byWeekday(days)
	for day, d := range days {
		weekday := usual[p.weekday(day)]
		site[day] = weekday + (d.sum-weekday*d.weight)/(d.weight+1/square(singleDay))
	}
	subjects := slices.Concat(p.edited, slices.DeleteFunc(slices.Clone(p.controls), (*row).unscored))
	own, edited := p.byWeekday(p.departures(Sample(subjects, MaxControls), l, p.landing)), make([]float64, p.days)
	for day := range edited {
		edited[day] = site[day] + own[p.weekday(day)]
	}
	for _, r := range subjects {
		r.dayEffects = edited
	}
}

// unscored reports whether no skill is scored by a row.
func (r *row) unscored() bool {
	return !slices.ContainsFunc(r.steps, func(s Step) bool { return s.Scored && s.Author != "" })
}

// departures returns how far some rows lay from their own means of the week, on each day before an end.
func (p *panel) departures(rows []*row, l link, end int) []mean {
	days := make([]mean, p.days)
	for _, r := range rows {
		s := l.series(r)
		cells, _ := split(r.cells, end)
		for len(cells) > 0 {
			var values, weights [7]float64
			var whole mean
			n, week, changed := 0, cells[0].week(), false
			for ; n < len(cells) && cells[n].week() == week; n++ {
				values[n], weights[n] = l.observe(s, &cells[n], r.dayEffects[cells[n].day])
				whole.add(values[n], weights[n])
				changed = changed || cells[n].changed
			}
			for i := 0; i < n && !changed; i++ {
				// A day is part of its week's mean, so it shows less of its departure the more of the week it is.
				shown := (1 - weights[i]/whole.weight) * 7 / 6
				days[cells[i].day].sum += weights[i] * (values[i] - whole.value())
				days[cells[i].day].weight += weights[i] * shown
			}
			cells = cells[n:]
		}
	}
	return days
}

// byWeekday returns the mean of some departures on each day of the week, drawn towards 0 as far as it is in doubt.
func (p *panel) byWeekday(days []mean) (usual [7]float64) {
	var weekdays [7]mean
	for day, d := range days {
		weekdays[p.weekday(day)].add(d.value(), d.weight)
	}
	for i, m := range weekdays {
		usual[i] = m.sum / (m.weight + 1/square(weekdayEffect))
	}
	return usual
}

// weekday numbers the days of the week, from no particular one. A panel's days skip the landing's.
func (p *panel) weekday(day int) int {
	if day >= p.landing {
		day++
	}
	return day % 7
}
