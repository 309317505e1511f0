package site

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"afterword/internal/config"
	"afterword/internal/judge"
	"afterword/internal/model"
	"afterword/internal/store"
	"afterword/internal/traffic"
)

// describe returns a source as it is stored, before anything has been read from it.
func describe(source traffic.Source, settle int) store.Source {
	stored := store.Source{Key: source.Key, Metrics: source.Metrics, Settle: max(settle, source.Settle)}
	if source.Zone != nil {
		stored.Zone = source.Zone.String()
	}
	return stored
}

// stored returns what the last pass left of the source with a key, which is blank for a new one.
func (st State) stored(key string) store.Source {
	if i := slices.IndexFunc(st.Progress.Sources, func(s store.Source) bool { return s.Key == key }); i >= 0 {
		return st.Progress.Sources[i]
	}
	return store.Source{}
}

// request reaches back to the oldest edit's baseline, so that no verdict depends on when it was asked for.
func (st State) request(source traffic.Source, s config.Site, opts Options) traffic.Request {
	landing := st.Today() - judge.Lookahead
	if oldest := st.Progress.Oldest; !oldest.IsZero() {
		landing = min(landing, max(st.Day(oldest)-1, opts.EditsFrom)) // a day early, in case the source has another zone
	}
	r := traffic.Request{
		Site: s.Name, Have: st.stored(source.Key).State, From: cmp.Or(opts.TrafficFrom, landing-judge.Lookback),
		Now: st.Now, Zone: cmp.Or(source.Zone, s.Zone), Settle: max(s.Settle, source.Settle),
	}
	if opts.Reread {
		r.Have = r.Have.Unread()
	}
	return r
}

// trafficUnchanged reports whether no source has anything new.
func (st State) trafficUnchanged(s config.Site, opts Options) bool {
	return !slices.ContainsFunc(s.Sources(), func(source traffic.Source) bool {
		return !traffic.Unchanged(source.Settings, st.request(source, s, opts))
	})
}

// CollectTraffic is the second step. It reads what is new at each source, and puts that in place of the stored days.
// A source that fails has an Outage, and the others go on. It is an error only if the site's one source is a bad file or setting.
func (u *Update) CollectTraffic(ctx context.Context) error {
	sources := u.settings.Sources()
	collected := make([]store.Source, len(sources))
	for i, source := range sources {
		collected[i] = describe(source, u.settings.Settle)
		before, series := u.stored(source.Key), u.Series[source.Key]
		state, err := u.read(ctx, source, &series)
		if err != nil {
			passing := errors.Is(err, traffic.ErrUnavailable) || errors.Is(err, traffic.ErrContradiction)
			if ctx.Err() != nil || !passing && len(sources) == 1 {
				return err
			}
			if state, series.Outage = before.State, err; i > 0 {
				series.Outage = fmt.Errorf("%s: %w", source.Key, err)
			}
		}
		if i == 0 {
			u.Zone = state.Location(u.settings.Zone)
		} else {
			collected[i].Zone = state.Location(cmp.Or(source.Zone, u.settings.Zone)).String()
		}
		collected[i].State, collected[i].Counted, u.Series[source.Key] = state, series.Traffic.Span(), series
		if err == nil && u.Progress.HistoryEnds == 0 && len(series.Traffic.Before(u.Today()).Days) > 0 {
			u.Progress.HistoryEnds = u.Today()
		}
	}
	u.Progress.Sources = collected
	return nil
}

// read brings one series up to date, and returns its source's new state. If it fails, nothing has changed.
func (u *Update) read(ctx context.Context, source traffic.Source, series *Series) (traffic.State, error) {
	request := u.request(source, u.settings, u.opts)
	request.Stored = series.Traffic
	batch, err := traffic.Read(ctx, source.Settings, request)
	if err != nil {
		return batch.State, err
	}
	stored, was, name := series.Traffic, request.Have.Series, batch.State.Series
	if name != was {
		if stored, err = u.db.Traffic(ctx, u.Name, name, model.Days{}); err != nil {
			return batch.State, err
		}
	}
	batch.Rezoned = batch.Timed && batch.State.Location(request.Zone).String() != cmp.Or(u.stored(source.Key).Zone, u.storedZone.String())
	merge := traffic.Merge(stored, batch)
	if err := merge.Check(request.Settle); err != nil && !u.opts.AcceptTraffic {
		return batch.State, fmt.Errorf("%w. Nothing was stored or judged from it. If it is right, accept it with `afterword run --site %q --accept-traffic`", err, u.Name)
	}
	*series = Series{Traffic: merge.Traffic, Read: batch.Traffic, Warnings: batch.Warnings}
	if was != "" && was != name {
		series.Warnings = append(series.Warnings, fmt.Sprintf("the traffic now comes from %s, and the history stored from %s is not joined to it. "+
			"If it is the same tool's export, give it the old name, or name both with one glob", name, was))
	}
	u.noteTraffic(source.Key, stored, merge.Changed)
	u.changes.Traffic = append(u.changes.Traffic, store.TrafficUpdate{Series: name, Pages: merge.Traffic.Pages, Known: len(stored.Pages), Days: merge.Changed})
	return batch.State, nil
}

// fitPages matches the pages to the traffic, if either has changed, and says what it chose.
func (u *Update) fitPages(ctx context.Context) error {
	before := u.Progress.Fit
	if source := u.Progress.Traffic(); u.history == nil && !u.inputs.counts[source.Key].any() && source.State.Series == u.before.Progress.Traffic().State.Series {
		return nil
	}
	fit, err := u.Progress.Layout.Fit(ctx, u.Pages, u.Traffic().Before(u.Today()))
	if err != nil {
		return err
	}
	u.Progress.Fit = fit
	found := fmt.Sprintf("%s; %s", u.Progress.Layout, fit)
	switch {
	case len(u.Traffic().Days) == 0:
	case fit.Poor():
		u.Warnings = append(u.Warnings, found+". "+fit.Advice())
	case fit.Prefix != before.Prefix || before.Poor():
		u.Notes = append(u.Notes, found)
	}
	return nil
}
