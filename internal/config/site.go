package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"afterword/gitwatch"
	"afterword/internal/model"
	"afterword/internal/pages"
	"afterword/internal/skills"
	"afterword/internal/traffic"
	"afterword/notify"
)

// The defaults that commands also offer as flags.
const (
	DefaultSettle    = 2
	DefaultMaxMargin = 8
	DefaultMinVisits = 100
)

var measuredOutcomes = []model.Outcome{model.Improved, model.Worsened, model.NoChange}

// A Site is one repository branch, its sources of traffic, and their chat destinations.
type Site struct {
	Name        string            `mapstructure:"name"`
	Git         gitwatch.Settings `mapstructure:",squash"`
	URL         string            `mapstructure:"url"`
	ReportURL   string            `mapstructure:"report_url"`
	Timezone    string            `mapstructure:"timezone"`
	Language    string            `mapstructure:"language"`
	Pages       pages.Settings    `mapstructure:"pages"`
	Skills      []string          `mapstructure:"skills"`
	Attribute   []gitwatch.Rule   `mapstructure:"attribute"`
	Agents      bool              `mapstructure:"agents"`
	AllCommits  bool              `mapstructure:"all_commits"`
	Traffic     traffic.Settings  `mapstructure:"traffic"`
	Search      *traffic.Search   `mapstructure:"search"`
	Metrics     []traffic.Custom  `mapstructure:"metrics"`
	Goals       []Goal            `mapstructure:"goals"`
	DeployDelay time.Duration     `mapstructure:"deploy_delay"`
	Settle      int               `mapstructure:"settle"`
	MaxMargin   float64           `mapstructure:"max_margin"`
	MinVisits   int               `mapstructure:"min_visits"`
	Notify      []notify.Settings `mapstructure:"notify"`
	NotifyOn    []model.Outcome   `mapstructure:"notify_on"`

	Zone *time.Location `mapstructure:"-"` // of Timezone
	Dir  string         `mapstructure:"-"` // where relative paths start
	// Problem is why no pass can run over this site: a bad row of the sites query,
	// or an unset variable. It stops no other site, and no command that only reads.
	Problem error `mapstructure:"-"`

	limits *limits // nil unless it comes from a row
}

func siteDefaults() tree {
	return tree{
		"timezone":   "UTC",
		"language":   "en",
		"agents":     true,
		"settle":     DefaultSettle,
		"max_margin": DefaultMaxMargin,
		"min_visits": DefaultMinVisits,
		"notify_on":  measuredOutcomes,
	}
}

// newSite decodes and validates a site whose settings the operator wrote.
func (c Config) newSite(env *environment, settings tree) (Site, error) {
	site, err := c.decodeSite(env, settings)
	if site.Problem != nil || err != nil {
		return site, err
	}
	err = site.finish()
	return site, err
}

// decodeSite lays a site's settings over site_defaults.
func (c Config) decodeSite(env *environment, settings tree) (Site, error) {
	site := Site{Dir: c.dir}
	err := decode(&site, siteDefaults(), env.expand(c.siteDefaults), settings)
	site.Git.Dir, site.Traffic.Dir, site.Problem = c.dir, c.dir, env.err()
	for _, to := range site.Notify {
		if forge := to.Forge(); forge != nil {
			forge.DefaultTo(site.Git.Location())
		}
	}
	return site, err
}

// finish loads a decoded site's zone, and validates it.
func (s *Site) finish() (err error) {
	if s.Zone, err = time.LoadLocation(s.Timezone); err != nil || s.Zone == time.Local {
		return fmt.Errorf("timezone: %q is not a zone such as UTC or Europe/Berlin", s.Timezone)
	}
	return s.validate()
}

// Checkout returns the folder of the site's repository, or "" if it is mirrored from a URL.
func (s Site) Checkout() string {
	if location := s.Git.Location(); filepath.IsAbs(location) {
		return location
	}
	return ""
}

// Forge returns the first destination that has the site's pull requests, or nil.
func (s Site) Forge() *notify.Forge {
	for _, to := range s.Notify {
		if forge := to.Forge(); forge != nil {
			return forge
		}
	}
	return nil
}

// SkillSources says where to look for the site's catalog, given its published tree and its checkout.
func (s Site) SkillSources(tree fs.FS, workTree string) skills.Sources {
	home, _ := os.UserHomeDir() // a service may have none
	sources := skills.Sources{Tree: tree, WorkTree: workTree, Home: home, Dir: s.Dir, Locations: s.Skills}
	if s.limits.names(repoKey) { // links in a tenant's checkout could lead anywhere
		sources.WorkTree = ""
	}
	if s.limits != nil && s.limits.ownSkills {
		sources.WorkTree, sources.Dir = "", ""
	}
	return sources
}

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
