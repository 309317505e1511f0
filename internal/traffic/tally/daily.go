package tally

import (
	"fmt"

	"afterword/internal/model"
)

// DailyHint follows the refusal of rows that are weeks or months.
const DailyHint = "A verdict needs to know which visits came before an edit and how days vary, so export a row for each day and page"

// CheckDaily refuses ascending, distinct dates that are mostly whole weeks or months apart.
// Each stands for its whole period, and would be read as one very busy day.
func CheckDaily(days []model.Day) error {
	var weeks, months int
	for i := 1; i < len(days); i++ {
		switch gap := days[i] - days[i-1]; {
		case 28 <= gap && gap <= 31:
			months++
		case gap%7 == 0: // a quiet week may have no row
			weeks++
		}
	}
	period, n := "week", weeks
	if months > weeks {
		period, n = "month", months
	}
	// Not all of them: tools shorten the first and last periods, and some the one at the new year.
	if n >= 2 && 3*n >= 2*(len(days)-1) {
		return fmt.Errorf("the rows are %ss, not days (%s, %s, %s…). %s", period, days[0], days[1], days[2], DailyHint)
	}
	return nil
}
