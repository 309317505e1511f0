package main

import (
	"cmp"
	"context"
	"time"

	"github.com/spf13/cobra"

	"afterword/internal/config"
	"afterword/internal/judge"
	"afterword/internal/model"
	"afterword/internal/traffic"
	"afterword/internal/wire"
)

func (a *app) measureCommand() *cobra.Command {
	var (
		settings judge.Settings
		landed   momentFlag
		pages    []string
		window   int
		zone     string
		metric   string
	)
	cmd := &cobra.Command{
		Use:     "measure --traffic FILE --landed DATE --page PAGE...",
		Short:   "Judge one change from a traffic file alone",
		Long:    "Gives one verdict, with no database or repository. Every other page in the file counts as untouched.",
		Example: "  afterword measure --traffic traffic.csv --landed 2026-03-02 --page /guide/install --page /guide/auth",
		RunE: func(cmd *cobra.Command, morePages []string) (err error) {
			if settings.Zone, err = time.LoadLocation(zone); err != nil {
				return usagef("--timezone: %w", err)
			}
			if window != 0 {
				err = judge.CheckWindow(window)
			}
			if err := cmp.Or(err, config.CheckFloors(settings.Settle, settings.MaxMargin, settings.MinVisits)); err != nil {
				return usageError{err}
			}
			bare, zone, err := a.bareSite(cmd.Context(), metric, settings)
			if err != nil {
				return err
			}
			j, err := bare.Pages(cmd.Context(), model.DayOf(landed.In(zone), zone), append(pages, morePages...), window)
			if err != nil {
				return err
			}
			return a.print(wire.NewVerdict(j.Verdict), func() { a.screen.Measured(j) })
		},
	}
	set := a.withTraffic(cmd, "").Flags()
	set.Var(&landed, "landed", "when the change reached readers")
	set.StringArrayVar(&pages, "page", nil, "an edited page's `path` or URL; repeat it for each")
	set.StringVar(&metric, "metric", model.BounceRate.String(), "the `name` of the metric to judge: bounce_rate, visits, clicks or click_rate")
	set.IntVar(&window, "window", 0, "a fixed window in `days`, rather than the shortest that is precise enough")
	set.Float64Var(&settings.MaxMargin, "max-margin", config.DefaultMaxMargin, "the widest half-range to accept, in `points`")
	set.IntVar(&settings.MinVisits, "min-visits", config.DefaultMinVisits, "the fewest `visits` to accept, both before and after")
	set.IntVar(&settings.Settle, "settle", config.DefaultSettle, "how many `days` the source takes to finish counting")
	set.StringVar(&zone, "timezone", "UTC", "the `zone` that days are counted in")
	require(cmd, "traffic", "landed", "page")
	return a.withJSON(a.withNow(cmd))
}

// bareSite reads a file for a command that has no site, and arranges it for the metric of a name.
// It also returns the zone that the file's days are counted in.
func (a *app) bareSite(ctx context.Context, metric string, settings judge.Settings) (*judge.Site, *time.Location, error) {
	file, err := a.trafficFile()
	if err != nil {
		return nil, nil, err
	}
	if settings.Metric, err = model.FindMetric(model.KnownMetrics(), metric); err != nil {
		return nil, nil, usagef("--metric: %w", err)
	}
	source := file.SourceOf(settings.Metric)
	settings.Zone, settings.Settle = cmp.Or(source.Zone, settings.Zone), max(source.Settle, settings.Settle)
	now := a.now.Or(a.clock(), settings.Zone)
	batch, err := traffic.Read(ctx, source.Settings, traffic.Request{Now: now, Zone: settings.Zone})
	if err != nil {
		return nil, nil, err
	}
	for _, warning := range batch.Warnings {
		a.log.Warn().Msg(warning)
	}
	return judge.New(nil, batch.Traffic.Of(settings.Metric), settings, model.DayOf(now, settings.Zone)), settings.Zone, nil
}
