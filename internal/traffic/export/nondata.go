package export

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

var errNotData = errors.New("not a row of the table")

// checkShape checks a row's shape, before its cells are read.
func (t *table) checkShape(row []string) error {
	width := len(t.layout.header)
	switch {
	case t.inOtherTable || isComment(row):
		return errNotData
	case len(row) < t.layout.needed:
		return fmt.Errorf("the header has %d cells, but this row has %d", width, len(row))
	case len(row) > width && !isBlank(row[width:]...):
		return fmt.Errorf("the header has %d cells, but this row has %d: put quotes around a cell that holds a %q", width, len(row), t.separator)
	}
	return nil
}

// takeHeader starts a new table if the row is a header, as where exports were joined end to end.
func (t *table) takeHeader(row []string) bool {
	l := recognise(row, t.firstLine, t.columns)
	if !l.isComplete() || l.checkRepeats() != nil {
		return false
	}
	t.layout, t.inOtherTable, t.afterComment = l, false, false
	return true
}

// isNotData reports whether a row that could not be read is one that people and tools put around
// their data: a blank, a comment, a code fence, a total, or another table of a Google download.
func (t *table) isNotData(row []string) bool {
	switch {
	case isComment(row):
		t.afterComment = true
	case t.inOtherTable || isBlank(row...) || strings.HasPrefix(row[0], "```"):
	case t.isTotal(row):
	case (t.afterComment || t.layout.moreTables) && t.isHeading(row):
		t.inOtherTable = true
	default:
		return false
	}
	return true
}

// isHeading reports whether a row is several cells of words alone, as another table's header is.
func (t *table) isHeading(row []string) bool {
	first := slices.IndexFunc(row, func(cell string) bool { return !isBlank(cell) })
	return !isBlank(row[first+1:]...) && !slices.ContainsFunc(row, startsWithDigit) && !t.layout.hasPath(row)
}

// isComment does not take a row that starts with #N/A, or with an id such as #12, for one.
func isComment(row []string) bool {
	return strings.HasPrefix(row[0], "#") && (strings.HasPrefix(row[0], "# ") || isBlank(row[1:]...))
}

// isTotal knows a row of totals by its label, or in any language by its having counts but neither a date nor a page.
func (t *table) isTotal(row []string) bool {
	l := &t.layout
	if slices.ContainsFunc(row, isTotalLabel) {
		return !startsWithDigit(l.cell(row, date)) || !l.hasPath(row)
	}
	undated := !strings.ContainsAny(l.cell(row, date)+l.cell(row, timestamp), "0123456789")
	return len(row) >= l.needed && undated && isBlank(l.cell(row, page)) && slices.ContainsFunc(row, startsWithDigit)
}

func (l *layout) hasPath(row []string) bool { return strings.Contains(l.cell(row, page), "/") }

var totalLabels = []string{
	"total", "totals", "grand total", "subtotal", "gesamt", "gesamtsumme", "gesamtergebnis", "insgesamt", "summe", "totaal", "totale",
	"total général", "total general", "total geral", "итого", "всего", "合計", "総計", "总计",
}

func isTotalLabel(cell string) bool {
	return slices.Contains(totalLabels, strings.ToLower(strings.Trim(cell, " :")))
}

func isBlank(cells ...string) bool {
	return !slices.ContainsFunc(cells, func(cell string) bool { return strings.TrimSpace(cell) != "" })
}

func startsWithDigit(cell string) bool { return cell != "" && unicode.IsDigit(rune(cell[0])) }
