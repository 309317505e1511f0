package site

import (
	"context"
	"errors"
	"fmt"
	"strconv"

	"afterword/internal/config"
	"afterword/internal/judge"
	"afterword/internal/model"
	"afterword/internal/store"
	"afterword/internal/traffic"
)

// trafficRequest reaches back to the oldest edit's baseline, so that no verdict depends on when it was asked for.
func (st State) trafficRequest(s config.Site, opts Options) traffic.Request {
	landing := st.Today() - judge.Lookahead
	if oldest := st.Progress.Oldest; !oldest.IsZero() {
		landing = min(landing, max(st.Day(oldest)-1, opts.EditsFrom)) // a day early, in case the source has another zone
	}
	r := traffic.Request{Site: s.Name, Have: st.Progress.Traffic, From: landing - judge.Lookback, Now: st.Now, Zone: s.Zone, Settle: s.Settle}
	if opts.TrafficFrom != 0 {
		r.From = opts.TrafficFrom
	}
	if opts.Reread {
		r.Have = r.Have.Unread()
	}
	return r
}

// CollectTraffic is the second step. It reads what is new at the traffic source, and puts that in place of the stored days.
// A service that fails, or a read that is not believed, is no error here, but sets Outage.
func (u *Update) CollectTraffic(ctx context.Context) error {
	err := u.readTraffic(ctx)
	if ctx.Err() == nil && (errors.Is(err, traffic.ErrUnavailable) || errors.Is(err, traffic.ErrContradiction)) {
		u.Outage, err = err, nil
	}
	u.Progress.Counted = u.Traffic.Span()
	if u.Outage == nil && u.Progress.HistoryEnds == 0 && len(u.Traffic.Before(u.Today()).Days) > 0 {
		u.Progress.HistoryEnds = u.Today()
	}
	return err
}

func (u *Update) readTraffic(ctx context.Context) error {
	batch, err := traffic.Read(ctx, u.settings.Traffic, u.trafficRequest(u.settings, u.opts))
	if err != nil {
		return err
	}
	stored, was, series := u.Traffic, u.Progress.Traffic.Series, batch.State.Series
	if series != was {
		if stored, err = u.db.Traffic(ctx, u.Name, series, model.Days{}); err != nil {
			return err
		}
	}
	zone := batch.State.Location(u.settings.Zone)
	batch.Rezoned = batch.Timed && zone.String() != u.storedZone.String()
	merge := traffic.Merge(stored, batch)
	if err := merge.Check(u.settings.Settle); err != nil && !u.opts.AcceptTraffic {
		return fmt.Errorf("%w. Nothing was stored or judged from it. If it is right, accept it with `afterword run --site %s --accept-traffic`", err, strconv.Quote(u.Name))
	}
	u.Read, u.TrafficWarnings = batch.Traffic, batch.Warnings
	if was != "" && was != series {
		u.TrafficWarnings = append(u.TrafficWarnings, fmt.Sprintf("the traffic now comes from %s, and the history stored from %s is not joined to it. "+
			"If it is the same tool's export, give it the old name, or name both with one glob", series, was))
	}
	u.noteTraffic(stored, merge.Changed)
	u.Traffic, u.Progress.Traffic, u.Zone = merge.Traffic, batch.State, zone
	u.changes.Traffic = store.TrafficUpdate{Series: series, Pages: merge.Traffic.Pages, Known: len(stored.Pages), Days: merge.Changed}
	return nil
}

// fitPages matches the pages to the traffic, if either has changed, and says what it chose.
func (u *Update) fitPages(ctx context.Context) error {
	before := u.Progress.Fit
	if u.history == nil && len(u.changes.Traffic.Days) == 0 && u.Progress.Traffic.Series == u.before.Progress.Traffic.Series {
		return nil
	}
	fit, err := u.Progress.Layout.Fit(ctx, u.Pages, u.Traffic.Before(u.Today()))
	if err != nil {
		return err
	}
	u.Progress.Fit = fit
	found := fmt.Sprintf("%s; %s", u.Progress.Layout, fit)
	switch {
	case len(u.Traffic.Days) == 0:
	case fit.Poor():
		u.Warnings = append(u.Warnings, found+". "+fit.Advice())
	case fit.Prefix != before.Prefix || before.Poor():
		u.Notes = append(u.Notes, found)
	}
	return nil
}
