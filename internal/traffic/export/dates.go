package export

import (
	"errors"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A DateOrder settles dates such as 03/04/2026.
type DateOrder string

// The orders that a user can set.
const (
	DayFirst   DateOrder = "dmy"
	MonthFirst DateOrder = "mdy"
)

// ErrDateOrder is wrapped when a file cannot be read without a DateOrder.
var ErrDateOrder = errors.New("could have the day or the month first, and no other date settles it: write dates as 2026-03-02")

var errNotDate = errors.New("is not a date such as 2026-03-02, or a time such as 2026-03-02T10:15:00Z")

var (
	plainDates = []string{
		"2006-01-02", "20060102", "2006-1-2", "2006/1/2", "2006.1.2", "2.1.2006", "2.1.06", "2 Jan 2006", "2-Jan-2006", "2-Jan-06",
		"2 January 2006", "Jan 2, 2006", "Jan 2 2006", "January 2, 2006", "Mon, 2 Jan 2006", "Monday, January 2, 2006",
	}
	orderedDates = map[DateOrder][]string{
		DayFirst:   {"2/1/2006", "2/1/06", "2-1-2006"},
		MonthFirst: {"1/2/2006", "1/2/06", "1-2-2006"},
	}
	// Seconds may have a fraction. Zone names other than UTC are left out: they are not unique.
	clocks = []string{
		"", "T15:04:05Z07:00", " 15:04:05", "T15:04:05", " 15:04:05Z07:00", " 15:04:05Z07", "T15:04:05Z0700", " 15:04:05Z0700",
		"T15:04:05Z07", " 15:04:05 Z07:00", " 15:04:05 Z0700", " 15:04", "T15:04", "T15:04Z07:00", " 3:04:05 PM", " 3:04 PM",
		", 15:04:05", ", 15:04", ", 3:04:05 PM", ", 3:04 PM",
	}
	needsOrder = regexp.MustCompile(`^(\d\d?)[/-](\d\d?)[/-]\d`)
)

// dates reads one column's dates or times, in any of their usual spellings.
type dates struct {
	table   *table
	role    role
	zone    *time.Location // of times without an offset
	spelled []string       // the layouts that have matched, since a file seldom has more than one
}

func (d *dates) parse(cell string) (time.Time, error) {
	t, err := d.parseAnyYear(cell)
	const year2100 = 4102444800
	if err == nil && (t.Unix() < 0 || t.Unix() >= year2100) {
		return time.Time{}, errors.New("is outside the years 1970 to 2099")
	}
	return t, err
}

func (d *dates) parseAnyYear(cell string) (time.Time, error) {
	if n := len(cell) - len(" UTC"); n > 0 && (cell[n:] == " UTC" || cell[n:] == " GMT") {
		cell = cell[:n] + "Z"
	}
	for _, layout := range d.spelled {
		if t, err := time.ParseInLocation(layout, cell, d.zone); err == nil {
			return t, nil
		}
	}
	if t, ok := d.parseNumber(cell); ok {
		return t, nil
	}
	return d.learn(cell)
}

// learn finds the layout of a cell in a spelling not met before.
func (d *dates) learn(cell string) (time.Time, error) {
	if !strings.ContainsAny(cell, "0123456789") {
		return time.Time{}, errNotDate
	}
	if d.table.order == "" && needsOrder.MatchString(cell) {
		if d.table.order = d.detectOrder(); d.table.order == "" {
			return time.Time{}, ErrDateOrder
		}
	}
	for _, date := range slices.Concat(plainDates, orderedDates[d.table.order]) {
		for _, clock := range clocks {
			if t, err := time.ParseInLocation(date+clock, cell, d.zone); err == nil {
				d.spelled = append(d.spelled, date+clock)
				return t, nil
			}
		}
	}
	if periodCell.MatchString(cell) {
		return time.Time{}, errPeriod
	}
	if needsOrder.MatchString(cell) {
		return time.Time{}, errors.New("is not a date in the order of the others (" + string(d.table.order) + ")")
	}
	return time.Time{}, errNotDate
}

// detectOrder looks for a date whose day is past the 12th.
func (d *dates) detectOrder() (order DateOrder) {
	pastTwelve := func(digits string) bool { return len(digits) == 2 && digits > "12" }
	d.table.prescan(func(row []string) bool {
		switch parts := needsOrder.FindStringSubmatch(d.table.layout.cell(row, d.role)); {
		case parts == nil:
		case pastTwelve(parts[1]):
			order = DayFirst
		case pastTwelve(parts[2]):
			order = MonthFirst
		}
		return order == ""
	})
	return order
}

// parseNumber reads a spreadsheet's serial date or a Unix time. Their ranges, for the years since
// 2001, are far apart.
func (d *dates) parseNumber(cell string) (time.Time, bool) {
	n, err := strconv.ParseFloat(strings.Replace(cell, ",", ".", 1), 64)
	if err != nil || strings.ContainsAny(cell, "eExX") { // 1.77E+12 has lost its digits
		return time.Time{}, false
	}
	if 36892 <= n && n < 73051 {
		days, part := math.Modf(n)
		return time.Date(1899, time.December, 30+int(days), 0, 0, int(math.Round(part*86400)), 0, d.zone), true
	}
	for _, perSecond := range []float64{1, 1e3, 1e6, 1e9} {
		if seconds := n / perSecond; 1e9 <= seconds && seconds < 2e9 { // from 2e9, digits are a date and an hour
			return time.UnixMilli(int64(math.Round(seconds * 1e3))).UTC(), true
		}
	}
	return time.Time{}, false
}

func isMidnight(t time.Time) bool {
	hour, minute, second := t.Clock()
	return hour+minute+second == 0
}
