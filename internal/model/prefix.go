package model

import (
	"path"
	"strings"
)

// A FormerPrefix is what a site's host put before each page's URL, up to some day. Its JSON form is stored.
type FormerPrefix struct {
	Prefix string `json:"prefix"`
	Until  Day    `json:"until"` // the first day of the next prefix
	// Replaced is set where the next prefix is another copy of the site, with readers of
	// its own. Otherwise the site moved, and visits to this prefix still mean its pages.
	Replaced bool `json:"replaced,omitempty"`
}

// WithPrefix returns the PagePath of a page's URL under a prefix such as "", "/en/latest" or "/docs/#".
func WithPrefix(prefix, url string) string {
	if url == "/" { // a hash router's home page has no route
		prefix = strings.TrimSuffix(prefix, "/#")
	}
	return path.Join("/", prefix, url)
}
