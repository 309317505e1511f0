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
			if settings.Metric, err = model.FindMetric([]model.Metric{model.BounceRate, model.Visits}, metric); err != nil {
				return usagef("--metric: %w", err)
			}
			if window != 0 {
				err = judge.CheckWindow(window)
			}
			if err := cmp.Or(err, config.CheckFloors(settings.Settle, settings.MaxMargin, settings.MinVisits)); err != nil {
				return usageError{err}
			}
			counts, today, err := a.readTraffic(cmd.Context(), settings.Zone, settings.Metric)
			if err != nil {
				return err
			}
			j, err := judge.Measure(cmd.Context(), counts, settings, today, model.DayOf(landed.In(settings.Zone), settings.Zone), append(pages, morePages...), window)
			if err != nil {
				return err
			}
			return a.print(wire.NewVerdict(j.Verdict), func() { a.screen.Measured(j) })
		},
	}
	set := a.withTraffic(cmd, "").Flags()
	set.Var(&landed, "landed", "when the change reached readers")
	set.StringArrayVar(&pages, "page", nil, "an edited page's `path` or URL; repeat it for each")
	set.StringVar(&metric, "metric", model.BounceRate.String(), "the `name` of the metric to judge")
	set.IntVar(&window, "window", 0, "a fixed window in `days`, rather than the shortest that is precise enough")
	set.Float64Var(&settings.MaxMargin, "max-margin", config.DefaultMaxMargin, "the widest half-range to accept, in `points`")
	set.IntVar(&settings.MinVisits, "min-visits", config.DefaultMinVisits, "the fewest `visits` to accept, both before and after")
	set.IntVar(&settings.Settle, "settle", config.DefaultSettle, "how many `days` the source takes to finish counting")
	set.StringVar(&zone, "timezone", "UTC", "the `zone` that days are counted in")
	require(cmd, "traffic", "landed", "page")
	return a.withJSON(a.withNow(cmd))
}

// readTraffic reads a file for a command that has no site, and says which day is the first invisible one.
func (a *app) readTraffic(ctx context.Context, zone *time.Location, metric model.Metric) (model.Traffic, model.Day, error) {
	source, err := a.trafficFile()
	if err != nil {
		return model.Traffic{}, 0, err
	}
	now := a.now.Or(a.clock(), zone)
	batch, err := traffic.Read(ctx, source.Source(metric.Count).Settings, traffic.Request{Now: now, Zone: zone})
	for _, warning := range batch.Warnings {
		a.log.Warn().Msg(warning)
	}
	return batch.Traffic, model.DayOf(now, zone), err
}
