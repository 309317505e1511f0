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
	posthogRows = 50_000 // the most that it gives; it refuses OFFSET, so a fuller range is halved
	posthogDays = 31     // in one query, which may run for ten seconds
)

// posthogSessions takes the zone, the first instant wanted, the first not wanted, a further
// condition and the limit. The path lacks any hash route, which is put back from the URL.
// $is_bounce is NULL for a session that viewed no page. The bounds are plain comparisons, since
// PostHog looks for those to narrow its scan.
const posthogSessions = `SELECT toDate(toTimeZone($start_timestamp, %[1]s)) AS day,
	concat($entry_pathname, extract($entry_current_url, '#!?/[^?#]*')) AS page,
	count() AS visits, countIf($is_bounce) AS bounces, $entry_hostname AS host
FROM sessions
WHERE $start_timestamp >= toDateTime(%[2]s, %[1]s) AND $start_timestamp < toDateTime(%[3]s, %[1]s)
	AND $is_bounce IS NOT NULL%[4]s
GROUP BY day, page, host
LIMIT %[5]d`

// posthogTooHeavy are its statuses for a query that ran too long, would do so, or ran out of memory.
var posthogTooHeavy = []int{http.StatusGatewayTimeout, 512, 513}

// PostHog is read from its table of sessions, through its query API.
type PostHog struct {
	Project int          `mapstructure:"project"` // its id
	Token   model.Secret `mapstructure:"token"`   // a personal API key
	URL     string       `mapstructure:"url"`     // of the EU cloud, or a self-hosted server
}

func (p *PostHog) base() string {
	return strings.TrimRight(cmp.Or(p.URL, "https://us.posthog.com"), "/")
}

// Validate implements Service.
func (p *PostHog) Validate() error {
	switch {
	case p.Project <= 0:
		return errors.New("project is missing: give the number after /project/ in PostHog's address bar")
	case p.Token == "":
		return errors.New("token is missing: give a personal API key with Query Read")
	case strings.HasPrefix(string(p.Token), "phc_"):
		return errors.New("token is the project's key, which can only send events: give a personal API key with Query Read")
	}
	return checkURL(p.base())
}

// Series implements Service.
func (p *PostHog) Series() string { return fmt.Sprintf("%d at %s", p.Project, server(p.base())) }

// Open implements Service.
func (p *PostHog) Open(_ context.Context, s Site) (Reader, error) {
	a := newAPI(fmt.Sprintf("%s/api/projects/%d/query/", p.base(), p.Project))
	a.secret, a.bearer, a.final = strings.TrimSpace(string(p.Token)), true, posthogTooHeavy
	a.advice = map[int]string{
		http.StatusUnauthorized: "check the token and, for a project in the EU, set url to https://eu.posthog.com",
		http.StatusForbidden:    "the key needs Query Read, and access to the project",
		http.StatusNotFound:     "check project and url",
	}
	return &posthogReader{api: a, zone: s.Zone, hosts: s.Hosts}, nil
}

type posthogReader struct {
	*api
	zone  *time.Location
	hosts []string // the site's, if named
}

type posthogQuery struct {
	Query struct {
		Kind  string `json:"kind"`
		Query string `json:"query"`
	} `json:"query"`
	Name    string `json:"name"` // in the project's log of queries
	Refresh string `json:"refresh"`
}

type posthogReply struct {
	Columns []string
	Results []posthogRow
	HasMore bool
}

// A posthogRow comes as an array, in the order of the query's columns. Its page and host may be null.
type posthogRow row

func (r *posthogRow) UnmarshalJSON(data []byte) error {
	return json.Unmarshal(data, &[]any{&r.date, &r.page, &r.visits, &r.bounces, &r.host})
}

// Zone is unknown, and does not matter: the query names the site's.
func (r *posthogReader) Zone() *time.Location { return nil }

func (r *posthogReader) Read(ctx context.Context, days Span, t *tally.Tally) error {
	return halving(days, posthogDays, func(piece Span) error {
		var reply posthogReply
		switch err := r.postJSON(ctx, r.query(piece), &reply); {
		case hasStatus(err, posthogTooHeavy...):
			return tooLong{fmt.Errorf("the query for %s: %w", piece, err)}
		case err != nil:
			return err
		case len(reply.Columns) != 5 || reply.Results == nil:
			return errNotTheAPI
		case reply.HasMore || len(reply.Results) >= posthogRows:
			return tooLong{fmt.Errorf("%s has over the %d rows that PostHog gives: set traffic.host, to leave out the project's other sites", piece, posthogRows)}
		}
		for _, result := range reply.Results {
			if err := row(result).add(piece, t); err != nil {
				return err
			}
		}
		return nil
	})
}

func (r *posthogReader) query(days Span) posthogQuery {
	midnight := func(day model.Day) string { return hogQLString(day.Start(r.zone).Format(time.DateTime)) }
	// A cached reply could be from before the days had settled.
	q := posthogQuery{Name: "afterword: visits by entry page", Refresh: "force_blocking"}
	q.Query.Kind = "HogQLQuery"
	q.Query.Query = fmt.Sprintf(posthogSessions, hogQLString(r.zone.String()), midnight(days.First), midnight(days.Last+1), r.onHosts(), posthogRows)
	return q
}

// onHosts keeps a reply small, since one project often holds a product's own app as well as its docs.
func (r *posthogReader) onHosts() string {
	if len(r.hosts) == 0 {
		return ""
	}
	var names []string
	for _, host := range r.hosts {
		names = append(names, hogQLString(host), hogQLString("www."+host))
	}
	return " AND lower($entry_hostname) IN (" + strings.Join(names, ", ") + ")"
}

var hogQLEscapes = strings.NewReplacer(`\`, `\\`, `'`, `\'`)

func hogQLString(s string) string { return "'" + hogQLEscapes.Replace(s) + "'" }
