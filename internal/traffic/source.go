package traffic

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"afterword/internal/model"
	"afterword/internal/traffic/export"
	"afterword/internal/traffic/service"
)

// A Source is one place that a site's metrics come from. Each is read as a series of a
// whole and a part by page and day: visits and bounces, impressions and clicks, votes and ups.
type Source struct {
	Key      string // in the site's settings
	Settings Settings
	Metrics  []model.Metric
	Zone     *time.Location // that its days are always counted in; nil for the site's
	Settle   int            // the fewest days that it takes to finish counting one
}

// Source returns a site's traffic as a source. With visitsSuffice, a file need not have bounces.
func (s Settings) Source(visitsSuffice bool) Source {
	if visitsSuffice {
		s.Columns = s.Columns.WithOptionalOutcome()
	}
	return Source{Key: "traffic", Settings: s, Metrics: []model.Metric{s.Metric(), model.Visits}}
}

// SourceOf returns a lone file as the source of one of the known metrics.
func (s Settings) SourceOf(m model.Metric) Source {
	if !m.FromSearch() {
		return s.Source(m.Count)
	}
	columns := SearchColumns{Date: s.Columns.Date, Page: s.Columns.Page, Clicks: s.Columns.Bounces, Impressions: s.Columns.Visits}
	return Search{File: s.File, Host: s.Host, Columns: columns, DateOrder: s.DateOrder}.Source(s.Dir)
}

// Search is a site's `search` key: clicks and impressions, from a file or from Search Console.
type Search struct {
	File          string                 `mapstructure:"file"`
	SearchConsole *service.SearchConsole `mapstructure:"search_console"`

	Host      string           `mapstructure:"host"`
	Columns   SearchColumns    `mapstructure:"columns"`
	DateOrder export.DateOrder `mapstructure:"date_order"`
}

// SearchColumns name the headers of a file of search clicks, where they are not the usual ones.
type SearchColumns struct {
	Date        string `mapstructure:"date"`
	Page        string `mapstructure:"page"`
	Clicks      string `mapstructure:"clicks"`
	Impressions string `mapstructure:"impressions"`
}

// searchSettle is how many days Search Console usually takes to publish one.
const searchSettle = 3

// Source returns the settings as a source, for a site whose relative paths start at dir.
func (s Search) Source(dir string) Source {
	settings := Settings{otherKey: "search", File: s.File, SearchConsole: s.SearchConsole, Host: s.Host, DateOrder: s.DateOrder, Dir: dir}
	if c := s.Columns; s.File != "" {
		settings.Columns = export.Columns{
			Date: c.Date, Page: c.Page, Visits: cmp.Or(c.Impressions, "impressions"), Bounces: cmp.Or(c.Clicks, "clicks"),
		}.WithExcess()
	}
	return Source{Key: settings.key(), Settings: settings, Metrics: []model.Metric{model.Clicks, model.ClickRate}, Zone: service.SearchZone(), Settle: searchSettle}
}

// Validate reports the first key that is missing or wrong.
func (s Search) Validate() error {
	if (s.File == "") == (s.SearchConsole == nil) {
		return errors.New("search: name one source: file or search_console")
	}
	return s.Source("").Settings.Validate()
}

// A Custom is an entry of a site's `metrics` key: a count, or with Of a rate, from a file or a query.
type Custom struct {
	Name  string `mapstructure:"name"`
	Good  string `mapstructure:"good"`  // "lower" or "higher"
	Count string `mapstructure:"count"` // the column of what is counted
	Of    string `mapstructure:"of"`    // the column of what that is a part of

	File      string            `mapstructure:"file"`
	Postgres  *service.Postgres `mapstructure:"postgres"`
	Host      string            `mapstructure:"host"`
	Columns   CustomColumns     `mapstructure:"columns"`
	DateOrder export.DateOrder  `mapstructure:"date_order"`
}

// CustomColumns name the other headers of a metric's file, where they are not the usual ones.
type CustomColumns struct {
	Date string `mapstructure:"date"`
	Page string `mapstructure:"page"`
}

// Source returns the entry as a source, for a site whose relative paths start at dir.
func (c Custom) Source(dir string) Source {
	whole := cmp.Or(c.Of, c.Count) // a count is a part that is its own whole
	settings := Settings{otherKey: fmt.Sprintf("metrics[%s]", c.Name), File: c.File, Host: c.Host, DateOrder: c.DateOrder, Dir: dir}
	if c.File != "" {
		settings.Columns = export.Columns{Date: c.Columns.Date, Page: c.Columns.Page, Visits: whole, Bounces: c.Count}
	}
	if c.Postgres != nil {
		settings.Postgres = &service.Postgres{URL: c.Postgres.URL, Query: c.Postgres.Query, Whole: whole, Part: c.Count}
	}
	return Source{Key: settings.key(), Settings: settings, Metrics: []model.Metric{{Name: c.Name, HigherIsBetter: c.Good == "higher", Count: c.Of == "", Of: whole}}}
}

// Validate reports the first key that is missing or wrong.
func (c Custom) Validate() error {
	switch {
	case strings.TrimSpace(c.Name) == "" || len(c.Name) > model.MaxSkillName || c.Name != model.OneLine(c.Name):
		return fmt.Errorf(`name: give what messages should call it, such as "thumbs-up rate", in at most %d bytes`, model.MaxSkillName)
	case c.Good != "lower" && c.Good != "higher":
		return errors.New("good must be lower or higher")
	case c.Count == "":
		return errors.New("count is missing: name the column of what is counted and, for a rate, name in `of` the column of what that is a part of")
	case (c.File == "") == (c.Postgres == nil):
		return errors.New("name one source: file or postgres")
	}
	return c.Source("").Settings.Validate()
}
