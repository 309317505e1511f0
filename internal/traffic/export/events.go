package export

import (
	"errors"
	"slices"
	"strings"
)

// sampleRows is how many rows are looked at to learn how a file marks its page views.
const sampleRows = 1000

var (
	// viewNames are what tools call a page view, and looseViewNames what may also mean other things.
	viewNames      = strings.Fields("pageview pageviewed")
	looseViewNames = strings.Fields("page view")
	// looseEventHeaders may head an event's name, but as well a page's title or a device's type.
	looseEventHeaders = strings.Fields("type name kind action category eventaction eventcategory")
)

// An eventFilter tells page views from the other events of a table.
type eventFilter struct {
	column int  // counted from 1; 0 if every row is a view
	isFlag bool // the column says whether a row is an event, so that 1 is not Umami's number for a view
}

// newEventFilter goes by the cells as well as the header, since tools have many names for the column.
func newEventFilter(t *table) eventFilter {
	l := &t.layout
	f := eventFilter{column: l.column[event]}
	views, rows := make([]int, len(l.header)), 0
	t.prescan(func(row []string) bool {
		for i, cell := range row[:min(len(row), len(views))] {
			if !strings.Contains(cell, "/") && slices.Contains(viewNames, key(cell)) {
				views[i]++
			}
		}
		f.isFlag = f.isFlag || isZero(l.cell(row, event))
		rows++
		return rows < sampleRows
	})
	if l.named[event] || f.column > 0 && views[f.column-1] > 0 {
		return f
	}
	for i, n := range views {
		// A page may be titled "Page view", but will not have a quarter of the rows.
		isEventHeader := slices.Contains(looseEventHeaders, l.keys[i]) || slices.Contains(headers[event], l.keys[i])
		if n > 0 && (isEventHeader || 4*n >= rows) {
			return eventFilter{column: i + 1}
		}
	}
	return f
}

func (f eventFilter) isView(row []string) (bool, error) {
	if f.column == 0 || f.column > len(row) {
		return true, nil
	}
	cell := present(strings.TrimSpace(row[f.column-1]))
	switch n, ok := flag(cell); {
	case cell == "":
		return true, nil
	case f.isFlag && !ok && !startsWithDigit(cell):
		return false, errors.New("is neither true nor false, as other rows are")
	case ok && (f.isFlag || !startsWithDigit(cell)):
		return n == 0, nil
	case ok:
		return true, nil
	}
	k := key(cell)
	return slices.Contains(viewNames, k) || slices.Contains(looseViewNames, k), nil
}

// isNo reports whether a cell is false, zero or missing.
func isNo(cell string) bool { return present(cell) == "" || isZero(cell) }

func isZero(cell string) bool {
	n, ok := flag(cell)
	return ok && n == 0
}

// flag reads a cell that says yes or no, as 1 or 0.
func flag(cell string) (n int64, ok bool) {
	switch strings.ToLower(cell) {
	case "1", "true", "t", "yes", "y":
		return 1, true
	case "0", "false", "f", "no", "n":
		return 0, true
	}
	if !startsWithDigit(cell) {
		return 0, false
	}
	number, ok := decimal(cell) // such as 1.0
	return int64(number), ok && (number == 0 || number == 1)
}

// present blanks the ways in which databases write a missing value.
func present(cell string) string {
	switch cell {
	case `\N`, "NULL", "null", "-", "(not set)", "0-0": // the last is GoatCounter's, with sessions turned off
		return ""
	}
	return cell
}
