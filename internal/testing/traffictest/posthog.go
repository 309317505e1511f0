package traffictest

import (
	"cmp"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"afterword/internal/model"
)

// hogQL matches the one shape of query that the fake can run. Its groups are named for their use.
var hogQL = regexp.MustCompile(`^SELECT toDate\(toTimeZone\(\$start_timestamp, '(?P<zone>[^']+)'\)\) AS day, ` +
	`concat\(\$entry_pathname, extract\(\$entry_current_url, '(?P<route>[^']+)'\)\) AS page, ` +
	`count\(\) AS visits, countIf\(\$is_bounce\) AS bounces, \$entry_hostname AS host FROM sessions ` +
	`WHERE \$start_timestamp >= toDateTime\((?P<from>'[^']+', '[^']+')\) AND \$start_timestamp < toDateTime\((?P<to>'[^']+', '[^']+')\) ` +
	`AND \$is_bounce IS NOT NULL(?: AND lower\(\$entry_hostname\) IN \((?P<hosts>'(?:[^'\\]|\\.)*'(?:, '(?:[^'\\]|\\.)*')*)\))? ` +
	`GROUP BY day, page, host(?: LIMIT (?P<limit>\d+))?$`)

func (s *Site) posthog(w http.ResponseWriter, r *http.Request) {
	refuse := func(status int, kind, detail string) {
		reply(w, status, object{"type": kind, "code": "error", "detail": detail, "attr": nil})
	}
	var q struct {
		Query         struct{ Kind, Query string }
		Name, Refresh string
	}
	understood := decodeStrictly(r, &q) && q.Query.Kind == "HogQLQuery" && q.Refresh == "force_blocking"
	match := hogQL.FindStringSubmatch(strings.Join(strings.Fields(q.Query.Query), " "))
	if r.Header.Get("Authorization") != "Bearer "+Token {
		refuse(http.StatusUnauthorized, "authentication_error", "Personal API key found in request Authorization header is invalid.")
		return
	}
	if !understood || match == nil {
		refuse(http.StatusBadRequest, "validation_error", "Invalid query")
		return
	}
	part := func(name string) string { return match[hogQL.SubexpIndex(name)] }
	zone, errZone := time.LoadLocation(part("zone"))
	route, errRoute := regexp.Compile(part("route"))
	from, errFrom := toDateTime(part("from"))
	to, errTo := toDateTime(part("to"))
	limit, _ := strconv.Atoi(cmp.Or(part("limit"), "100"))
	if err := cmp.Or(errZone, errRoute, errFrom, errTo); err != nil {
		refuse(http.StatusBadRequest, "validation_error", err.Error())
		return
	}
	if s.MaxQuery > 0 && to.Sub(from) > s.MaxQuery {
		refuse(http.StatusGatewayTimeout, "server_error", "Query has hit the max execution time before completing.")
		return
	}
	sessions := &Site{Zone: zone, Visits: slices.DeleteFunc(slices.Clone(s.Visits), func(v Visit) bool {
		return v.Start.Before(from) || !v.Start.Before(to) || part("hosts") != "" && !strings.Contains(part("hosts"), "'"+strings.ToLower(v.Host)+"'")
	})}
	first, last := model.DayOf(from, zone), model.DayOf(to.Add(-time.Second), zone)
	s.note(first, last)
	rows := regroup(sessions.Rows(first, last), func(row *Row) {
		path, _, _ := strings.Cut(strings.Replace(row.Page, "#", "?", 1), "?")
		row.Page = path + route.FindString(row.Page)
	})
	results := [][]any{}
	for _, row := range rows[:min(len(rows), limit, 50_000)] { // it does not say that it cut a query with a LIMIT of its own
		results = append(results, []any{row.Day, row.Page, row.Visits, row.Bounces, row.Host})
	}
	reply(w, http.StatusOK, object{
		"columns": []string{"day", "page", "visits", "bounces", "host"}, "results": results, "error": nil, "hasMore": nil, "is_cached": false,
	})
}

// toDateTime reads that function's arguments: a time and its zone.
func toDateTime(arguments string) (time.Time, error) {
	clock, name, _ := strings.Cut(strings.Trim(arguments, "'"), "', '")
	zone, err := time.LoadLocation(name)
	if err != nil {
		return time.Time{}, err
	}
	return time.ParseInLocation(time.DateTime, clock, zone)
}
