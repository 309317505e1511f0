package export

import (
	"strings"
	"time"

	"afterword/internal/traffic/tally"
)

// viewRows reads a table of page views.
type viewRows struct {
	*reader
	layout *layout
	dates  dates
	events eventFilter
}

func newViewRows(r *reader, t *table) *viewRows {
	v := &viewRows{reader: r, layout: &t.layout, dates: dates{table: t, zone: r.Zone}, events: newEventFilter(t)}
	if t.layout.utc {
		v.dates.zone = time.UTC
	}
	return v
}

func (v *viewRows) add(row []string) error {
	l := v.layout
	at, err := v.time(row)
	if err != nil {
		return err
	}
	isView, err := v.events.isView(row)
	if err != nil {
		return l.badCell(row, event, err)
	}
	if !isView || !isNo(l.cell(row, bot)) {
		v.notViews++
		return nil
	}
	location := l.location(row)
	view := tally.View{Visit: present(l.cell(row, visit)), Visitor: present(l.cell(row, visitor)), At: at, Anchored: tally.HasAnchor(location)}
	if view.Page, err = v.page(l, row, location); err != nil {
		return err
	}
	if view.Visit == "" && view.Visitor == "" {
		v.anonymous++
		return nil
	}
	v.used++
	v.timed = v.timed || !isMidnight(at) || l.has(pageCount, bounces)
	v.views.Add(view)
	if v.isEngaged(row) { // to pages that may have no rows of their own
		view.Page = tally.NoPage
		v.views.Add(view)
	}
	return nil
}

// isEngaged reports whether the row itself says that its session did not bounce.
func (v *viewRows) isEngaged(row []string) bool {
	if v.layout.has(bounces) {
		n, ok := flag(v.layout.cell(row, bounces))
		return ok && n == 0
	}
	if v.layout.has(pageCount) {
		n, _ := decimal(v.layout.cell(row, pageCount))
		return n > 1
	}
	return false
}

func (v *viewRows) time(row []string) (time.Time, error) {
	cell := v.layout.cell(row, timestamp)
	v.dates.role = timestamp
	if v.layout.has(date) && (!v.layout.has(timestamp) || isClock(cell)) {
		v.dates.role = date
		cell = strings.TrimSpace(v.layout.cell(row, date) + " " + cell)
	}
	at, err := v.dates.parse(cell)
	if err != nil {
		return time.Time{}, v.layout.badCell(row, v.dates.role, err)
	}
	return at, nil
}

// isClock reports whether a cell is a time of day with no date.
func isClock(cell string) bool { return strings.Contains(cell[:min(len(cell), 3)], ":") }
