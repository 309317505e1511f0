package gitwatch

import (
	"errors"
	"fmt"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/transport"

	"afterword/gitwatch/internal/mirror"
	"afterword/internal/model"
	"afterword/internal/userpath"
)

// Settings say where a site's repository is, and how to sign in to it.
type Settings struct {
	Repo         string       `mapstructure:"repo"`          // a path, or a URL to mirror
	Branch       string       `mapstructure:"branch"`        // empty for the default branch
	Token        model.Secret `mapstructure:"token"`         // for HTTPS
	TokenCommand []string     `mapstructure:"token_command"` // a program and its arguments; it prints a token
	SSHKey       string       `mapstructure:"ssh_key"`       // a private key's file; empty for the SSH agent
	Dir          string       `mapstructure:"-"`             // where relative paths start
}

// Validate reports the first setting that cannot work.
func (s Settings) Validate() error {
	if s.Repo == "" {
		return errors.New("repo: give the path or URL of the site's repository")
	}
	if s.Branch != "" && plumbing.NewBranchReferenceName(s.Branch).Validate() != nil {
		return fmt.Errorf("branch: %q is not a branch name", s.Branch)
	}
	if s.Token != "" && len(s.TokenCommand) > 0 {
		return errors.New("token and token_command: set only one")
	}
	_, err := s.endpoint()
	return err
}

// endpoint parses Repo. A local path has the protocol "file".
func (s Settings) endpoint() (*transport.Endpoint, error) {
	e, err := transport.NewEndpoint(s.Repo)
	if err != nil { // its text quotes the URL, password and all
		return nil, errors.New("repo: not a valid URL; if it holds a password, move that to token")
	}
	if strings.HasPrefix(e.Protocol, "http") && strings.ContainsAny(e.Path, "?#") {
		return nil, errors.New("repo: the URL must end with the repository's name; if it holds a token, move that to token")
	}
	switch e.Protocol {
	case "file", "http", "https", "ssh", "git":
		return e, nil
	}
	return nil, fmt.Errorf("repo: cannot fetch over %q; use an https or ssh URL", e.Protocol)
}

// Location returns Repo as it may be shown and stored: without credentials.
func (s Settings) Location() string {
	e, err := s.endpoint()
	switch {
	case err != nil:
		return "(invalid URL)"
	case e.Protocol == "file":
		return userpath.Resolve(s.Dir, strings.TrimPrefix(s.Repo, "file://"))
	}
	return mirror.Anonymous(e)
}
