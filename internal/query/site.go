package query

import (
	"context"
	"errors"
	"fmt"
	"time"

	"afterword/internal/config"
	"afterword/internal/model"
	"afterword/internal/site"
)

// PastYear returns the one site named, or else the only one, with a year of traffic or all that
// there is. A site that is not configured is taken as its last pass left it.
func (s Service) PastYear(ctx context.Context, sites []string) (*site.Site, error) {
	found, err := s.current(ctx, sites, site.Options{TrafficFrom: model.DayOf(s.Time(time.UTC).AddDate(-1, 0, 0), time.UTC)})
	if errors.Is(err, config.ErrUnknownSite) {
		found, err = s.storedOrCurrent(ctx, sites, site.AllDays)
	}
	return found, err
}

// current reads the one site named, or else the only one, as a pass would find it now.
func (s Service) current(ctx context.Context, sites []string, opts site.Options) (*site.Site, error) {
	var name string
	if len(sites) == 1 {
		name = sites[0]
	}
	settings, err := s.Configured(ctx, name)
	if err != nil {
		return nil, err
	}
	return s.Current(ctx, settings, opts)
}

// storedOrCurrent returns a site as its last pass left it or, if it has had none, as one would find it.
func (s Service) storedOrCurrent(ctx context.Context, sites []string, traffic func(site.State) model.Days) (*site.Site, error) {
	rows, err := s.rows(ctx, sites)
	switch {
	case err != nil:
		return nil, err
	case len(rows) > 1:
		return nil, fmt.Errorf("%w: name one of the %d sites", ErrBadQuestion, len(rows))
	case len(rows) == 1 && !rows[0].LastPass.IsZero():
		return s.Stored(ctx, rows[0].Name, traffic)
	}
	return s.current(ctx, sites, site.Options{})
}
