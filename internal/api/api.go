// Package api offers afterword's operations to programs: to agents as MCP tools,
// and to a host platform as JSON over HTTP. Both call the same operations, which are the methods of caller.
package api

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"afterword/internal/model"
	"afterword/internal/query"
)

var errForbidden = errors.New("this token does not cover that site")

// A caller is a service as one token or agent may use it.
type caller struct {
	query.Service
	sites    []string // nil means all
	recorder Recorder // nil for the service's own database
	planner  Planner  // likewise
}

// scope returns the sites that a request naming site is about, or nil for all.
func (c caller) scope(site string) ([]string, error) {
	switch {
	case site == "" && (c.sites == nil || len(c.sites) > 0):
		return c.sites, nil
	case c.sites == nil || slices.Contains(c.sites, site):
		return []string{model.Storable(site)}, nil
	}
	return nil, errForbidden
}

// knownScope is scope, where a mistyped name would otherwise be answered with an empty list.
func (c caller) knownScope(ctx context.Context, site string) ([]string, error) {
	sites, err := c.scope(site)
	if err == nil && site != "" {
		err = c.CheckSite(ctx, sites[0])
	}
	return sites, err
}

// oneSite is scope for a request that is about one site. It returns "" for the only one.
func (c caller) oneSite(site string) (string, error) {
	sites, err := c.scope(site)
	switch {
	case len(sites) > 1:
		return "", fmt.Errorf("%w: name the site", query.ErrBadQuestion)
	case len(sites) == 1:
		return sites[0], err
	}
	return "", err
}
