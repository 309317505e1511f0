package config

import (
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

func (c *rowCheck) traffic() {
	t, defaults := c.site.Traffic, c.defaults.Traffic
	if fromRow(t.File, defaults.File) {
		c.path("traffic.file", t.File)
		if strings.ContainsAny(t.File, "*?[{") {
			folder, _ := doublestar.SplitPattern(t.File)
			c.path("traffic.file", folder+"/")
		}
	}
	if s, d := orZero(t.Plausible), orZero(defaults.Plausible); fromRow(s.URL, d.URL) {
		c.address("traffic.plausible.url", s.URL, inherited(s.Token, d.Token))
	}
	if s, d := orZero(t.Matomo), orZero(defaults.Matomo); fromRow(s.URL, d.URL) {
		c.address("traffic.matomo.url", s.URL, inherited(s.Token, d.Token))
	}
	if s, d := orZero(t.PostHog), orZero(defaults.PostHog); fromRow(s.URL, d.URL) {
		c.address("traffic.posthog.url", s.URL, inherited(s.Token, d.Token))
	}
	ga4, defaultGA4 := orZero(t.GA4), orZero(defaults.GA4)
	if fromRow(ga4.URL, defaultGA4.URL) {
		c.address("traffic.ga4.url", ga4.URL, inherited(ga4.Key, defaultGA4.Key) || inherited(ga4.KeyFile, defaultGA4.KeyFile))
	}
	if fromRow(ga4.Key, defaultGA4.Key) {
		c.refuse("traffic.ga4.key", checkGoogleKey([]byte(ga4.Key)))
	}
	if fromRow(ga4.KeyFile, defaultGA4.KeyFile) {
		c.path(googleKeyFile, ga4.KeyFile)
	}
	if s, d := orZero(t.Umami), orZero(defaults.Umami); fromRow(s.URL, d.URL) {
		c.database("traffic.umami.url", string(s.URL))
	}
	if s, d := orZero(t.Postgres), orZero(defaults.Postgres); fromRow(s.URL, d.URL) {
		c.database("traffic.postgres.url", string(s.URL))
	} else if fromRow(s.Query, d.Query) {
		c.refuse("traffic.postgres.query", errors.New("a row may not run its own SQL on the platform's database; give it in site_defaults, where $1 is the site's name"))
	}
}

// postgresURL is the plain form, in which net/url and the driver see the same single host.
var postgresURL = regexp.MustCompile(`^postgres(ql)?://[^@/?#\s]*@[^@/?#\s,%]+([/?][^@#\s]*)?$`)

// harmlessParameters are those of a Postgres URL that name no other host, and no file.
var harmlessParameters = []string{"sslmode", "channel_binding", "connect_timeout", "application_name", "options", "search_path",
	"schema", "pgbouncer", "connection_limit", "pool_timeout"}

// database wants a password in the URL, since the driver would otherwise send the one in PGPASSWORD or ~/.pgpass.
func (c *rowCheck) database(key, address string) {
	u, err := url.Parse(address)
	if err != nil || !postgresURL.MatchString(address) {
		c.refuse(key, errors.New("want postgres://USER:PASSWORD@HOST/DATABASE, with one host and with special characters percent-encoded"))
		return
	}
	if password, _ := u.User.Password(); password == "" {
		c.refuse(key, errors.New("a row's URL needs a password of its own"))
	}
	for parameter := range strings.SplitSeq(u.RawQuery, "&") {
		if name, _, _ := strings.Cut(parameter, "="); parameter != "" && !slices.Contains(harmlessParameters, name) {
			c.refuse(key, fmt.Errorf("a row's URL may have only the parameters %s", strings.Join(harmlessParameters, ", ")))
		}
	}
	c.address(key, address, false)
}
