package redirect_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"afterword/internal/redirect"
)

// serve answers /end with the Referer that it got, and redirects any other path to the parameter "to", or else to itself.
func serve(t *testing.T) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/end" {
			fmt.Fprintf(w, "arrived from %q", r.Referer())
			return
		}
		http.Redirect(w, r, r.FormValue("to"), http.StatusFound)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func TestWhichRedirectsAreFollowed(t *testing.T) {
	own, other, confined := serve(t), serve(t), redirect.SameHost(t.Context())
	check := &http.Client{CheckRedirect: redirect.Check}
	for _, c := range []struct {
		client   *http.Client
		ctx      context.Context
		to, want string
	}{
		{check, t.Context(), other + "/end", `arrived from ""`},
		{check, confined, own + "/end", `arrived from ""`},
		{check, confined, other + "/end", "redirected to another host"},
		{check, t.Context(), "/loop", "too many redirects"},
		{&http.Client{CheckRedirect: redirect.Never}, t.Context(), own + "/end", "Found"},
	} {
		if got, err := get(c.ctx, c.client, own+"/start?to="+c.to); !strings.Contains(fmt.Sprint(got, err), c.want) {
			t.Errorf("to %s: got %q, %v; want %s", c.to, got, err, c.want)
		}
	}
}

func get(ctx context.Context, client *http.Client, url string) (string, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return "", err
	}
	response, err := client.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	return string(body), err
}
