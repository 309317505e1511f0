package api

import (
	"net/http"
	"net/url"
	"testing"
)

// FuzzParameters checks that any query string is read or refused, and that a name is read as it was given.
func FuzzParameters(f *testing.F) {
	f.Add("site=docs&since=2026-03-01&limit=10&verdict=improved&verdict=worsened")
	f.Add("ListRequest=x&Site=y&id=1&until=&cursor=%ff")
	f.Fuzz(func(t *testing.T, query string) {
		r := &http.Request{URL: &url.URL{RawQuery: query}}
		var request editsRequest
		if sites := r.URL.Query()["site"]; readParameters(r, &request) == nil && len(sites) < 2 && request.Site != r.URL.Query().Get("site") {
			t.Errorf("the site is %q", request.Site)
		}
	})
}
