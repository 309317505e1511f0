package traffic

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"afterword/internal/model"
	"afterword/internal/traffic/export"
	"afterword/internal/traffic/service"
	"afterword/internal/traffic/tally"
)

// Settings are a site's `traffic` key. They name exactly one source.
type Settings struct {
	File      string             `mapstructure:"file"` // a path, or a glob of exports that may overlap
	Plausible *service.Plausible `mapstructure:"plausible"`
	Umami     *service.Umami     `mapstructure:"umami"`
	GA4       *service.GA4       `mapstructure:"ga4"`
	Matomo    *service.Matomo    `mapstructure:"matomo"`
	PostHog   *service.PostHog   `mapstructure:"posthog"`
	Postgres  *service.Postgres  `mapstructure:"postgres"`

	Host      string           `mapstructure:"host"` // one, or several with commas, to be counted as one site
	Columns   export.Columns   `mapstructure:"columns"`
	DateOrder export.DateOrder `mapstructure:"date_order"`
	Rate      Rate             `mapstructure:"rate"`

	SearchConsole *service.SearchConsole `mapstructure:"-" json:"-"` // only for a site's `search`
	otherKey      string                 // where they stand in a site's settings, if not under traffic

	Dir string `mapstructure:"-" json:"-"` // where a relative path starts
}

// A Rate is a share of visits to judge in place of bounces.
type Rate struct {
	Name  string `mapstructure:"name"`
	Good  string `mapstructure:"good"`  // "lower" or "higher"
	Count string `mapstructure:"count"` // a file's column of the visits that count
	Share string `mapstructure:"share"` // or its column of their share
}

// Metric returns the rate that the source's counts make.
func (s Settings) Metric() model.Metric {
	return model.Metric{Name: s.Rate.Name, HigherIsBetter: s.Rate.Good == "higher"}
}

// Validate reports the first key that is missing or wrong.
func (s Settings) Validate() error {
	services, key := s.services(), s.key()
	named := slices.Sorted(maps.Keys(services))
	if s.File != "" {
		named = append(named, "file")
	}
	switch {
	case len(named) == 0:
		return errors.New("traffic: name a source: file, plausible, umami, ga4, matomo, posthog or postgres")
	case len(named) > 1:
		return fmt.Errorf("traffic: name one source, not %s", strings.Join(named, " and "))
	case strings.Contains(s.File, "://"): // not quoted, since it may hold a password
		return fmt.Errorf("%s.file must be a path, not a URL: download the export, or name a service such as postgres", key)
	case s.File == "" && (len(s.Columns.ByName()) > 0 || s.DateOrder != ""):
		return fmt.Errorf("%s.columns and %[1]s.date_order are only for a file", key)
	case !slices.Contains([]export.DateOrder{"", export.DayFirst, export.MonthFirst}, s.DateOrder):
		return fmt.Errorf("%s.date_order must be dmy or mdy, not %q", key, s.DateOrder)
	}
	for name, source := range services {
		if err := source.Validate(); err != nil {
			return fmt.Errorf("%s.%s.%w", key, name, err)
		}
	}
	return s.validateRate()
}

func (s Settings) validateRate() error {
	switch r := s.Rate; {
	case r == Rate{}:
		return nil
	case s.File == "" && s.Postgres == nil:
		return errors.New("traffic.rate is only for a file or a postgres query: the other sources give bounces")
	case strings.TrimSpace(r.Name) == "":
		return errors.New(`traffic.rate.name is missing: give what messages should call it, such as "dead-end rate"`)
	case r.Good != "lower" && r.Good != "higher":
		return errors.New("traffic.rate.good must be lower or higher")
	case s.File != "" && (r.Count == "") == (r.Share == ""):
		return errors.New("traffic.rate needs either count or share, to name the file's column")
	case s.File == "" && r.Count+r.Share != "":
		return errors.New("traffic.rate.count and share are only for a file: a query's fourth column is the count")
	}
	return nil
}

// services returns those that are set, by key.
func (s Settings) services() map[string]service.Service {
	set := map[string]service.Service{}
	add := func(key string, isSet bool, source service.Service) {
		if isSet {
			set[key] = source
		}
	}
	add("plausible", s.Plausible != nil, s.Plausible)
	add("umami", s.Umami != nil, s.Umami)
	add("ga4", s.GA4 != nil, s.GA4)
	add("matomo", s.Matomo != nil, s.Matomo)
	add("posthog", s.PostHog != nil, s.PostHog)
	add("postgres", s.Postgres != nil, s.Postgres)
	add("search_console", s.SearchConsole != nil, s.SearchConsole)
	return set
}

// columns puts a custom rate's column in the place of bounces.
func (s Settings) columns() export.Columns {
	c := s.Columns
	if s.Rate != (Rate{}) {
		c.Bounces, c.BounceRate, c.Engaged, c.EngagementRate, c.PageCount = s.Rate.Count, s.Rate.Share, "", "", ""
	}
	return c
}

// series names a source's counts, for some hosts and the settings' rate.
func (s Settings) series(source string, hosts []string) string {
	if s.otherKey != "" { // one file may serve several metrics
		source = s.otherKey + ": " + source
	}
	if len(hosts) > 0 {
		source += ", host " + strings.Join(hosts, " ")
	}
	if s.Rate.Name != "" {
		source += ", rate " + s.Rate.Name
	}
	return model.OneLine(model.Storable(source))
}

func (s Settings) key() string { return cmp.Or(s.otherKey, "traffic") }

func (s Settings) hosts() []string { return tally.ParseHosts(s.Host) }
