package model

import (
	"fmt"
	"time"
)

const secondsPerDay = 24 * 60 * 60

// A Day is a date in a site's own time zone, counted from 1970-01-01.
type Day int32

// DayOf returns the date that t falls on in zone.
func DayOf(t time.Time, zone *time.Location) Day {
	year, month, day := t.In(zone).Date()
	return Day(time.Date(year, month, day, 0, 0, 0, 0, time.UTC).Unix() / secondsPerDay)
}

// ParseDay reads a date written as YYYY-MM-DD.
func ParseDay(s string) (Day, error) {
	t, err := time.Parse(time.DateOnly, s)
	if err != nil {
		return 0, fmt.Errorf("%q is not a date such as 2026-03-02", s)
	}
	return DayOf(t, time.UTC), nil
}

// Start returns the first instant of the day in zone.
func (d Day) Start(zone *time.Location) time.Time {
	t := time.Date(1970, time.January, 1+int(d), 0, 0, 0, 0, zone)
	if DayOf(t, zone) < d { // the clocks skipped midnight
		_, t = t.ZoneBounds()
	}
	return t
}

func (d Day) String() string { return d.Start(time.UTC).Format(time.DateOnly) }

// MarshalText writes the day as YYYY-MM-DD.
func (d Day) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText reads what MarshalText writes.
func (d *Day) UnmarshalText(text []byte) (err error) {
	*d, err = ParseDay(string(text))
	return err
}

// Days is a range that includes both of its ends. A zero end is no bound.
type Days struct {
	Since, Until Day
}

// Contains reports whether a day is in the range.
func (d Days) Contains(day Day) bool { return day >= d.Since && (d.Until == 0 || day <= d.Until) }
