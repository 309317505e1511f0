package service

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"afterword/internal/model"
	"afterword/internal/traffic/tally"
)

// matomoDays keeps a reply small, as it has no pages and its rows are long.
const matomoDays = 14

// Matomo is read through its Reporting API.
type Matomo struct {
	URL     string       `mapstructure:"url"`
	Site    int          `mapstructure:"site"`  // its number
	Token   model.Secret `mapstructure:"token"` // not needed where anyone may view the site
	Segment string       `mapstructure:"segment"`
}

func (m *Matomo) base() string {
	return strings.TrimRight(strings.TrimSuffix(m.URL, "/index.php"), "/")
}

// Validate implements Service.
func (m *Matomo) Validate() error {
	if m.Site <= 0 {
		return errors.New("site is missing: give the idSite number from Matomo's address bar")
	}
	return checkURL(m.base())
}

// Series implements Service.
func (m *Matomo) Series() string {
	return strings.TrimSpace(fmt.Sprintf("%d at %s %s", m.Site, server(m.base()), m.Segment))
}

// Withholds implements Withholder. Matomo answers for a day that it has not archived as for one without visits.
func (m *Matomo) Withholds() string {
	if m.Segment == "" {
		return ""
	}
	return "where only cron archives, Matomo gives no visits for a segment until it is saved as pre-processed and core:archive has run"
}

// Open implements Service.
func (m *Matomo) Open(ctx context.Context, _ Site) (Reader, error) {
	r := &matomoReader{api: newAPI(m.base() + "/index.php"), settings: m}
	r.secret = strings.TrimSpace(string(m.Token))
	r.advice = map[int]string{http.StatusUnauthorized: "the token needs view access to the site"}
	return opened(ctx, r, r.askZone(ctx))
}

type matomoReader struct {
	*api
	settings *Matomo
	zone     *time.Location
}

type matomoRow struct {
	Label   json.RawMessage // a number, if the page's name is one
	URL     string
	Summary any         `json:"is_summary"` // true or 1
	Visits  json.Number `json:"entry_nb_visits"`
	Bounces json.Number `json:"entry_bounce_count"`
}

// call puts the token in the body, which no access log records.
func (r *matomoReader) call(ctx context.Context, method string, form url.Values, reply any) error {
	form.Set("module", "API")
	form.Set("method", method)
	form.Set("idSite", strconv.Itoa(r.settings.Site))
	form.Set("format", "JSON")
	form.Set("language", "en")
	form.Set("token_auth", cmp.Or(r.secret, "anonymous"))
	return r.post(ctx, "application/x-www-form-urlencoded", []byte(form.Encode()), reply)
}

func (r *matomoReader) askZone(ctx context.Context) error {
	var site struct{ Timezone string }
	if err := r.call(ctx, "SitesManager.getSiteFromId", url.Values{}, &site); err != nil {
		return err
	}
	name := site.Timezone
	if hours, err := strconv.Atoi(strings.TrimPrefix(name, "UTC")); err == nil {
		name = fmt.Sprintf("Etc/GMT%+d", -hours) // whose signs are the other way round
	}
	if zone, err := time.LoadLocation(name); err == nil && name != "" {
		r.zone = zone
	} else {
		r.warnings = []string{fmt.Sprintf("Matomo's time zone, %.40q, has no standard name: set the site's timezone to match it", site.Timezone)}
	}
	return nil
}

func (r *matomoReader) Zone() *time.Location { return r.zone }

func (r *matomoReader) Read(ctx context.Context, days Span, t *tally.Tally) error {
	t.MergeHosts() // a row's URL is that of the host with the most hits, which may be an author's localhost
	for piece := range days.pieces(matomoDays) {
		byDate, err := r.report(ctx, piece)
		if err != nil {
			return err
		}
		for day := piece.First; day <= piece.Last; day++ {
			if err := addMatomoDay(byDate, day, t); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *matomoReader) report(ctx context.Context, days Span) (byDate map[string][]matomoRow, err error) {
	const method = "Actions.getEntryPageUrls"
	form := url.Values{"period": {"day"}, "date": {days.First.String()}, "flat": {"1"}, "filter_limit": {"-1"}}
	if r.settings.Segment != "" {
		form.Set("segment", r.settings.Segment)
	}
	if days.First == days.Last { // which gets a bare list
		var rows []matomoRow
		err = r.call(ctx, method, form, &rows)
		return map[string][]matomoRow{days.First.String(): rows}, err
	}
	form.Set("date", days.First.String()+","+days.Last.String())
	err = r.call(ctx, method, form, &byDate)
	return byDate, err
}

func addMatomoDay(byDate map[string][]matomoRow, day model.Day, t *tally.Tally) error {
	date := day.String()
	rows, ok := byDate[date]
	if !ok {
		return fmt.Errorf("the reply lacks %s", date)
	}
	for _, m := range rows {
		visits, errVisits := cmp.Or(m.Visits, "0").Int64()
		bounces, errBounces := cmp.Or(m.Bounces, "0").Int64()
		if errVisits != nil || errBounces != nil {
			return errNotTheAPI
		}
		if err := (row{date: date, page: m.page(), visits: visits, bounces: bounces}).add(Span{day, day}, t); err != nil {
			return err
		}
	}
	return nil
}

func (m matomoRow) page() string {
	if m.Summary != nil && m.Summary != false {
		return tally.Other
	}
	var label string
	if m.URL == "" && json.Unmarshal(m.Label, &label) == nil && strings.HasPrefix(label, "/") {
		return label
	}
	return m.URL // empty for "Page URL not defined"
}
