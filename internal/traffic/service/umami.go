package service

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"

	"afterword/internal/fault"
	"afterword/internal/model"
	"afterword/internal/traffic/tally"
)

// umamiDays bounds how many days' page views are in memory at once.
const umamiDays = 31

// umamiViews lists page views. Its one verb takes the column of the host.
//
// Visits are made from them as from a file's, and not taken from visit_id: on a site of full page
// loads that changes with the clock hour, so that views at 10:59 and 11:01 would be two bounces.
// Umami's session_id stands for a visitor.
const umamiViews = `
SELECT session_id::text, created_at, %s, url_path
FROM website_event
WHERE website_id = $1::uuid AND event_type = 1 AND created_at >= $2 AND created_at < $3
	AND created_at >= (SELECT coalesce(reset_at, '-infinity') FROM website WHERE website_id = $1::uuid)
ORDER BY created_at, event_id`

// Umami is read from its Postgres database, of version 2 or later.
type Umami struct {
	URL     model.Secret `mapstructure:"url"`
	Website string       `mapstructure:"website"` // its id or domain
}

// Validate implements Service.
func (u *Umami) Validate() error {
	if u.Website == "" {
		return errors.New("website is missing: give the website's id or domain, from Umami's settings")
	}
	return checkDatabaseURL(u.URL)
}

// Series implements Service. It says how visits are made, to keep them apart from counts of Umami's own.
func (u *Umami) Series() string { return strings.ToLower(u.Website) + " (page views)" }

// Open implements Service.
func (u *Umami) Open(ctx context.Context, s Site) (Reader, error) {
	d, err := openDatabase(ctx, u.URL, s.Zone)
	if err != nil {
		return nil, err
	}
	r := &umamiReader{database: d}
	if r.query, err = umamiQuery(ctx, d.conn); err == nil {
		r.website, err = u.findWebsite(ctx, d.conn)
	}
	return opened(ctx, r, fault.WithoutAddress(err))
}

// umamiQuery fits the query to the schema's version.
func umamiQuery(ctx context.Context, conn *pgx.Conn) (string, error) {
	var hasTable, hasHost bool
	err := conn.QueryRow(ctx, `
		SELECT count(*) > 0, count(*) FILTER (WHERE attname = 'hostname') > 0
		FROM pg_attribute WHERE attrelid = to_regclass('website_event')`).Scan(&hasTable, &hasHost)
	switch {
	case err != nil:
		return "", err
	case !hasTable:
		return "", errors.New("the database has no website_event table: it must be that of Umami 2 or later, with any ?schema= that Umami's own URL has")
	case hasHost:
		return fmt.Sprintf(umamiViews, "coalesce(hostname, '')"), nil
	}
	return fmt.Sprintf(umamiViews, "''"), nil
}

// findWebsite returns the website's id, so that a wrong one is an error and not a site without visits.
func (u *Umami) findWebsite(ctx context.Context, conn *pgx.Conn) (string, error) {
	var ids []string
	err := conn.QueryRow(ctx, `
		SELECT array_agg(website_id::text) FROM website
		WHERE $1 IN (website_id::text, lower(domain)) AND deleted_at IS NULL`, strings.ToLower(u.Website)).Scan(&ids)
	switch {
	case err != nil:
		return "", err
	case len(ids) == 0:
		return "", fmt.Errorf("no website has the id or domain %q", u.Website)
	case len(ids) > 1:
		return "", fmt.Errorf("%d websites have the domain %q: set website to one of %s", len(ids), u.Website, strings.Join(ids, ", "))
	}
	return ids[0], nil
}

type umamiReader struct {
	*database
	query, website string
}

func (r *umamiReader) Read(ctx context.Context, days Span, t *tally.Tally) error {
	return halving(days, umamiDays, func(piece Span) error {
		views, err := r.views(ctx, Span{piece.First - 1, piece.Last + 1}, t) // so as to cut no visit in two
		if err != nil {
			return fault.WithoutAddress(err)
		}
		return views.Count(ctx, r.zone, func(day model.Day, page tally.Page, visits, bounces int64) error {
			if !piece.Contains(day) {
				return nil
			}
			return t.Add(day, page, visits, bounces)
		})
	})
}

func (r *umamiReader) views(ctx context.Context, days Span, t *tally.Tally) (*tally.Views, error) {
	rows, err := r.conn.Query(ctx, r.query, r.website, days.First.Start(r.zone), (days.Last + 1).Start(r.zone))
	if err != nil {
		return nil, err
	}
	var (
		views          = tally.NewViews()
		view           tally.View
		host, location string
		n              int
	)
	_, err = pgx.ForEachRow(rows, []any{&view.Visitor, &view.At, &host, &location}, func() (err error) {
		if n++; n > maxRows {
			return tooLong{fmt.Errorf("%s has over %d page views: count them with a postgres query instead", days, maxRows)}
		}
		view.Anchored = tally.HasAnchor(location)
		view.Page, err = t.Page(host, location)
		views.Add(view)
		return err
	})
	return views, err
}
