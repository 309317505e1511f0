// Package redirect holds the policies by which HTTP clients follow redirects.
package redirect

import (
	"context"
	"errors"
	"net/http"
)

// maxHops is the limit of Go's own client.
const maxHops = 10

// Never is the CheckRedirect of a client that sends POSTs. A redirect could take the token to
// another host, or turn the call into a GET without its body, whose 200 would pass for success.
func Never(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }

type sameHostKey struct{}

// SameHost returns a context whose requests may be redirected only within their own scheme, host and port.
// That keeps those made for a tenant's site on the hosts that it may name.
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
