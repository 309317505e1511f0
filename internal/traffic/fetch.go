package traffic

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"afterword/internal/model"
	"afterword/internal/traffic/service"
	"afterword/internal/traffic/tally"
)

const (
	// earliestDay is 2005-01-01, before any of the services began.
	earliestDay model.Day = 12784
	// lateDays is for how long days without visits are asked for again, in case the service had stalled.
	lateDays = 30
)

// Fetched records what a service has been asked for: the days from From until the day before On.
type Fetched struct {
	From   model.Day `json:"from"`
	On     model.Day `json:"on"`
	Latest model.Day `json:"latest,omitempty"` // the last day that had visits
	Zone   string    `json:"zone"`             // that the days were counted in
	Host   string    `json:"host,omitempty"`   // the one detected

	Gaps []service.Span `json:"gaps,omitempty"` // days that were empty, but may yet fill; see noteGaps
}

// plan returns the days to ask for, and the record as it will then stand.
func (f Fetched) plan(r Request, zone *time.Location) ([]service.Span, Fetched) {
	from, today := max(r.From, earliestDay), model.DayOf(r.Now, zone)
	if f.Zone != zone.String() { // days counted in another zone are other days
		if f.Zone != "" {
			from = min(from, f.From)
		}
		f = Fetched{From: today, On: today, Zone: zone.String(), Host: f.Host}
	}
	var spans []service.Span
	if today > f.On {
		first := max(f.firstUnsettled(r.Settle), f.From)
		spans = append(f.gapsBefore(first), service.Span{First: first, Last: today - 1})
		f.On = today
	}
	if last := min(f.From, today) - 1; from <= last {
		spans = append(spans, service.Span{First: from, Last: last})
		if last == f.From-1 { // else the clock was set back, and a gap remains
			f.From = from
		}
	}
	return spans, f
}

// firstUnsettled returns the first day that could still change when the service was last asked.
func (f Fetched) firstUnsettled(settle int) model.Day {
	first := f.On - model.Day(settle)
	if f.Latest < f.On-1 {
		return min(first, max(f.Latest, f.On-lateDays))
	}
	return first
}

func (s Settings) serviceSeries(key string, source service.Service) string {
	return s.series(key+" "+source.Series(), s.hosts())
}

func fetch(ctx context.Context, key string, source service.Service, s Settings, r Request) (Batch, error) {
	state, stored := r.Have, r.Stored
	if series := s.serviceSeries(key, source); state.Series != series {
		state, stored = State{Series: series}, model.Traffic{}
	}
	if state.Version != Version {
		state = state.Unread()
		state.Version = Version
	}
	if spans, _ := state.Fetched.plan(r, state.Location(r.Zone)); len(spans) == 0 {
		return Batch{State: state}, nil
	}
	t := tally.New()
	asked, warnings, err := state.ask(ctx, source, service.Site{Name: r.Site, Dir: s.Dir, Now: r.Now, Zone: r.Zone, Hosts: s.hosts()}, r, t)
	if err != nil {
		return Batch{}, fmt.Errorf("%w: %s: %w", ErrUnavailable, key, err)
	}
	result, err := t.Result(tally.Hosts{Key: s.key(), Named: s.hosts(), Detected: state.Fetched.Host})
	if err == nil && s.Postgres != nil { // the user's query may group by anything
		err = checkDaily(stored, result.Traffic)
	}
	if err != nil {
		return Batch{}, fmt.Errorf("%s: %w", key, err)
	}
	state.Fetched.Host = result.Host
	batch := Batch{Traffic: result.Traffic}
	if len(result.Traffic.Days) > 0 {
		// Beyond its first and last visits, a service may have stalled or have dropped old days, so it does not speak for those.
		answered := result.Traffic.Span()
		state.Fetched.Latest = max(state.Fetched.Latest, answered.Until)
		for _, span := range asked {
			batch.Covered = append(batch.Covered, model.Days{Since: max(span.First, answered.Since), Until: min(span.Last, answered.Until)})
		}
	}
	gaps, err := state.Fetched.noteGaps(source, asked, result.Traffic)
	if err != nil {
		return Batch{}, fmt.Errorf("%w: %s: %w", ErrUnavailable, key, err)
	}
	batch.State, batch.Warnings = state, slices.Concat(warnings, result.Warnings, gaps)
	return batch, nil
}

// checkDaily refuses weekly or monthly rows. A daily pass reads too few days to show them, so the stored days count too.
func checkDaily(stored, read model.Traffic) error {
	var days []model.Day
	for _, d := range slices.Concat(stored.Days, read.Days) {
		days = append(days, d.Day)
	}
	slices.Sort(days)
	return tally.CheckDaily(slices.Compact(days))
}

// ask reads the days that the state lacks into a tally, and brings the state up to date.
func (s *State) ask(ctx context.Context, source service.Service, site service.Site, r Request, t *tally.Tally) (asked []service.Span, warnings []string, err error) {
	reader, err := source.Open(ctx, site)
	if err != nil {
		return nil, nil, err
	}
	defer func() { warnings = reader.Close(ctx) }()
	s.Zone = ""
	if zone := reader.Zone(); zone != nil {
		s.Zone = zone.String()
	}
	asked, s.Fetched = s.Fetched.plan(r, cmp.Or(reader.Zone(), r.Zone))
	for _, span := range asked {
		if err := reader.Read(ctx, span, t); err != nil {
			return nil, nil, err
		}
	}
	return asked, nil, nil
}

// Location returns the zone that the series' days are in: the source's own, or else the configured one.
func (s State) Location(configured *time.Location) *time.Location {
	if zone, err := time.LoadLocation(s.Zone); err == nil && s.Zone != "" {
		return zone
	}
	return configured
}
