package report

import (
	"cmp"
	"slices"
	"time"

	"afterword/internal/english"
	"afterword/internal/message"
	"afterword/internal/model"
)

// listed is how many pages or commits one list names. The show command has them all.
const listed = 8

// An editRow is an edit as the template shows it.
type editRow struct {
	model.Edit
	Name  string
	Day   model.Day
	Badge badge
	Open  bool

	// These are set only for a successful measurement.
	Finding, Message string
	Range            *span

	Chart    *chart
	Counts   *counts
	Skipped  few[model.LeftOut]
	Touched  few[string] // the other pages, where there are no Counts to name them
	Hashes   few[string]
	Language string
}

// A few is the start of a list, and how many more there are.
type few[T any] struct {
	Items []T
	More  int
}

func firstFew[T any](all []T) few[T] {
	n := min(len(all), listed)
	return few[T]{all[:n], len(all) - n}
}

// counts is the table of raw visits and bounces.
type counts struct {
	Noun      string // for what the rate counts
	Pages     few[countRow]
	Untouched *countRow
	After     bool // whether it has a column for after the landing
}

type countRow struct {
	Name  string
	Cells []cell
}

type cell struct {
	model.Tally
	Rate bool // whether its rate may be shown
}

func newEditRow(entry Entry, language string, now time.Time) editRow {
	e := entry.Edit
	row := editRow{
		Edit:     e,
		Name:     cmp.Or(entry.SkillName, e.Skill),
		Day:      cmp.Or(entry.Evidence.Landing, model.DayOf(e.Landed, e.Landed.Location())),
		Finding:  message.Finding(model.News{Edit: &e}),
		Message:  message.Text(model.News{At: now, Language: language, Edit: &e}),
		Skipped:  firstFew(e.LeftOut),
		Hashes:   firstFew(e.Commits),
		Language: language,
	}
	measured := row.Finding != ""
	if measured {
		row.Range = newSpan(e.Effect, e.Low, e.High, e.Metric)
	}
	row.Badge = newBadge(e.Outcome, e.Inconclusive(), e.Possible())
	row.Chart = newChart(entry.Evidence.Weeks, row.Day, e.Verdict, measured)
	if row.Counts = newCounts(entry.Evidence, e.Verdict, measured); row.Counts == nil {
		out := leftOut(e.Verdict)
		row.Touched = firstFew(slices.DeleteFunc(slices.Clone(e.Pages), func(page string) bool { return out[page] }))
	}
	return row
}

func leftOut(v model.Verdict) map[string]bool {
	pages := map[string]bool{}
	for _, p := range v.LeftOut {
		pages[p.Page] = true
	}
	return pages
}

// newCounts lists the pages that the chart is about, busiest first. It returns nil if there are none.
func newCounts(ev model.Evidence, v model.Verdict, measured bool) *counts {
	c := &counts{Noun: "bounced", After: v.Outcome != model.Waiting}
	if v.Metric.Name != "" {
		c.Noun = "counted"
	}
	row := func(name string, both model.Comparison) countRow {
		cells := []cell{{both.Before, measured}}
		if c.After {
			cells = append(cells, cell{both.After, measured})
		}
		return countRow{name, cells}
	}
	var rows []countRow
	out := leftOut(v)
	for _, p := range ev.Pages {
		if !out[p.Page] {
			rows = append(rows, row(p.Page, p.Comparison))
		}
	}
	if len(rows) == 0 {
		return nil
	}
	slices.SortStableFunc(rows, func(a, b countRow) int { return b.Cells[0].Visits - a.Cells[0].Visits })
	c.Pages = firstFew(rows)
	if ev.Controls > 0 {
		c.Untouched = new(row(english.Count(ev.Controls, "untouched page"), ev.Untouched))
	}
	return c
}
