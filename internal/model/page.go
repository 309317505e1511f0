package model

import (
	"net/url"
	"path"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// PagePath returns the one spelling of the page at a URL or path. Scheme, host,
// query, anchor, percent-encoding, a trailing slash, ".html" and "index.html"
// make no difference. A fragment that starts with "/" or "!/" is a hash router's
// page and not an anchor, so it stays, as in "/docs/#/guide".
// The result is valid UTF-8 and starts with a slash.
func PagePath(address string) string {
	address, fragment, _ := strings.Cut(strings.TrimSpace(address), "#")
	address, _, _ = strings.Cut(address, "?")
	if scheme, rest, ok := strings.Cut(address, "://"); ok && !strings.Contains(scheme, "/") {
		_, address, _ = strings.Cut(rest, "/")
	}
	return path.Join(cleanPath(address), hashRoute(fragment))
}

// hashRoute returns a fragment as "#/guide", or "" if it is an anchor or the router's home page.
func hashRoute(fragment string) string {
	route := strings.TrimPrefix(fragment, "!")
	if !strings.HasPrefix(route, "/") {
		return ""
	}
	if i := strings.IndexAny(route, "?#"); i >= 0 { // a route has its own query and anchor
		route = route[:i]
	}
	if route = cleanPath(route); route == "/" {
		return ""
	}
	return "#" + route
}

func cleanPath(p string) string {
	if decoded, err := url.PathUnescape(p); err == nil { // otherwise the % is a literal one
		p = decoded
	}
	p = path.Clean("/" + norm.NFC.String(Storable(p)))
	return path.Clean("/" + strings.TrimSuffix(strings.TrimSuffix(p, ".html"), "/index"))
}

// A Page is what readers know as one page, followed through moves of its file and its URL.
type Page struct {
	Events []PageEvent // in the order of the branch, from the one that created it
}

// A PageEvent is what one Change did to one page.
type PageEvent struct {
	Commit   string
	Change   *Change // to the page's own file or, if Indirect, to one that it includes or to the site's configuration
	Indirect bool
	Material bool   // to this page: a snippet's change may be small beside the page's text
	URL      string // the PagePath afterwards, without the site's prefix; empty if unpublished
	Original string // the URL that the page and its translations have in common
}
