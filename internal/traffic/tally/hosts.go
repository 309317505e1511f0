package tally

import (
	"cmp"
	"fmt"
	"maps"
	"net/netip"
	"slices"
	"strings"
)

// maxStrayShare is the most that another host may have of the visits and still be taken for
// spam, a preview or a translation proxy, rather than for a second site.
const maxStrayShare = 0.05

// Hosts says which hosts are the site's. Rows that name no host always count.
type Hosts struct {
	Key      string   // of the source's settings, for advice; "traffic" if empty
	Named    []string // by the user, from ParseHosts
	Detected string   // by an earlier read of the series, and kept so that a few odd days cannot switch it
}

func (h Hosts) setting() string { return cmp.Or(h.Key, "traffic") + ".host" }

// ParseHosts reads a comma-separated list of hosts or URLs.
func ParseHosts(list string) []string {
	var hosts []string
	for name := range strings.SplitSeq(list, ",") {
		name = strings.TrimSpace(name)
		if host, _ := splitHost(name); host != "" {
			name = host
		}
		if name != "" {
			hosts = append(hosts, hostName(name))
		}
	}
	slices.Sort(hosts)
	return slices.Compact(hosts)
}

// hostVisits holds the visits to each named host.
type hostVisits map[string]int64

// choose returns the hosts to keep, and a warning if the user should know what that leaves out.
func (v hostVisits) choose(h Hosts) (keep []string, warning string, err error) {
	ranked := v.ranked()
	switch {
	case len(ranked) == 0:
		return nil, "", nil
	case len(h.Named) > 0:
		if !slices.ContainsFunc(h.Named, func(host string) bool { return v[host] > 0 }) {
			warning = fmt.Sprintf("no visits to %s, only to %s: check %s", strings.Join(h.Named, " or "), v.describe(ranked), h.setting())
		}
		return h.Named, warning, nil
	}
	site := h.Detected
	if site == "" || isLocal(site) && !isLocal(ranked[0]) {
		if v.severalSites(ranked) {
			return nil, "", fmt.Errorf("the visits are to several hosts, %s: set %s to this site's", v.describe(ranked), h.setting())
		}
		site = ranked[0]
	}
	if others := slices.DeleteFunc(ranked, func(host string) bool { return host == site }); len(others) > 0 {
		warning = fmt.Sprintf("counted only %s, and left out %s: set %s to choose", site, v.describe(others), h.setting())
	}
	return []string{site}, warning, nil
}

// keepAll is choose for a source whose hosts are only labels. The busiest public one comes first.
func (v hostVisits) keepAll(Hosts) (keep []string, warning string, err error) {
	ranked := v.ranked()
	if v.severalSites(ranked) {
		warning = fmt.Sprintf("counted every host, %s, since Matomo adds up their pages: "+
			"if they are different sites, choose one with a segment, such as entryPageUrl=@%s", v.describe(ranked), ranked[0])
	}
	return ranked, warning, nil
}

// ranked lists public hosts before local ones, and the busiest first.
func (v hostVisits) ranked() []string {
	var public, local []string
	for _, host := range slices.SortedFunc(maps.Keys(v), func(a, b string) int {
		return cmp.Or(cmp.Compare(v[b], v[a]), cmp.Compare(a, b))
	}) {
		if isLocal(host) {
			local = append(local, host)
		} else {
			public = append(public, host)
		}
	}
	return append(public, local...)
}

func (v hostVisits) severalSites(ranked []string) bool {
	if len(ranked) < 2 || isLocal(ranked[1]) {
		return false
	}
	first, second := v[ranked[0]], v[ranked[1]]
	return float64(second) > maxStrayShare*float64(first+second)
}

func (v hostVisits) describe(hosts []string) string {
	const shown = 4
	var parts []string
	for _, host := range hosts[:min(len(hosts), shown)] {
		parts = append(parts, fmt.Sprintf("%s (%d)", host, v[host]))
	}
	if len(hosts) > shown {
		parts = append(parts, fmt.Sprintf("%d more", len(hosts)-shown))
	}
	return strings.Join(parts, ", ")
}

// isLocal reports whether a host is a developer's own machine.
func isLocal(host string) bool {
	if ip, err := netip.ParseAddr(host); err == nil {
		return ip.IsLoopback() || ip.IsPrivate() || ip.IsUnspecified()
	}
	return host == "localhost" || strings.HasSuffix(host, ".localhost") || strings.HasSuffix(host, ".local")
}
