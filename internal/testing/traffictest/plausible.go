package traffictest

import (
	"encoding/json"
	"math"
	"net/http"
	"slices"
	"time"

	"afterword/internal/model"
)

func (s *Site) plausible(w http.ResponseWriter, r *http.Request) {
	var q struct {
		SiteID              string       `json:"site_id"`
		DateRange           [2]model.Day `json:"date_range"`
		OrderBy             [][2]string  `json:"order_by"`
		Metrics, Dimensions []string
		Filters             [][3]json.RawMessage
		Include             map[string]bool
		Pagination          struct{ Limit, Offset int }
	}
	byHost := []string{"time:day", "visit:entry_page", "visit:entry_page_hostname"}
	if !decodeStrictly(r, &q) || q.Pagination.Limit > 10_000 || len(q.OrderBy) != len(q.Dimensions) || q.Include["imports"] ||
		!slices.Equal(q.Metrics, []string{"visits", "bounce_rate"}) ||
		!slices.Equal(q.Dimensions, byHost) && !slices.Equal(q.Dimensions, byHost[:2]) {
		reply(w, http.StatusBadRequest, object{"error": "Invalid query"})
		return
	}
	if r.Header.Get("Authorization") != "Bearer "+Token || q.SiteID != "docs.example.com" {
		reply(w, http.StatusUnauthorized, object{"error": "Invalid API key or site ID."})
		return
	}
	first, last := q.DateRange[0], q.DateRange[1]
	if s.OldPlausible && len(q.Dimensions) == len(byHost) { // the schema has the name, but the SQL builder has no clause for it
		reply(w, http.StatusInternalServerError, object{"status": 500, "message": "Server error"})
		return
	}
	if q.Pagination.Limit > 1 {
		s.note(first, last)
	}
	rows := s.Rows(first, last)
	for _, filter := range q.Filters {
		var hosts []string
		if string(filter[0]) != `"is"` || string(filter[1]) != `"`+byHost[2]+`"` || json.Unmarshal(filter[2], &hosts) != nil {
			reply(w, http.StatusBadRequest, object{"error": "Invalid filter"})
			return
		}
		rows = slices.DeleteFunc(rows, func(row Row) bool { return !slices.Contains(hosts, row.Host) })
	}
	if len(q.Dimensions) < len(byHost) {
		rows = regroup(rows, func(row *Row) { row.Host = "" })
	}
	// Visits over midnight leave rows with no visits, and rows dated past the range.
	rows = append(rows, Row{Day: last, Page: "/none"}, Row{Day: last + 1, Page: "/late", Visits: 1})
	results, meta := []object{}, object{}
	for _, row := range onePage(rows, q.Pagination.Offset, q.Pagination.Limit) {
		percent := math.Round(100 * float64(row.Bounces) / float64(max(row.Visits, 1)))
		results = append(results, object{"dimensions": []any{row.Day, row.Page, row.Host}[:len(q.Dimensions)], "metrics": []any{row.Visits, percent}})
	}
	if q.Include["total_rows"] {
		meta["total_rows"] = len(rows)
	}
	resolved := []time.Time{first.Start(s.Zone), (last + 1).Start(s.Zone).Add(-time.Second)}
	reply(w, http.StatusOK, object{"results": results, "meta": meta, "query": object{"date_range": resolved}})
}
