package export

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"afterword/internal/model"
	"afterword/internal/traffic/tally"
)

// countRows reads a table of counts by day and entry page. A session is such a row, of one visit.
type countRows struct {
	*reader
	table   *table
	layout  *layout
	outcome role
	dates   dates
	days    dayRows // of this table

	lastDate string // rows mostly come in runs of one day
	lastDay  model.Day
}

// asWritten is the zone of dates that name none, told by an offset that no file has. The site's
// own zone will not do: where its clocks skip midnight, that instant falls on the day before.
var asWritten = time.FixedZone("", -1)

func newCountRows(r *reader, t *table) *countRows {
	first := slices.IndexFunc(outcomes, func(o role) bool { return t.layout.has(o) })
	return &countRows{
		reader: r, table: t, layout: &t.layout, outcome: outcomes[max(first, 0)],
		dates: dates{table: t, role: date, zone: asWritten}, days: dayRows{},
	}
}

func (c *countRows) add(row []string) error {
	day, err := c.day(c.layout.cell(row, date))
	if err != nil {
		return c.layout.badCell(row, date, err)
	}
	entry, err := c.page(c.layout, row, c.layout.location(row))
	if err != nil || !isNo(c.layout.cell(row, bot)) {
		return err
	}
	if c.layout.sumsFolders && entry == tally.NoPage {
		entry = tally.Folded
	}
	total, bounced, err := c.counts(row)
	if err != nil {
		return err
	}
	c.used++
	c.days[day]++
	return c.tally.Add(day, entry, total, bounced)
}

// end checks what only the whole table can show.
func (c *countRows) end() error {
	if c.layout.kind == sessions {
		return nil
	}
	maps.Copy(c.allDays, c.days)
	return cmp.Or(c.days.checkDaily(), c.days.checkTruncated(c.layout.tool), c.tally.CheckDoubled())
}

func (c *countRows) day(cell string) (model.Day, error) {
	if cell == c.lastDate && cell != "" {
		return c.lastDay, nil
	}
	t, err := c.dates.parse(cell)
	if err != nil {
		return 0, err
	}
	zone := c.Zone
	if t.Location() == asWritten || isMidnight(t) { // midnight is a date, whatever its offset
		zone = t.Location()
	}
	c.timed = c.timed || !isMidnight(t)
	c.lastDate, c.lastDay = cell, model.DayOf(t, zone)
	return c.lastDay, nil
}

func (c *countRows) counts(row []string) (total, bounced int64, err error) {
	entered, outcome := c.layout.cell(row, visits), c.layout.cell(row, c.outcome)
	switch {
	case c.layout.kind == sessions && isZero(c.layout.cell(row, pageCount)): // it had only other events
		return 0, 0, nil
	case c.layout.kind == sessions:
		entered = "1"
	case c.layout.blankIsZero:
		entered, outcome = cmp.Or(entered, "0"), cmp.Or(outcome, "0")
	}
	if total, err = c.table.count(entered); err != nil {
		return 0, 0, c.layout.badCell(row, visits, err)
	}
	if !c.layout.has(c.outcome) {
		return total, 0, nil
	}
	if total == 0 && !startsWithDigit(outcome) { // tools leave a blank or a dash for 0 of 0
		return 0, 0, nil
	}
	part, err := c.part(outcome, total)
	if c.Columns.partMayExceed {
		total = max(total, part)
	}
	if err == nil && part > total {
		err = fmt.Errorf("is more than the row's %d visits", total)
	}
	if err != nil {
		return 0, 0, c.layout.badCell(row, c.outcome, err)
	}
	if c.outcome == engaged || c.outcome == engagementRate {
		return total, total - part, nil
	}
	return total, part, nil
}

// part returns how many of the visits the outcome cell stands for.
func (c *countRows) part(cell string, total int64) (int64, error) {
	switch c.outcome {
	case bounceRate, engagementRate:
		rate, err := c.table.rate(cell, c.outcome)
		return tally.Share(total, rate), err
	case pageCount:
		if pages, err := c.table.count(cell); err != nil || pages > 1 {
			return 0, err
		}
		return total, nil
	}
	if c.layout.kind == sessions {
		if n, ok := flag(cell); ok {
			return n, nil
		}
	}
	return c.table.count(cell)
}

// page returns the page of a row of any kind.
func (r *reader) page(l *layout, row []string, location string) (tally.Page, error) {
	switch {
	case !utf8.ValidString(location):
		return 0, l.badCell(row, page, errors.New("is not UTF-8: save the file as CSV UTF-8"))
	case !strings.Contains(location, "/") && isTotalLabel(location):
		return 0, errNotData
	}
	return r.tally.Page(l.cell(row, host), location)
}

// location returns a row's page, with the fragment that another column may hold.
func (l *layout) location(row []string) string {
	location, other := l.cell(row, page), present(l.cell(row, fragment))
	if other == "" || strings.Contains(location, "#") {
		return location
	}
	switch start := strings.IndexByte(other, '#'); {
	case start >= 0:
		return location + other[start:]
	case l.isAmong(fragment, []string{"urlfragment", "fragment"}):
		return location + "#" + other
	}
	return location
}
