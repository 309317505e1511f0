// Package service asks analytics services and databases for daily counts by entry page.
// Its errors never hold a token or a connection string.
package service

import (
	"context"
	"fmt"
	"iter"
	"time"

	"afterword/internal/model"
	"afterword/internal/traffic/tally"
)

// A Service is the settings of one source.
type Service interface {
	// Validate names the first key that is missing or wrong.
	Validate() error
	// Series names the data, and no secret.
	Series() string
	// Open readies a reading.
	Open(ctx context.Context, s Site) (Reader, error)
}

// A Withholder is a Service whose days may be empty only because it has not worked them out yet.
type Withholder interface {
	// Withholds says why that may happen with these settings, and what to do; or else nothing.
	Withholds() string
}

// A Site is what a service may need to know of the site, beyond its own settings.
type Site struct {
	Name  string
	Dir   string // where a relative path starts
	Now   time.Time
	Zone  *time.Location // as configured
	Hosts []string       // that the user named, for a service that can filter by host but not tell it
}

// A Reader is an open service.
type Reader interface {
	// Zone returns the zone that the service counts days in, or nil if it does not tell.
	Zone() *time.Location
	// Read adds the whole of some days to a tally, or fails.
	Read(ctx context.Context, days Span, t *tally.Tally) error
	// Close returns the warnings of the reading.
	Close(ctx context.Context) (warnings []string)
}

// opened returns a reader, or closes it if the last step of opening it failed.
func opened(ctx context.Context, r Reader, err error) (Reader, error) {
	if err != nil {
		r.Close(ctx)
		return nil, err
	}
	return r, nil
}

// A Span is a run of days, both ends included.
type Span struct {
	First model.Day `json:"first"`
	Last  model.Day `json:"last"`
}

func (s Span) String() string { return fmt.Sprintf("%s to %s", s.First, s.Last) }

// Contains reports whether a day is in the span.
func (s Span) Contains(day model.Day) bool { return s.First <= day && day <= s.Last }

// pieces cuts the span into runs of at most n days.
func (s Span) pieces(n model.Day) iter.Seq[Span] {
	return func(yield func(Span) bool) {
		for first := s.First; first <= s.Last; first += n {
			if !yield(Span{first, min(first+n-1, s.Last)}) {
				return
			}
		}
	}
}

// A row is one line of a service's reply.
type row struct {
	date            string
	host, page      string
	visits, bounces int64
}

// add counts a row, unless it is of a day that was not asked for, and so may be incomplete.
func (r row) add(asked Span, t *tally.Tally) error {
	day, err := model.ParseDay(r.date)
	if err != nil || !asked.Contains(day) {
		return err
	}
	page, err := t.Page(r.host, r.page)
	if err != nil {
		return err
	}
	if err := t.Add(day, page, r.visits, r.bounces); err != nil {
		return fmt.Errorf("%.80q on %s has %w", r.page, day, err)
	}
	return nil
}

func addRows(rows []row, asked Span, t *tally.Tally) error {
	for _, r := range rows {
		if err := r.add(asked, t); err != nil {
			return err
		}
	}
	return nil
}
