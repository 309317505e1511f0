package traffictest

import (
	"net/http"
	"sync/atomic"

	"afterword/internal/model"
)

// A SearchConsole answers for the property sc-domain:example.com. Its rows' Visits are impressions, and their Bounces clicks.
type SearchConsole struct {
	Rows      []Row     // by day
	Published model.Day // the last day that is final
	Quota     int32     // requests; 0 for no limit
	Requests  atomic.Int32
}

// API returns the server's handler, which also signs a service account in.
func (s *SearchConsole) API() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("POST /token", googleToken("webmasters.readonly"))
	mux.HandleFunc("POST /webmasters/v3/sites/{property}/searchAnalytics/query", s.query)
	return mux
}

func (s *SearchConsole) query(w http.ResponseWriter, r *http.Request) {
	var q struct {
		StartDate, EndDate model.Day
		Dimensions         [1]string
		DataState          string
		RowLimit, StartRow int
	}
	refuse := func(status int, message string) {
		reply(w, status, object{"error": object{"code": status, "message": message}})
	}
	switch n := s.Requests.Add(1); {
	case r.Header.Get("Authorization") != "Bearer "+Token || r.PathValue("property") != "sc-domain:example.com":
		refuse(http.StatusForbidden, "User does not have sufficient permission for site")
		return
	case !decodeStrictly(r, &q) || q.RowLimit < 1 || q.RowLimit > 25_000:
		refuse(http.StatusBadRequest, "Request contains an invalid argument.")
		return
	case s.Quota > 0 && n > s.Quota:
		refuse(http.StatusTooManyRequests, "Search Analytics load quota exceeded.")
		return
	}
	var all []object
	for i, row := range s.Rows {
		if row.Day < q.StartDate || row.Day > q.EndDate || q.DataState == "final" && row.Day > s.Published {
			continue
		}
		if q.Dimensions[0] == "page" {
			all = append(all, object{"keys": []string{"https://" + row.Host + row.Page}, "clicks": row.Bounces, "impressions": row.Visits})
		} else if i == 0 || s.Rows[i-1].Day != row.Day {
			all = append(all, object{"keys": []model.Day{row.Day}})
		}
	}
	body := object{"responseAggregationType": "byPage"}
	end := min(len(all), 50_000, q.StartRow+q.RowLimit)
	if rows := all[min(q.StartRow, end):end]; len(rows) > 0 { // no rows, no field
		body["rows"] = rows
	}
	reply(w, http.StatusOK, body)
}
