package traffictest

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"math"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/oauth2/jws" //nolint:staticcheck // it checks what package jwt signs with it

	"afterword/internal/model"
)

type object = map[string]any

// Serve starts a loopback server, and returns its URL.
func Serve(t testing.TB, h http.Handler) string {
	server := httptest.NewServer(h)
	t.Cleanup(server.Close)
	return server.URL
}

// APIs answers as Plausible (site docs.example.com), GA4 (property 42) and Matomo (site 3).
func (s *Site) APIs() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("POST /api/v2/query", s.plausible)
	mux.HandleFunc("POST /token", googleToken)
	mux.HandleFunc("POST /v1beta/properties/42:runReport", s.ga4)
	mux.HandleFunc("POST /index.php", s.matomo)
	return mux
}

func reply(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body)
}

func decodeStrictly(r *http.Request, into any) bool {
	d := json.NewDecoder(r.Body)
	d.DisallowUnknownFields()
	return d.Decode(into) == nil
}

func (s *Site) plausible(w http.ResponseWriter, r *http.Request) {
	var q struct {
		SiteID              string       `json:"site_id"`
		DateRange           [2]model.Day `json:"date_range"`
		OrderBy             [][2]string  `json:"order_by"`
		Metrics, Dimensions []string
		Include             map[string]bool
		Pagination          struct{ Limit, Offset int }
	}
	if !decodeStrictly(r, &q) || q.Pagination.Limit > 10_000 || len(q.OrderBy) != len(q.Dimensions) || q.Include["imports"] ||
		!slices.Equal(q.Metrics, []string{"visits", "bounce_rate"}) ||
		!slices.Equal(q.Dimensions, []string{"time:day", "visit:entry_page", "visit:entry_page_hostname"}) {
		reply(w, http.StatusBadRequest, object{"error": "Invalid query"})
		return
	}
	if r.Header.Get("Authorization") != "Bearer "+Token || q.SiteID != "docs.example.com" {
		reply(w, http.StatusUnauthorized, object{"error": "Invalid API key or site ID."})
		return
	}
	first, last := q.DateRange[0], q.DateRange[1]
	s.note(first, last)
	// Visits over midnight leave rows with no visits, and rows dated past the range.
	rows := append(s.Rows(first, last), Row{Day: last, Page: "/none"}, Row{Day: last + 1, Page: "/late", Visits: 1})
	results, meta := []object{}, object{}
	for _, row := range onePage(rows, q.Pagination.Offset, q.Pagination.Limit) {
		percent := math.Round(100 * float64(row.Bounces) / float64(max(row.Visits, 1)))
		results = append(results, object{"dimensions": []any{row.Day, row.Page, row.Host}, "metrics": []any{row.Visits, percent}})
	}
	if q.Include["total_rows"] {
		meta["total_rows"] = len(rows)
	}
	resolved := []time.Time{first.Start(s.Zone), (last + 1).Start(s.Zone).Add(-time.Second)}
	reply(w, http.StatusOK, object{"results": results, "meta": meta, "query": object{"date_range": resolved}})
}

var accountKey = sync.OnceValue(func() *rsa.PrivateKey {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		panic(err)
	}
	return key
})

// GoogleKey returns the JSON key of a service account that signs in at the server.
func GoogleKey(server string) string {
	private := pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(accountKey())})
	key, _ := json.Marshal(object{"client_email": "reader@example.com", "private_key": string(private), "token_uri": server + "/token"})
	return string(key)
}

func googleToken(w http.ResponseWriter, r *http.Request) {
	assertion := r.PostFormValue("assertion")
	claims, err := jws.Decode(assertion)
	if err != nil || jws.Verify(assertion, &accountKey().PublicKey) != nil || claims.Scope != "https://www.googleapis.com/auth/analytics.readonly" {
		reply(w, http.StatusBadRequest, object{"error": "invalid_grant", "error_description": "Invalid JWT Signature."})
		return
	}
	reply(w, http.StatusOK, object{"access_token": Token, "token_type": "Bearer", "expires_in": 3599})
}

func (s *Site) ga4(w http.ResponseWriter, r *http.Request) {
	type name struct{ Name string }
	var q struct {
		DateRanges          [1]struct{ StartDate, EndDate model.Day }
		Dimensions, Metrics []name
		OrderBys            []struct {
			Dimension struct{ DimensionName string }
		}
		Limit  int `json:",string"`
		Offset int `json:",string"`
	}
	if !decodeStrictly(r, &q) || len(q.OrderBys) != len(q.Dimensions) ||
		!slices.Equal(q.Metrics, []name{{"sessions"}, {"engagedSessions"}}) ||
		!slices.Equal(q.Dimensions, []name{{"date"}, {"landingPage"}, {"hostName"}}) {
		reply(w, http.StatusBadRequest, object{"error": object{"code": 400, "status": "INVALID_ARGUMENT"}})
		return
	}
	if r.Header.Get("Authorization") != "Bearer "+Token {
		reply(w, http.StatusUnauthorized, object{"error": object{"code": 401, "status": "UNAUTHENTICATED"}})
		return
	}
	first, last := q.DateRanges[0].StartDate, q.DateRanges[0].EndDate
	s.note(first, last)
	all, body := s.Rows(first, last), object{"metadata": object{"timeZone": s.Zone.String()}}
	if len(all) > 0 { // empty fields are left out
		all = append(all, Row{Day: last, Host: all[0].Host, Page: "(not set)", Visits: 3, Bounces: 3})
		var rows []object
		for _, row := range onePage(all, q.Offset, q.Limit) {
			rows = append(rows, object{
				"dimensionValues": []object{{"value": strings.ReplaceAll(row.Day.String(), "-", "")}, {"value": row.Page}, {"value": row.Host}},
				"metricValues":    []object{{"value": strconv.Itoa(row.Visits)}, {"value": strconv.Itoa(row.Visits - row.Bounces)}},
			})
		}
		body["rows"], body["rowCount"] = rows, len(all)
	}
	reply(w, http.StatusOK, body)
}

func (s *Site) matomo(w http.ResponseWriter, r *http.Request) {
	form := r.PostFormValue
	from, to, isRange := strings.Cut(form("date"), ",")
	first, err := model.ParseDay(from)
	last, _ := model.ParseDay(to)
	switch {
	case form("token_auth") != Token || form("idSite") != "3":
		reply(w, http.StatusUnauthorized, object{"result": "error", "message": "You can't access this resource."})
	case form("method") == "SitesManager.getSiteFromId":
		reply(w, http.StatusOK, object{"idsite": 3, "timezone": s.Zone.String()})
	case err != nil || form("method") != "Actions.getEntryPageUrls" || form("period") != "day" || form("flat") != "1" || form("filter_limit") != "-1":
		reply(w, http.StatusOK, object{"result": "error", "message": "Invalid request"})
	case !isRange:
		s.note(first, first)
		reply(w, http.StatusOK, s.matomoDays(first, first)[first])
	default:
		s.note(first, last)
		reply(w, http.StatusOK, s.matomoDays(first, last))
	}
}

func (s *Site) matomoDays(first, last model.Day) map[model.Day][]object {
	days := map[model.Day][]object{}
	for day := first; day <= last; day++ {
		days[day] = []object{}
	}
	for _, row := range s.Rows(first, last) {
		o := object{"label": row.Page, "url": "https://" + row.Host + row.Page, "entry_nb_visits": row.Visits, "nb_visits": 2 * row.Visits}
		if row.Bounces > 0 {
			o["entry_bounce_count"] = strconv.Itoa(row.Bounces)
		}
		days[row.Day] = append(days[row.Day], o)
	}
	return days
}
