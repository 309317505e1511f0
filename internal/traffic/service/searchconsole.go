package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"afterword/internal/model"
	"afterword/internal/traffic/tally"
)

const (
	searchPageRows = 25_000 // the most in one reply
	searchDayRows  = 50_000 // the most that can be had for one day, those with the most clicks
)

// SearchZone returns the zone that Search Console counts days in, whatever the property.
var SearchZone = sync.OnceValue(func() *time.Location {
	zone, err := time.LoadLocation("America/Los_Angeles")
	if err != nil {
		panic(err) // the program carries its own zone data
	}
	return zone
})

// SearchConsole is read through the Search Analytics API, as a service account. Its series is impressions and clicks.
type SearchConsole struct {
	Property      string `mapstructure:"property"` // sc-domain:example.com, or a URL prefix
	GoogleAccount `mapstructure:",squash"`
	URL           string `mapstructure:"url"`
}

func (c *SearchConsole) base() string {
	return strings.TrimRight(cmp.Or(c.URL, "https://searchconsole.googleapis.com"), "/")
}

// Validate implements Service.
func (c *SearchConsole) Validate() error {
	if domain, ok := strings.CutPrefix(c.Property, "sc-domain:"); (!ok || domain == "") && checkURL(c.Property) != nil {
		return errors.New(`property must be as Search Console lists it: "sc-domain:example.com" for a domain, or a prefix such as https://example.com/`)
	}
	return cmp.Or(c.validate(), checkURL(c.base()))
}

// Series implements Service. A prefix always ends in a slash.
func (c *SearchConsole) Series() string {
	if strings.HasPrefix(c.Property, "sc-domain:") {
		return c.Property
	}
	return strings.TrimRight(c.Property, "/") + "/"
}

// Open implements Service.
func (c *SearchConsole) Open(ctx context.Context, s Site) (Reader, error) {
	account, err := c.read(s.Dir, "webmasters.readonly")
	if err != nil {
		return nil, err
	}
	a := newAPI(c.base() + "/webmasters/v3/sites/" + url.QueryEscape(c.Series()) + "/searchAnalytics/query")
	const quota = "a quota is used up, which takes 15 minutes to return, or a day"
	a.final = []int{http.StatusTooManyRequests}
	a.advice = map[int]string{
		http.StatusForbidden:       "enable the Search Console API, and add the service account to the property as a user; or else " + quota,
		http.StatusTooManyRequests: quota,
	}
	r := searchReader{a}
	return opened(ctx, r, r.signIn(ctx, account))
}

type searchReader struct{ *api }

func (searchReader) Zone() *time.Location { return SearchZone() }

type searchQuery struct {
	StartDate  model.Day `json:"startDate"`
	EndDate    model.Day `json:"endDate"`
	Dimensions []string  `json:"dimensions"`
	DataState  string    `json:"dataState"`
	RowLimit   int       `json:"rowLimit"`
	StartRow   int       `json:"startRow"`
}

type searchRow struct {
	Keys                [1]string
	Clicks, Impressions float64
}

// Read asks for one day at a time, which costs the least quota. It first asks which days there are,
// since the last few are not yet published, and only 16 months are kept.
func (r searchReader) Read(ctx context.Context, days Span, t *tally.Tally) error {
	published, err := r.query(ctx, days, "date")
	if err != nil {
		return err
	}
	for _, date := range published {
		day, err := model.ParseDay(date.Keys[0])
		if err != nil {
			return errNotTheAPI
		}
		if err := r.readDay(ctx, day, days, t); err != nil {
			return fmt.Errorf("the report for %s: %w", day, err)
		}
	}
	return nil
}

func (r searchReader) readDay(ctx context.Context, day model.Day, asked Span, t *tally.Tally) error {
	pages, err := r.query(ctx, Span{day, day}, "page")
	if err != nil {
		return err
	}
	if len(pages) >= searchDayRows && len(r.warnings) == 0 {
		r.warnings = append(r.warnings, fmt.Sprintf("Search Console gives only the %d most clicked pages of a day, as on %s; use a property for the docs alone", searchDayRows, day))
	}
	for _, p := range pages {
		// One impression can be clicked twice.
		clicks, impressions := int64(math.Round(p.Clicks)), int64(math.Round(max(p.Impressions, p.Clicks)))
		if err := (row{date: day.String(), page: p.Keys[0], visits: impressions, bounces: clicks}).add(asked, t); err != nil {
			return err
		}
	}
	return nil
}

// query returns all rows of the settled days. A reply gives no total, so only an empty one shows the end.
func (r searchReader) query(ctx context.Context, days Span, dimension string) (rows []searchRow, err error) {
	for len(rows) < searchDayRows {
		var reply struct{ Rows []searchRow }
		if err := r.postJSON(ctx, searchQuery{days.First, days.Last, []string{dimension}, "final", searchPageRows, len(rows)}, &reply); err != nil {
			return nil, err
		}
		if rows = append(rows, reply.Rows...); len(reply.Rows) == 0 {
			break
		}
	}
	return rows, nil
}
