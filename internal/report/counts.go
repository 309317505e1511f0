package report

import (
	"math"
	"slices"

	"afterword/internal/model"
)

// counts is an edit's table of pages, with their raw counts if it has any.
type counts struct {
	Columns   []string
	Pages     few[countRow]
	Untouched *countRow
}

type countRow struct {
	Page  pageLink
	Cells []cell
}

// A cell is a count, or a part of a whole with its rate if that may be shown.
type cell struct{ Count, Rate string }

// newCounts lists the pages that the verdict rests on, busiest first.
func (s *section) newCounts(ev model.Evidence, v model.Verdict, measured bool) (c counts) {
	w := s.words
	if len(ev.Pages) > 0 {
		c.Columns = []string{w.label("report.table.before"), w.label("report.table.after")}
		if v.Metric.Count {
			c.Columns, ev = []string{w.label("report.table.weekly_before"), w.label("report.table.weekly_after")}, perWeek(ev)
		}
		if v.Outcome == model.Waiting || !slices.ContainsFunc(ev.Pages, func(p model.PageEvidence) bool { return p.After.Visits > 0 }) {
			c.Columns = c.Columns[:1]
		}
	}
	newRow := func(page pageLink, both model.Comparison) countRow {
		row := countRow{Page: page}
		for _, t := range []model.Tally{both.Before, both.After}[:len(c.Columns)] {
			row.Cells = append(row.Cells, w.cell(t, v.Metric, measured))
		}
		return row
	}
	byPage := make(map[string]model.Comparison, len(ev.Pages))
	for _, p := range ev.Pages {
		byPage[p.Page] = p.Comparison
	}
	pages := v.CountedPages()
	slices.SortStableFunc(pages, func(a, b string) int { return byPage[b].Before.Visits - byPage[a].Before.Visits })
	rows := make([]countRow, len(pages))
	for i, page := range pages {
		rows[i] = newRow(s.pageLink(page), byPage[page])
	}
	if c.Pages = firstFew(rows); ev.Controls > 0 {
		c.Untouched = new(newRow(pageLink{Path: w.count("report.table.untouched", ev.Controls)}, ev.Untouched))
	}
	return c
}

// perWeek restates a count's totals as weekly means. The time before is much the longer, so totals would seem to fall.
func perWeek(ev model.Evidence) model.Evidence {
	mean := func(t model.Tally, days int) model.Tally {
		return model.Tally{Visits: int(math.Round(float64(week*t.Visits) / float64(max(days, 1))))}
	}
	ev.Pages = slices.Clone(ev.Pages)
	for i, p := range ev.Pages {
		ev.Pages[i].Before = mean(p.Before, int(min(ev.Landing, p.Through+1)-p.From))
		ev.Pages[i].After = mean(p.After, int(p.Through-ev.Landing))
	}
	before, after := sum(ev.Weeks, 0, ev.Landing), sum(ev.Weeks, ev.Landing+1, math.MaxInt32)
	ev.Untouched = model.Comparison{Before: mean(before.Untouched, week*before.Weeks), After: mean(after.Untouched, week*after.Weeks)}
	return ev
}

func (w *words) cell(t model.Tally, m model.Metric, withRate bool) cell {
	if m.Count {
		return cell{Count: w.whole(t.Visits)}
	}
	c := cell{Count: w.whole(t.Bounces) + " " + w.label("report.table.of") + " " + w.whole(t.Visits)}
	if withRate && t.Visits > 0 {
		c.Rate = w.whole(int(math.Round(t.Percent()))) + "%"
	}
	return c
}
