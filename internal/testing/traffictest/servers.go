package traffictest

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"testing"
)

type object = map[string]any

// Serve starts a loopback server, and returns its URL.
func Serve(t testing.TB, h http.Handler) string {
	server := httptest.NewServer(h)
	t.Cleanup(server.Close)
	return server.URL
}

// APIs answers as Plausible (site docs.example.com), GA4 (property 42), Matomo (site 3) and PostHog (project 7).
func (s *Site) APIs() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("POST /api/v2/query", s.plausible)
	mux.HandleFunc("POST /token", googleToken("analytics.readonly"))
	mux.HandleFunc("POST /v1beta/properties/42:runReport", s.ga4)
	mux.HandleFunc("POST /index.php", s.matomo)
	mux.HandleFunc("POST /api/projects/7/query/", s.posthog)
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
