package config

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/url"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/transport"

	"afterword/internal/model"
	"afterword/internal/userpath"
	"afterword/notify"
)

// A rowCheck holds a row's site to what the operator allows, before anything that it names is opened.
// It compares decoded settings with those of site_defaults, so no spelling of a key gets past it.
type rowCheck struct {
	allow    Allow
	defaults Site
	site     *Site
	errs     []error
}

// checkRow returns why a site may not come from a row, and notes in it what is left for Site.Confine to check.
func checkRow(site *Site, defaults Site, allow Allow) error {
	allow = allow.forSite(site.Name, site.Dir)
	site.limits = &limits{folders: allow.Folders}
	c := rowCheck{allow: allow, defaults: defaults, site: site}
	c.repository()
	c.skills()
	c.sources()
	c.destinations()
	return errors.Join(c.errs...)
}

func (c *rowCheck) refuse(key string, err error) {
	if err != nil {
		c.errs = append(c.errs, fmt.Errorf("%s: %w", key, err))
	}
}

// fromRow reports whether a setting has a value that site_defaults did not give it.
func fromRow[T ~string](value, byDefault T) bool { return value != "" && value != byDefault }

// inherited reports whether a setting has the value that site_defaults gave it.
func inherited[T ~string](value, byDefault T) bool { return value != "" && value == byDefault }

func orZero[T any](p *T) T { return *cmp.Or(p, new(T)) }

func (c *rowCheck) path(key, path string) {
	resolved := userpath.Resolve(c.site.Dir, path)
	if !inFolders(c.allow.Folders, resolved) { // not quoted, in case a key was pasted there
		c.refuse(key, errors.New("that path is not in sites_query.allow.folders"))
	}
	c.site.limits.paths = append(c.site.limits.paths, namedPath{key, resolved})
}

func (c *rowCheck) address(key, address string, shared bool) {
	u, err := url.Parse(strings.TrimSpace(address))
	if err != nil || u.Host == "" { // its error would quote the address
		c.refuse(key, errors.New("not a URL with a host"))
		return
	}
	c.refuse(key, c.allow.checkAddress(u, shared))
}

func (c *rowCheck) repository() {
	git, defaults := c.site.Git, c.defaults.Git
	if len(git.TokenCommand) > 0 && !slices.Equal(git.TokenCommand, defaults.TokenCommand) && !slices.Contains(c.allow.Programs, git.TokenCommand[0]) {
		c.refuse("token_command", errors.New("its program is not in sites_query.allow.programs"))
	}
	if fromRow(git.SSHKey, defaults.SSHKey) {
		c.path("ssh_key", git.SSHKey)
	}
	if !fromRow(git.Repo, defaults.Repo) {
		return
	}
	if checkout := c.site.Checkout(); checkout != "" {
		c.path(repoKey, checkout)
		return
	}
	e, err := transport.NewEndpoint(git.Repo) // as the fetch will read it
	if err != nil {
		c.refuse(repoKey, errors.New("not a valid URL"))
		return
	}
	address := &url.URL{Scheme: e.Protocol, Host: e.Host, Path: e.Path}
	if e.Port != 0 {
		address.Host = net.JoinHostPort(address.Hostname(), strconv.Itoa(e.Port))
	}
	// Whoever gave its arguments, token_command mints the platform's tokens. With no key of its own, SSH asks the platform's agent.
	shared := inherited(git.Token, defaults.Token) || len(git.TokenCommand) > 0
	if e.Protocol == "ssh" {
		shared = !fromRow(git.SSHKey, defaults.SSHKey)
	}
	c.refuse(repoKey, c.allow.checkAddress(address, shared))
}

// skills needs no permission for a relative path, which is then sought only in the published branch.
func (c *rowCheck) skills() {
	for _, location := range c.site.Skills {
		switch {
		case slices.Contains(c.defaults.Skills, location):
			continue
		case strings.HasPrefix(location, "http://") || strings.HasPrefix(location, "https://"):
			c.address("skills", location, false)
		case filepath.IsAbs(userpath.Resolve("", location)):
			c.path("skills", location)
		}
		c.site.limits.ownSkills = true
	}
}

// destinations checks the addresses that a row gave. A row's list replaces the default one whole, so only a
// forge can take the platform's token anywhere new: its repository is by default the site's, which the row names.
func (c *rowCheck) destinations() {
	var defaults []string
	for _, to := range c.defaults.Notify {
		defaults = append(defaults, addressesOf(to)...)
	}
	for i, to := range c.site.Notify {
		key := fmt.Sprintf("notify[%d]", i)
		for _, address := range addressesOf(to) {
			if !slices.Contains(defaults, address) {
				c.address(key, address, false)
			}
		}
		if forge := to.Forge(); forge != nil && c.redirectsToken(forge) {
			c.address(key, forge.URL(), true)
		}
	}
}

// redirectsToken reports whether a forge has a token of site_defaults, for another repository than it has there.
func (c *rowCheck) redirectsToken(forge *notify.Forge) (shared bool) {
	for _, to := range c.defaults.Notify {
		if other := to.Forge(); other != nil && inherited(forge.Token, other.Token) {
			if *forge.Repository == *other.Repository {
				return false
			}
			shared = true
		}
	}
	return shared
}

func addressesOf(to notify.Settings) (addresses []string) {
	for _, address := range []model.Secret{orZero(to.Slack).Webhook, orZero(to.Slack).APIURL, orZero(to.Telegram).APIURL,
		orZero(to.Discord).Webhook, orZero(to.Mattermost).Webhook, orZero(to.Webhook).URL,
		orZero(to.GitHub).APIURL, orZero(to.GitLab).APIURL, orZero(to.Gitea).APIURL} {
		if address != "" {
			addresses = append(addresses, string(address))
		}
	}
	return addresses
}
