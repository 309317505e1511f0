// Package redirect keeps the HTTP requests made for a tenant's site on the hosts that its settings name.
package redirect

import (
	"context"
	"errors"
	"net/http"
)

// maxHops is the limit of Go's own client.
const maxHops = 10

type sameHostKey struct{}

// SameHost returns a context whose requests may be redirected only within their own scheme, host and port.
func SameHost(ctx context.Context) context.Context {
	return context.WithValue(ctx, sameHostKey{}, true)
}

// Check is an http.Client's CheckRedirect. It also withholds the URL that a request came from, which may hold a token.
func Check(next *http.Request, earlier []*http.Request) error {
	next.Header.Del("Referer")
	first := earlier[0].URL
	switch {
	case len(earlier) >= maxHops:
		return errors.New("too many redirects")
	case next.Context().Value(sameHostKey{}) != nil && (next.URL.Scheme != first.Scheme || next.URL.Host != first.Host):
		return errors.New("redirected to another host, which a row of sites_query may not follow; give the row the final URL")
	}
	return nil
}
