package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"afterword/internal/model"
	"afterword/internal/traffic/tally"
)

const (
	ga4Days = 92 // in one report; longer ones are more often sampled
	// ga4Noise is the share by which two reports' sums may differ with nothing missing, as sessions are estimates.
	ga4Noise = 0.02
)

// GA4 is read through the Google Analytics Data API, as a service account.
type GA4 struct {
	Property      string `mapstructure:"property"` // its number
	GoogleAccount `mapstructure:",squash"`
	URL           string `mapstructure:"url"`
}

func (g *GA4) base() string {
	return strings.TrimRight(cmp.Or(g.URL, "https://analyticsdata.googleapis.com"), "/")
}

// Validate implements Service.
func (g *GA4) Validate() error {
	if _, err := strconv.ParseUint(g.Series(), 10, 64); err != nil {
		return errors.New("property must be the number under Admin, Property details, such as 123456789, and not a G- measurement id")
	}
	return cmp.Or(g.validate(), checkURL(g.base()))
}

// Series implements Service.
func (g *GA4) Series() string { return strings.TrimPrefix(g.Property, "properties/") }

// Open implements Service.
func (g *GA4) Open(ctx context.Context, s Site) (Reader, error) {
	account, err := g.read(s.Dir, "analytics.readonly")
	if err != nil {
		return nil, err
	}
	a := newAPI(g.base() + "/v1beta/properties/" + g.Series() + ":runReport")
	// Ten server errors in an hour lock a project out, and a spent quota takes an hour to return.
	a.client.RetryMax, a.final = 1, []int{http.StatusTooManyRequests}
	a.advice = map[int]string{
		http.StatusForbidden:       "enable the Google Analytics Data API, and add the service account to the property as a Viewer",
		http.StatusTooManyRequests: "the property's quota is used up for the hour or the day",
	}
	r := &ga4Reader{api: a}
	if err = r.signIn(ctx, account); err == nil {
		err = r.askZone(ctx, s.Now)
	}
	return opened(ctx, r, err)
}

type ga4Reader struct {
	*api
	zone *time.Location

	sessions, hidden int64 // in the reports so far, and left out of them by thresholding
}

// askZone asks for one row of a day that is over in every zone.
func (r *ga4Reader) askZone(ctx context.Context, now time.Time) error {
	day := model.DayOf(now, time.UTC) - 2
	reply, err := r.page(ctx, Span{day, day}, ga4ByPage, 1, 0)
	if err == nil {
		r.zone, err = time.LoadLocation(reply.Metadata.TimeZone)
	}
	return err
}

func (r *ga4Reader) Zone() *time.Location { return r.zone }

func (r *ga4Reader) Read(ctx context.Context, days Span, t *tally.Tally) error {
	err := halving(days, ga4Days, func(piece Span) error {
		if err := r.readPiece(ctx, piece, t); err != nil {
			return fmt.Errorf("the report for %s: %w", piece, err)
		}
		return nil
	})
	if err != nil {
		return err
	}
	return r.checkHidden()
}

func (r *ga4Reader) readPiece(ctx context.Context, days Span, t *tally.Tally) error {
	report, err := r.report(ctx, days, ga4ByPage)
	if err != nil {
		return err
	}
	// The flag says only that small rows would be hidden. The hosts' totals, which are not small, show if any were.
	if report.SubjectToThresholding {
		totals, err := r.report(ctx, days, ga4ByHost)
		if err != nil {
			return err
		}
		r.hidden += max(totals.sessions-report.sessions, 0)
	}
	r.sessions += report.sessions
	return addRows(report.rows, days, t)
}

func (r *ga4Reader) checkHidden() error {
	const hint = "under Admin, Reporting identity, choose Device-based"
	all := r.sessions + r.hidden
	problem := fmt.Sprintf("thresholding hides %d of %d sessions", r.hidden, all)
	switch {
	case float64(r.hidden) > tally.MaxFoldedShare*float64(all):
		return fmt.Errorf("%s, too many to leave out: %s", problem, hint)
	case float64(r.hidden) > ga4Noise*float64(all):
		r.warnings = []string{problem + ", so small pages lack some days: " + hint}
	}
	return nil
}
