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
