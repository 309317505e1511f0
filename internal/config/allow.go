package config

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"afterword/internal/userpath"
)

// nameVariable stands for the row's own name in a folder or a host.
const nameVariable = "{name}"

// Allow is what the rows of a sites query may name. A platform's customers write
// those values, so by default a row can name no file, host or program at all.
type Allow struct {
	Folders []string `mapstructure:"folders"`
	// Hosts are written HOST[:PORT][/PATH], and HOST may start with "*.".
	Hosts []string `mapstructure:"hosts"`
	// CredentialHosts are allowed too, and are the only ones that get the platform's own credentials.
	CredentialHosts []string `mapstructure:"credential_hosts"`
	Programs        []string `mapstructure:"programs"` // for token_command
}

func (a Allow) validate() error {
	for _, entry := range slices.Concat(a.Hosts, a.CredentialHosts) {
		if _, err := parseHost(strings.ReplaceAll(entry, nameVariable, "name")); err != nil {
			return err
		}
	}
	if slices.Contains(a.Folders, "") {
		return errors.New("a folder is blank")
	}
	return nil
}

// forSite fills in a site's name, and starts relative folders at dir. A name that could
// lead into another site's folder or repository gets none of the entries that need one.
func (a Allow) forSite(name, dir string) Allow {
	unsafe := name == "" || strings.ContainsAny(name, `/\:@?#%*`) || strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~") || strings.HasSuffix(name, ".git")
	fill := func(entries []string) (filled []string) {
		for _, entry := range entries {
			if !unsafe || !strings.Contains(entry, nameVariable) {
				filled = append(filled, strings.ReplaceAll(entry, nameVariable, name))
			}
		}
		return filled
	}
	a.Folders, a.Hosts, a.CredentialHosts = fill(a.Folders), fill(a.Hosts), fill(a.CredentialHosts)
	for i, folder := range a.Folders {
		a.Folders[i] = userpath.Resolve(dir, folder)
	}
	return a
}

// inFolders reports whether an absolute path is one of the folders, or under one. It does not look at the disk.
func inFolders(folders []string, path string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool {
		rest, err := filepath.Rel(folder, path)
		return err == nil && filepath.IsLocal(rest)
	})
}

func parseHost(entry string) (*url.URL, error) {
	u, err := url.Parse("//" + entry)
	if err != nil || u.Hostname() == "" || u.User != nil || strings.Contains(entry, "://") ||
		strings.ContainsAny(strings.TrimPrefix(entry, "*."), "*?#") {
		return nil, errors.New("write a host as git.example.com, *.example.com, db.example.com:6543 or github.com/acme, with no scheme")
	}
	return u, nil
}

var defaultPorts = map[string]string{"http": "80", "https": "443", "ssh": "22", "git": "9418", "postgres": "5432", "postgresql": "5432"}

// onHosts reports whether an address is on one of the hosts, and under its path if it has one.
func onHosts(hosts []string, address *url.URL) bool {
	host, usual := strings.ToLower(address.Hostname()), defaultPorts[address.Scheme]
	path := "/" + strings.Trim(address.Path, "/")
	return slices.ContainsFunc(hosts, func(entry string) bool {
		allowed, err := parseHost(entry)
		if err != nil || cmp.Or(allowed.Port(), usual) != cmp.Or(address.Port(), usual) {
			return false
		}
		name, wildcard := strings.CutPrefix(strings.ToLower(allowed.Hostname()), "*")
		prefix := strings.TrimRight(allowed.Path, "/")
		return (host == name || wildcard && strings.HasSuffix(host, name)) &&
			(strings.HasPrefix(path+"/", prefix+"/") || path == prefix+".git")
	})
}

// checkAddress says why a row may not name an address. Shared is whether a credential of the platform's would go there.
// It quotes only the host, since the rest may be a secret.
func (a Allow) checkAddress(address *url.URL, shared bool) error {
	switch trusted := onHosts(a.CredentialHosts, address); {
	case strings.Contains("/"+address.Path, "/..") || strings.ContainsAny(address.Path, `\%'`):
		return errors.New(`its path may not hold "/..", a backslash, a quote or an escaped percent sign`)
	case shared && !trusted:
		return fmt.Errorf("the platform's credential would go to this URL on %q, which is not in sites_query.allow.credential_hosts", address.Host)
	case shared && address.Scheme != "https" && address.Scheme != "ssh":
		return errors.New("the platform's credential goes only over HTTPS or SSH")
	case !trusted && !onHosts(a.Hosts, address):
		return fmt.Errorf("this URL on %q is not in sites_query.allow.hosts", address.Host)
	}
	return nil
}
