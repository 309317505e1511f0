package judge

import (
	"slices"

	"afterword/internal/model"
	"afterword/stats"
)

// describe returns what every verdict shows: the pages, and their raw counts up to end.
func (t *trial) describe(pages []editedPage, controls []*span, end model.Day) model.Judgement {
	v := model.Verdict{Pages: []string{}, ChangeKind: t.changeKind(), Metric: t.settings.Metric, Method: Method}
	e := model.Evidence{Landing: t.landing, Controls: len(controls)}
	var edited weekTallies
	first := t.landing - Lookback
	if days := t.daysFrom(first); len(days) > 0 && days[0].day < t.landing {
		first = days[0].day
	}
	for _, p := range pages {
		v.Pages = append(v.Pages, p.url)
		through := min(p.through, end)
		if end < t.landing {
			through = end
		}
		c := t.compare(&p, end)
		e.Pages = append(e.Pages, model.PageEvidence{Page: p.url, From: min(max(p.from, first), through), Through: through, Comparison: c})
		if p.leftOut != nil {
			v.LeftOut = append(v.LeftOut, model.LeftOut{Page: p.url, Reason: p.leftOut.reason, Explanation: t.explain(p.leftOut)})
			continue
		}
		v.VisitsBefore += c.Before.Visits
		v.Visits += c.After.Visits
		t.addWeeks(&edited, p.within(p.from, end), end, +1)
	}
	v.Pages = slices.Compact(v.Pages) // a file can take over another's URL
	for i, untouched := range t.weeksOf(controls, end) {
		w := model.Week{Start: t.landing - Lookback + model.Day(7*i), Edited: edited[i], Untouched: untouched}
		side := &e.Untouched.Before
		if w.Start >= t.landing {
			w.Start, side = w.Start+1, &e.Untouched.After
		}
		*side = side.Add(w.Untouched)
		if w.Edited.Visits+w.Untouched.Visits > 0 {
			e.Weeks = append(e.Weeks, w)
		}
	}
	return model.Judgement{Verdict: v, Evidence: e}
}

// weekTallies holds a tally for each week around a landing.
type weekTallies [(Lookback + Lookahead) / 7]model.Tally

// addWeeks adds counts to their weeks' tallies, or with a sign of -1 takes them away.
// No week holds the landing day.
func (t *trial) addWeeks(weeks *weekTallies, counts []stats.Count, end model.Day, sign int) {
	for _, c := range stats.Between(counts, int32(t.landing-Lookback), int32(end)) {
		day := model.Day(c.Day)
		if day == t.landing {
			continue
		}
		if day > t.landing {
			day--
		}
		sum := &weeks[(day-t.landing+Lookback)/7]
		sum.Visits, sum.Bounces = sum.Visits+sign*int(c.Visits), sum.Bounces+sign*int(c.Bounces)
	}
}

// weeksOf adds up some pages' spans. Where they are most of the site, it is
// far less work to start from the site's sum and take away what they lack.
func (t *trial) weeksOf(spans []*span, end model.Day) (weeks weekTallies) {
	if t.matched == nil || 2*len(spans) < len(t.pages) {
		for _, s := range spans {
			t.addWeeks(&weeks, s.within(s.from, end), end, +1)
		}
		return weeks
	}
	t.addWeeks(&weeks, t.matched, end, +1)
	included := make([]bool, len(t.pages))
	for _, s := range spans {
		if included[s.index] = true; s.from > t.landing-Lookback || s.through < end {
			t.addWeeks(&weeks, s.counts, end, -1)
			t.addWeeks(&weeks, s.within(s.from, end), end, +1)
		}
	}
	for _, p := range t.pages {
		if !included[p.index] {
			t.addWeeks(&weeks, p.counts, end, -1)
		}
	}
	return weeks
}

// compare returns a page's counts on both sides of the landing, up to end.
func (t *trial) compare(p *editedPage, end model.Day) model.Comparison {
	return model.Comparison{Before: p.before, After: tally(p.within(t.landing+1, end))}
}

func add(a, b model.Comparison) model.Comparison {
	return model.Comparison{Before: a.Before.Add(b.Before), After: a.After.Add(b.After)}
}

// addWeights notes each measured page's part in the effect. The evidence is in the order of w.pages.
func (w *window) addWeights(evidence []model.PageEvidence) {
	next := 0
	for i := range w.pages {
		if next < len(w.studied) && w.studied[next] == &w.pages[i] {
			r, e := w.result.Pages[next], &evidence[i]
			e.Weight, e.Expected, e.Observed = r.Weight, points(r.Expected), points(r.Observed)
			if w.settings.Metric.Count {
				e.Expected, e.Observed = r.Expected, r.Observed
			}
			next++
		}
	}
}

// changeKind says what the edit changed, or nothing if there is no repository to tell.
func (t *trial) changeKind() (kind model.ChangeKind) {
	for _, p := range t.touched {
		for i := range p.events {
			if e := &p.events[i]; t.owns(e) {
				if k := kindOf(e.Change.Diff); kind == "" || kind == k {
					kind = k
				} else {
					return model.KindContent
				}
			}
		}
	}
	return kind
}

func kindOf(d model.Diff) model.ChangeKind {
	switch {
	case d.Body > 0 || d.Title == d.Description:
		return model.KindContent
	case d.Title:
		return model.KindTitle
	}
	return model.KindDescription
}

// measuredCommits returns those of an edit's commits that touched a measured page, or nil if all did.
func (t *trial) measuredCommits(commits []string, v model.Verdict) []string {
	if !v.Outcome.Measured() || len(commits) < 2 {
		return nil
	}
	counted, touched := v.CountedPages(), map[string]bool{}
	for _, p := range t.edited {
		if _, measured := slices.BinarySearch(counted, p.url); measured {
			for i := range p.events {
				touched[p.events[i].Commit] = touched[p.events[i].Commit] || t.owns(&p.events[i])
			}
		}
	}
	if measured := slices.DeleteFunc(slices.Clone(commits), func(c string) bool { return !touched[c] }); len(measured) < len(commits) {
		return measured
	}
	return nil
}
