package service

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"afterword/internal/model"
	"afterword/internal/traffic/tally"
)

const (
	plausiblePageRows = 10_000 // the most that it allows
	plausibleDays     = 183    // in one request; many, since the quota counts requests
	plausibleHost     = "visit:entry_page_hostname"
)

// Plausible is read through its Stats API, version 2.
type Plausible struct {
	Site  string       `mapstructure:"site"` // the domain that Plausible knows it by
	Token model.Secret `mapstructure:"token"`
	URL   string       `mapstructure:"url"` // of a self-hosted server
}

func (p *Plausible) base() string {
	return strings.TrimRight(cmp.Or(p.URL, "https://plausible.io"), "/")
}

// Validate implements Service.
func (p *Plausible) Validate() error {
	switch {
	case p.Site == "":
		return errors.New("site is missing: give the site's domain as Plausible shows it")
	case p.Token == "":
		return errors.New("token is missing: give a Stats API key")
	}
	return checkURL(p.base())
}

// Series implements Service.
func (p *Plausible) Series() string { return p.Site + " at " + server(p.base()) }

// Open implements Service.
func (p *Plausible) Open(ctx context.Context, s Site) (Reader, error) {
	a := newAPI(p.base() + "/api/v2/query")
	a.secret, a.bearer = strings.TrimSpace(string(p.Token)), true
	a.advice = map[int]string{
		http.StatusUnauthorized:    "check both token and site",
		http.StatusPaymentRequired: "the plan lacks the Stats API, or the site is locked; the full export works as a traffic file on any plan",
		http.StatusTooManyRequests: "the hour's requests are used up; backfill a long history in steps, with --since",
	}
	r := &plausibleReader{api: a, site: p.Site, zone: s.Zone, hosts: s.Hosts, byHost: true}
	if p.URL == "" {
		return r, nil
	}
	return opened(ctx, r, r.askByHost(ctx, model.DayOf(s.Now, s.Zone)-1))
}

type plausibleReader struct {
	*api
	site   string
	zone   *time.Location
	hosts  []string // the site's, if named
	byHost bool     // the server can group by host
}

type plausibleQuery struct {
	SiteID     string                `json:"site_id"`
	DateRange  [2]model.Day          `json:"date_range"`
	Metrics    []string              `json:"metrics"`
	Dimensions []string              `json:"dimensions"`
	Filters    []plausibleHostFilter `json:"filters,omitempty"`
	OrderBy    [][2]string           `json:"order_by"`
	Include    struct {
		TotalRows bool `json:"total_rows"`
	} `json:"include"`
	Pagination struct {
		Limit  int `json:"limit"`
		Offset int `json:"offset"`
	} `json:"pagination"`
}

// A plausibleHostFilter keeps the visits that entered on some hosts.
type plausibleHostFilter []string

func (hosts plausibleHostFilter) MarshalJSON() ([]byte, error) {
	return json.Marshal([]any{"is", plausibleHost, []string(hosts)})
}

type plausibleReply struct {
	Results []struct {
		Dimensions []string
		Metrics    []float64
	}
	Meta struct {
		TotalRows *int `json:"total_rows"`
	}
	Query struct {
		DateRange []string `json:"date_range"`
	}
}

// askByHost finds out whether the server can group by host. Those from before July 2026 can filter
// by it, and accept it as a dimension, but then crash. To tell that from an outage, it asks for one
// row with the host, without it, and with it again.
func (r *plausibleReader) askByHost(ctx context.Context, day model.Day) error {
	try := func(byHost bool, final ...int) error {
		r.byHost, r.final = byHost, final
		defer func() { r.final = nil }()
		q := r.query(Span{day, day}, 0)
		q.Pagination.Limit = 1
		return r.postJSON(ctx, q, &plausibleReply{})
	}
	cannot := []int{http.StatusInternalServerError, http.StatusBadRequest}
	if err := try(true, cannot...); !hasStatus(err, cannot...) {
		return err
	}
	if err := try(false); err != nil {
		return err
	}
	if err := try(true, cannot...); !hasStatus(err, cannot...) {
		return err
	}
	r.byHost = false
	return nil
}

// Zone is unknown: Plausible tells only an offset, which checkZone compares.
func (r *plausibleReader) Zone() *time.Location { return nil }

func (r *plausibleReader) Read(ctx context.Context, days Span, t *tally.Tally) error {
	for piece := range days.pieces(plausibleDays) {
		err := allPages(func(offset int) (int, int, error) { return r.readPage(ctx, piece, offset, t) })
		if err != nil {
			return err
		}
	}
	return nil
}

// query leaves out imported days, which have another tool's idea of a bounce.
func (r *plausibleReader) query(days Span, offset int) plausibleQuery {
	q := plausibleQuery{
		SiteID: r.site, DateRange: [2]model.Day{days.First, days.Last}, Metrics: []string{"visits", "bounce_rate"},
		Dimensions: []string{"time:day", "visit:entry_page"},
	}
	if r.byHost {
		q.Dimensions = append(q.Dimensions, plausibleHost)
	} else if len(r.hosts) > 0 { // Plausible too keeps them without "www."
		q.Filters = []plausibleHostFilter{r.hosts}
	}
	for _, dimension := range q.Dimensions { // any ties would shuffle rows between pages
		q.OrderBy = append(q.OrderBy, [2]string{dimension, "asc"})
	}
	q.Include.TotalRows = true
	q.Pagination.Limit, q.Pagination.Offset = plausiblePageRows, offset
	return q
}

func (r *plausibleReader) readPage(ctx context.Context, days Span, offset int, t *tally.Tally) (rows, total int, err error) {
	var reply plausibleReply
	q := r.query(days, offset)
	if err := r.postJSON(ctx, q, &reply); err != nil {
		return 0, 0, err
	}
	if reply.Meta.TotalRows == nil {
		return 0, 0, errNotTheAPI
	}
	for _, result := range reply.Results {
		d, m := result.Dimensions, result.Metrics
		if len(d) != len(q.Dimensions) || len(m) != 2 {
			return 0, 0, errNotTheAPI
		}
		visits, host := int64(m[0]), ""
		if r.byHost {
			host = d[2]
		} else if len(r.hosts) > 0 {
			host = r.hosts[0]
		}
		if err := (row{date: d[0], page: d[1], host: host, visits: visits, bounces: tally.Share(visits, m[1]/100)}).add(days, t); err != nil {
			return 0, 0, err
		}
	}
	r.checkZone(reply.Query.DateRange)
	return len(reply.Results), *reply.Meta.TotalRows, nil
}

// checkZone warns if the range, as Plausible resolved it, starts at another midnight than the site's.
func (r *plausibleReader) checkZone(resolved []string) {
	if len(resolved) == 0 || len(r.warnings) > 0 {
		return
	}
	const offset = "-07:00"
	if start, err := time.Parse(time.RFC3339, resolved[0]); err == nil && start.Format(offset) != start.In(r.zone).Format(offset) {
		r.warnings = []string{fmt.Sprintf("Plausible counts days at UTC%s, but the site's timezone is %s: set it to Plausible's reporting zone", start.Format(offset), r.zone)}
	}
}
