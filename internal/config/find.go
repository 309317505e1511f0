package config

import (
	"errors"
	"fmt"
	"slices"
)

// ErrUnknownSite is wrapped when a name is not among the configured sites.
var ErrUnknownSite = errors.New("no such site")

// FindSite returns the site of that name or, given no name, the only site.
func FindSite(sites []Site, name string) (Site, error) {
	switch {
	case name != "":
	case len(sites) == 0:
		return Site{}, fmt.Errorf("%w: none is configured", ErrUnknownSite)
	case len(sites) > 1:
		return Site{}, fmt.Errorf("%w: name one of the %d sites", ErrUnknownSite, len(sites))
	default:
		return sites[0], nil
	}
	if i := slices.IndexFunc(sites, func(s Site) bool { return s.Name == name }); i >= 0 {
		return sites[i], nil
	}
	return Site{}, fmt.Errorf("%w: %q", ErrUnknownSite, name)
}
