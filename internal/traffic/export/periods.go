package export

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"afterword/internal/model"
	"afterword/internal/traffic/tally"
)

var (
	periodHeaders = strings.Fields(`week weekstart weekstarting weekending weekof isoweek nthweek yearweek isoyearisoweek weekofyear weekindex
		month yearmonth nthmonth monthofyear monthindex quarter`)

	// periodCell matches 2026-W10, Week 10, 202603, 2026-03, March 2026, 2026-Q1, and a range from one date to another.
	periodCell = regexp.MustCompile(`(?i)\b(week|w\d\d?|q[1-4])\b|^20\d\d[-/]?(w?\d\d)$|^\d\d[./]20\d\d$|^\pL{3,}[ -]20\d\d$|\d(,20\d\d-| - | – | to |-20\d{6}$)`)
	errPeriod  = errors.New("is a week or a month, and not a day. " + tally.DailyHint)
)

// dayRows counts the rows of each day.
type dayRows map[model.Day]int

func (d dayRows) checkDaily() error { return tally.CheckDaily(slices.Sorted(maps.Keys(d))) }

// checkTruncated refuses a table that has just as many rows as its tool gives at most.
func (d dayRows) checkTruncated(t *tool) error {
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
		return fmt.Errorf("it has exactly the %d rows at which the tool cuts a download short: %s", rows, t.truncatedHint)
	case most == t.maxDayRows && fullDays > 0 && (fullDays > chance || fullDays == len(d)):
		return fmt.Errorf("%d of its %d days have exactly the %d rows at which the tool cuts each day short: %s", fullDays, len(d), most, t.truncatedHint)
	}
	return nil
}
