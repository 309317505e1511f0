package export

import (
	"errors"
	"math"
	"regexp"
	"strconv"
	"strings"
)

var (
	errNotCount = errors.New("is not a whole number")
	errMark     = errors.New("could have a thousands mark or a decimal one: save counts as plain digits")
	errNotRate  = errors.New("is not a rate such as 0.43 or 43%")
)

var (
	spacing = strings.NewReplacer(" ", "'", "\u00a0", "'", "\u202f", "'", "\u2009", "'", "’", "'")
	// grouped matches 1,234 and 1.234.567,00 and 12,34,567, with the fraction apart.
	grouped = regexp.MustCompile(`^([1-9]\d{0,2}(?:(?:,\d{2,3})*,\d{3}|(?:\.\d{3})+|(?:'\d{3})+))(?:[.,]0{1,2})?$`)
	oneMark = regexp.MustCompile(`^[1-9]\d{0,2}[.,]\d{3}$`)
	ungroup = strings.NewReplacer(",", "", ".", "", "'", "")
)

// count reads a whole number, however a spreadsheet has formatted it.
func (t *table) count(cell string) (int64, error) {
	if count, err := strconv.Atoi(cell); err == nil && count >= 0 {
		return int64(count), nil
	}
	if !t.thousands && oneMark.MatchString(cell) {
		if t.thousands = t.detectThousands(); !t.thousands {
			return 0, errMark
		}
	}
	if parts := grouped.FindStringSubmatch(spacing.Replace(cell)); parts != nil {
		cell = ungroup.Replace(parts[1])
	}
	count, ok := decimal(cell)
	if !ok || count != math.Trunc(count) {
		return 0, errNotCount
	}
	return int64(count), nil
}

// detectThousands looks for a count that a column with three decimal places could not hold.
func (t *table) detectThousands() (found bool) {
	decimalMark := "."
	if t.separator == ';' {
		decimalMark = ","
	}
	t.prescan(func(row []string) bool {
		for _, r := range []role{visits, bounces, engaged} {
			cell := t.layout.cell(row, r)
			_, err := strconv.Atoi(cell)
			found = found || err == nil || oneMark.MatchString(cell) && !strings.Contains(cell, decimalMark) && !strings.HasSuffix(cell, "000")
		}
		return !found
	})
	return found
}

// rate returns a share from 0 to 1.
func (t *table) rate(cell string, r role) (float64, error) {
	digits, percent := strings.CutSuffix(cell, "%")
	rate, ok := decimal(strings.TrimSpace(digits))
	if !ok {
		return 0, errNotRate
	}
	scale := 100.0
	if !percent {
		if t.scale == 0 {
			t.scale = t.detectScale(r)
		}
		scale = t.scale
	}
	if rate > scale {
		return 0, errors.New("is over 100%")
	}
	return rate / scale, nil
}

// detectScale tells percentages from fractions by a vote, so that one bad cell cannot rescale the rest.
func (t *table) detectScale(r role) float64 {
	const enough = 1000
	var overOne, underOne int
	t.prescan(func(row []string) bool {
		switch rate, _ := decimal(t.layout.cell(row, r)); {
		case rate > 1:
			overOne++
		case 0 < rate && rate < 1:
			underOne++
		}
		return overOne+underOne < enough
	})
	// Spreadsheets keep fractions under a "%" header too, so it counts only with some evidence.
	if overOne > underOne || overOne > 0 && strings.Contains(t.layout.name(r), "%") {
		return 100
	}
	return 1
}

// decimal reads a finite number that is not negative, with a decimal point or comma.
func decimal(cell string) (float64, bool) {
	f, err := strconv.ParseFloat(strings.Replace(cell, ",", ".", 1), 64)
	if err != nil || !(0 <= f && f < 1e15) || strings.ContainsAny(cell, "xX_") {
		return 0, false
	}
	return f, true
}
