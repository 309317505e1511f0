// Package config reads and checks afterword.yaml, and the sites that a platform's query adds to it.
package config

import (
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/robfig/cron/v3"

	"afterword/internal/model"
)

// DefaultFile is the file that is read when none is named.
const DefaultFile = "afterword.yaml"

// minTokenLength keeps an API token out of reach of guessing.
const minTokenLength = 16

// A Config is everything that afterword.yaml says.
type Config struct {
	Database    model.Secret  `mapstructure:"database"`
	Cache       string        `mapstructure:"cache"`
	Schedule    string        `mapstructure:"schedule"`
	SiteTimeout time.Duration `mapstructure:"site_timeout"`
	Concurrency int           `mapstructure:"concurrency"`
	Listen      string        `mapstructure:"listen"`
	APITokens   []APIToken    `mapstructure:"api_tokens"`
	APIURL      model.Secret  `mapstructure:"api_url"`   // of a worker elsewhere, for proposals
	APIToken    model.Secret  `mapstructure:"api_token"` // one of that worker's
	SitesQuery  SitesQuery    `mapstructure:"sites_query"`

	Sites []Site `mapstructure:"-"` // those in the file

	dir          string
	siteDefaults tree
}

// An APIToken lets a platform call the worker's API.
type APIToken struct {
	Token model.Secret `mapstructure:"token"`
	Sites []string     `mapstructure:"sites"` // nil means all
}

// defaults names every top-level key that an AFTERWORD_ variable can override.
func defaults() tree {
	cache, err := os.UserCacheDir()
	if err != nil { // a service may have no home folder
		cache = ".cache"
	}
	return tree{
		"database":     "afterword.db",
		"cache":        filepath.Join(cache, "afterword"),
		"schedule":     "17 6 * * *",
		"site_timeout": "30m",
		"concurrency":  4,
		"listen":       "127.0.0.1:9465",
		"api_url":      "",
		"api_token":    "",
	}
}

func (c Config) validate() error {
	if err := checkSchedule(c.Schedule); err != nil {
		return fmt.Errorf("schedule: %w", err)
	}
	if _, _, err := net.SplitHostPort(c.Listen); err != nil {
		return fmt.Errorf("listen: %q is not an address such as 127.0.0.1:9465", c.Listen)
	}
	switch {
	case c.Database == "":
		return errors.New("database: want a file's path or a postgres:// URL")
	case c.SiteTimeout < time.Second:
		return errors.New("site_timeout: want a duration of a second or more, such as 30m")
	case c.Concurrency < 1 || c.Concurrency > 256:
		return errors.New("concurrency: want a number from 1 to 256")
	case (c.SitesQuery.URL == "") != (c.SitesQuery.Query == ""):
		return errors.New("sites_query: want both url and query")
	}
	if err := c.SitesQuery.Allow.validate(); err != nil {
		return fmt.Errorf("sites_query.allow: %w", err)
	}
	for i, t := range c.APITokens {
		if len(t.Token) < minTokenLength {
			return fmt.Errorf("api_tokens[%d].token: want at least %d characters", i, minTokenLength)
		}
	}
	return nil
}

func checkSchedule(line string) error {
	if strings.Contains(line, "TZ=") && !strings.Contains(line, " ") { // the parser would panic
		return errors.New("want a cron line after the zone, as in CRON_TZ=Europe/Berlin 17 6 * * *")
	}
	schedule, err := cron.ParseStandard(line)
	if err == nil && schedule.Next(time.Unix(0, 0)).IsZero() {
		return errors.New("that day never comes")
	}
	return err
}
