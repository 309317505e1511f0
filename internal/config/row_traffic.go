package config

import (
	"errors"
	"fmt"
	"net/url"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"afterword/internal/traffic"
	"afterword/internal/traffic/service"
)

// sources holds each of a row's sources against the one of site_defaults that has its key, if any does.
func (c *rowCheck) sources() {
	shared, defaults := c.defaults, map[string]traffic.Settings{}
	if !reflect.DeepEqual(c.site.Metrics, shared.Metrics) {
		shared.Metrics = nil // a row's own list inherits nothing, even where it repeats the platform's path
	}
	for _, source := range shared.Sources() {
		defaults[source.Key] = source.Settings
	}
	for _, source := range c.site.Sources() {
		c.source(source.Key, source.Settings, defaults[source.Key])
	}
}

func (c *rowCheck) source(key string, t, defaults traffic.Settings) {
	if fromRow(t.File, defaults.File) {
		c.path(key+".file", t.File)
		if strings.ContainsAny(t.File, "*?[{") {
			folder, _ := doublestar.SplitPattern(t.File)
			c.path(key+".file", folder+"/")
		}
	}
	if s, d := orZero(t.Plausible), orZero(defaults.Plausible); fromRow(s.URL, d.URL) {
		c.address(key+".plausible.url", s.URL, inherited(s.Token, d.Token))
	}
	if s, d := orZero(t.Matomo), orZero(defaults.Matomo); fromRow(s.URL, d.URL) {
		c.address(key+".matomo.url", s.URL, inherited(s.Token, d.Token))
	}
	if s, d := orZero(t.PostHog), orZero(defaults.PostHog); fromRow(s.URL, d.URL) {
		c.address(key+".posthog.url", s.URL, inherited(s.Token, d.Token))
	}
	if s, d := orZero(t.GA4), orZero(defaults.GA4); t.GA4 != nil {
		c.google(key+".ga4", s.GoogleAccount, d.GoogleAccount, s.URL, d.URL)
	}
	if s, d := orZero(t.SearchConsole), orZero(defaults.SearchConsole); t.SearchConsole != nil {
		c.google(key+".search_console", s.GoogleAccount, d.GoogleAccount, s.URL, d.URL)
	}
	if s, d := orZero(t.Umami), orZero(defaults.Umami); fromRow(s.URL, d.URL) {
		c.database(key+".umami.url", string(s.URL))
	}
	if s, d := orZero(t.Postgres), orZero(defaults.Postgres); fromRow(s.URL, d.URL) {
		c.database(key+".postgres.url", string(s.URL))
	} else if fromRow(s.Query, d.Query) {
		c.refuse(key+".postgres.query", errors.New("a row may not run its own SQL on the platform's database; give it in site_defaults, where $1 is the site's name"))
	}
}

func (c *rowCheck) google(key string, account, byDefault service.GoogleAccount, address, defaultAddress string) {
	if fromRow(address, defaultAddress) {
		c.address(key+".url", address, inherited(account.Key, byDefault.Key) || inherited(account.KeyFile, byDefault.KeyFile))
	}
	if fromRow(account.Key, byDefault.Key) {
		c.refuse(key+".key", checkGoogleKey([]byte(account.Key)))
	}
	if fromRow(account.KeyFile, byDefault.KeyFile) {
		c.path(key+googleKeyFile, account.KeyFile)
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
