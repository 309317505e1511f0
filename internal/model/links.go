package model

import (
	"net/url"
	"strings"
)

// Links say where a site's pages and its report are published. Either may be empty. Nothing is fetched from them.
type Links struct {
	Site   string
	Report string
}

// Edit returns the address of an edit in the report, or "" if there is none.
func (l Links) Edit(id string) string {
	if l.Report == "" || id == "" {
		return ""
	}
	return l.Report + "#edit-" + id
}

// Page returns the address of a PagePath, or "" if the site's is unknown.
func (l Links) Page(page string) string {
	u, err := url.Parse(l.Site)
	if err != nil || u.Host == "" {
		return ""
	}
	page, u.Fragment, _ = strings.Cut(page, "#")
	// A page's path is the one that the traffic has, which most often includes the site's own.
	if base := strings.TrimSuffix(u.Path, "/"); !strings.HasPrefix(page+"/", base+"/") {
		page = base + page
	}
	u.Path = page
	return u.String()
}
