package tally

import (
	"net"
	"strings"
	"unicode"

	"afterword/internal/model"
)

// pageOnly drops a location's query and anchor, and keeps any hash route, such as "#/guide".
func pageOnly(location string) string {
	location, fragment, _ := strings.Cut(location, "#")
	location, _, _ = strings.Cut(location, "?")
	if !isRoute(fragment) {
		return location
	}
	if end := strings.IndexAny(fragment, "?#"); end >= 0 {
		fragment = fragment[:end]
	}
	return location + "#" + fragment
}

// HasAnchor reports whether a location names a place within its page: "/guide#install", or under
// a hash router "/#/guide#install" and Docsify's "/#/guide?id=install".
func HasAnchor(location string) bool {
	_, fragment, found := strings.Cut(location, "#")
	if isRoute(fragment) {
		return strings.Contains(fragment, "#") || strings.Contains(fragment, "?id=")
	}
	return found
}

func isRoute(fragment string) bool { return strings.HasPrefix(strings.TrimPrefix(fragment, "!"), "/") }

// splitHost takes the host off a URL, with or without its scheme.
func splitHost(location string) (host, path string) {
	scheme, rest, hasScheme := strings.Cut(location, "://")
	if hasScheme = hasScheme && !strings.Contains(scheme, "/"); !hasScheme {
		rest = location
	}
	end := strings.IndexAny(rest, "/#")
	switch {
	case hasScheme && end < 0:
		return rest, "/"
	case hasScheme, end >= 0 && rest[end] == '/' && isDomain(hostName(rest[:end])):
		return rest[:end], rest[end:]
	}
	return "", location
}

// isDomain tells docs.example.com from a folder such as v1.2 or 3.x.
func isDomain(s string) bool {
	dot := strings.LastIndexByte(s, '.')
	ending := s[dot+1:]
	return s == "localhost" || dot > 0 && len(ending) > 1 && strings.TrimFunc(ending, unicode.IsLetter) == ""
}

// hostName returns the one spelling of a host: no credentials, port, "www." or capitals.
func hostName(host string) string {
	host = strings.ToLower(strings.TrimSpace(host[strings.LastIndexByte(host, '@')+1:]))
	if name, _, err := net.SplitHostPort(host); err == nil {
		host = name
	}
	if strings.HasPrefix(host, "(") { // "(not set)"
		return ""
	}
	return model.OneLine(model.Storable(strings.TrimPrefix(strings.Trim(host, ".[]"), "www.")))
}
