package main

import (
	"cmp"
	"context"
	"fmt"

	"afterword/internal/config"
	"afterword/internal/query"
	"afterword/internal/terminal"
)

const howToConfigure = "run `afterword init`, or give --repo and --traffic"

var errNoSites = usagef("no site is configured: %s", howToConfigure)

func (a *app) hasSites() bool { return len(a.config.Sites) > 0 || a.config.SitesQuery.Query != "" }

// sites returns the configured sites, or the one that --site names.
// If the sites query fails, the file's sites come with its error.
func (a *app) sites(ctx context.Context) ([]config.Site, error) {
	if !a.hasSites() {
		return nil, errNoSites
	}
	sites, err := a.config.AllSites(ctx)
	if a.site == "" {
		return sites, err
	}
	site, missing := config.FindSite(sites, a.site)
	if missing != nil {
		return nil, cmp.Or(err, missing)
	}
	return []config.Site{site}, nil
}

// configured finds a site's settings or, given no name, the only site's.
func (a *app) configured(ctx context.Context, name string) (config.Site, error) {
	sites, listing := a.config.AllSites(ctx)
	site, err := config.FindSite(sites, name)
	if listing != nil && (err != nil || name == "") { // a site of the file, asked for by name, needs no query
		return config.Site{}, listing
	}
	if !a.hasSites() {
		err = fmt.Errorf("%w; %s", err, howToConfigure)
	}
	return site, err
}

// chosen returns the sites that a question is about, or nil for all that are stored.
func (a *app) chosen(ctx context.Context) ([]string, error) {
	if a.site == "" {
		return nil, nil
	}
	return []string{a.site}, a.service().CheckSite(ctx, a.site)
}

// ask opens the database for a command that only reads, says which sites it is about, and turns the screen to their language.
func (a *app) ask(ctx context.Context) (query.Service, []string, error) {
	if err := a.open(ctx, reading); err != nil {
		return query.Service{}, nil, err
	}
	names, err := a.chosen(ctx)
	if err != nil {
		return query.Service{}, nil, err
	}
	language, err := a.service().Language(ctx, names)
	a.screen = a.screen.In(language)
	return a.service(), names, err
}

func (a *app) service() query.Service {
	return query.Service{Loader: a.runner.Loader, Log: a.log, Configured: a.configured}
}

// siteAsked returns the site that --site names, or else the config's only one. A worker may have many more.
func (a *app) siteAsked() string {
	if a.site == "" && len(a.config.Sites) == 1 && a.config.SitesQuery.Query == "" {
		return a.config.Sites[0].Name
	}
	return a.site
}

// screenFor returns the screen in a site's language, or in English if this machine does not know the site.
func (a *app) screenFor(ctx context.Context, name string) terminal.Screen {
	site, unknown := config.FindSite(a.config.Sites, name)
	if unknown != nil && a.runner != nil {
		site.Language, _ = a.service().Language(ctx, []string{name}) // the answer is in hand, and English will do for it
	}
	return a.screen.In(site.Language)
}
