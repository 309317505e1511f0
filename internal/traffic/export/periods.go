package export

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"afterword/internal/model"
)

const cureForPeriods = "A verdict needs to know which visits came before an edit and how days vary, so export a row for each day and page"

var (
	periodHeaders = strings.Fields(`week weekstart weekstarting weekending weekof isoweek nthweek yearweek isoyearisoweek weekofyear weekindex
		month yearmonth nthmonth monthofyear monthindex quarter`)

	// periodCell matches 2026-W10, Week 10, 202603, 2026-03, March 2026, 2026-Q1, and a range from one date to another.
	periodCell = regexp.MustCompile(`(?i)\b(week|w\d\d?|q[1-4])\b|^20\d\d[-/]?(w?\d\d)$|^\d\d[./]20\d\d$|^\pL{3,}[ -]20\d\d$|\d(,20\d\d-| - | – | to |-20\d{6}$)`)
	errPeriod  = errors.New("is a week or a month, and not a day. " + cureForPeriods)
)

// dayRows counts the rows of each day.
type dayRows map[model.Day]int

// checkDaily refuses dates that are evenly a week or more apart. Each stands for its whole week or
// month, and would be read as one very busy day.
func (d dayRows) checkDaily() error {
	days := slices.Sorted(maps.Keys(d))
	periods := map[string]int{}
	for i := 1; i < len(days); i++ {
		switch gap := days[i] - days[i-1]; {
		case gap == 7 || gap == 14:
			periods["week"]++
		case 28 <= gap && gap <= 31:
			periods["month"]++
		}
	}
	for period, n := range periods {
		// Tools shorten the first and last periods, and some the one at the new year.
		if n >= 2 && 3*n >= 2*(len(days)-1) {
			return fmt.Errorf("the rows are %ss, not days (%s, %s, %s…). %s", period, days[0], days[1], days[2], cureForPeriods)
		}
	}
	return nil
}

// checkUncut refuses a table that has just as many rows as its tool gives at most.
func (d dayRows) checkUncut(t *tool) error {
	const chance = 2 // days that may happen to be the fullest, with just that many rows
	var rows, most, fullDays int
	for _, n := range d {
		rows, most = rows+n, max(most, n)
		if n == t.maxDayRows {
			fullDays++
		}
	}
	switch {
	case rows > 0 && rows == t.maxRows:
		return fmt.Errorf("it has exactly the %d rows at which the tool cuts a download short: %s", rows, t.uncut)
	case most == t.maxDayRows && fullDays > 0 && (fullDays > chance || fullDays == len(d)):
		return fmt.Errorf("%d of its %d days have exactly the %d rows at which the tool cuts each day short: %s", fullDays, len(d), most, t.uncut)
	}
	return nil
}
