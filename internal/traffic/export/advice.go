package export

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"afterword/internal/traffic/tally"
)

// A nearMiss is the line that looks most like a header, in a file that has no complete one.
type nearMiss struct {
	layout
	line      int
	separator rune

	rows, dated int // below it, and those of them that hold a date
}

// consider keeps a line if it looks more like the header that was meant.
func (m *nearMiss) consider(l layout, line int, separator rune) {
	if l.resemblance() > m.resemblance() {
		*m = nearMiss{layout: l, line: line, separator: separator}
	}
}

// toolDate matches a day as analytics tools write it, or as a spreadsheet saves that again.
var toolDate = regexp.MustCompile(`^(20\d\d[01]\d[0-3]\d|\d{1,4}[-/.]\d\d?[-/.]\d{1,4})\b`)

func (m *nearMiss) noteRow(cells []string) {
	m.rows++
	if slices.ContainsFunc(cells, toolDate.MatchString) {
		m.dated++
	}
}

func (l *layout) resemblance() int {
	const perRole = 1000 // outweighs any width
	if len(l.header) == 0 || strings.HasPrefix(l.header[0], "# ") {
		return 0
	}
	score := 0
	if len(l.header) > 1 {
		score = min(len(l.header), perRole-1)
	}
	for r := range roles {
		if l.has(r) {
			score += perRole
		}
	}
	return score
}

// advice says what the header lacks, and how to get it. The rows tell a report that has no dates,
// which no setting can mend, from one whose headers are only in another language.
func (m *nearMiss) advice() error {
	problem := strings.Join(m.lacks(), " and ")
	switch period := m.find(periodHeaders...); {
	case period > 0 && !m.has(date):
		return fmt.Errorf("the rows are by %s, and not by day. %s", quote(m.header[period-1]), cmp.Or(m.exportHint, tally.DailyHint))
	case m.exportHint != "" && m.rows > 0 && m.dated == 0 && !m.has(date, timestamp) && (len(m.unmet) > 0 || !m.has(page, visits)):
		return fmt.Errorf("no date column: each row is the sum of a whole period. %s", m.exportHint)
	case len(m.unmet) > 0:
		return fmt.Errorf("no column %s, which the settings call for, among %s", quote(m.unmet[0]), m.listHeader())
	case m.exportHint != "" && m.dated == 0:
		return fmt.Errorf("%s. %s", problem, m.exportHint)
	case m.exportHint != "":
		return fmt.Errorf("%s among %s. %s. If the columns are there in another language, %s", problem, m.listHeader(), m.exportHint, columnsHint)
	case m.kind == sessions:
		return fmt.Errorf("%s among %s. The rows are sessions, so a file needs date, page and either page_count or bounces; %s", problem, m.listHeader(), columnsHint)
	}
	return fmt.Errorf("%s among %s. A file needs date, page, visits and bounces, or else time, page and a visitor id; %s", problem, m.listHeader(), columnsHint)
}

const columnsHint = "traffic.columns, or --columns ROLE=HEADER, names headers that are called something else"

func (l *layout) listHeader() string {
	const shown = 12
	names := slices.Clone(l.header[:min(len(l.header), shown)])
	for i, name := range names {
		names[i] = quote(name)
	}
	if len(l.header) > shown {
		names = append(names, "…")
	}
	return strings.Join(names, ", ")
}

// quote makes a cell short, and safe for a terminal.
func quote(cell string) string { return fmt.Sprintf("%.60q", cell) }

// badCell puts a cell's column and text before what is wrong with it.
func (l *layout) badCell(row []string, r role, problem error) error {
	return fmt.Errorf("%s in column %s %w", quote(l.cell(row, r)), quote(l.name(r)), problem)
}
