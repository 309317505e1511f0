package mirror

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing/transport"
	"github.com/go-git/go-git/v5/plumbing/transport/http"
	"github.com/go-git/go-git/v5/plumbing/transport/ssh"
	cryptossh "golang.org/x/crypto/ssh"

	"afterword/internal/model"
	"afterword/internal/userpath"
)

const tokenTimeout = time.Minute

var errNoKey = errors.New("no key was accepted; set ssh_key to a private key that can read it, such as a deploy key")

// A login is what a fetch needs in order to reach a URL.
type login struct {
	url     string               // over HTTP, without credentials
	auth    transport.AuthMethod // nil for none
	secrets []string
}

func (r Remote) login(ctx context.Context) (login, error) {
	switch r.Endpoint.Protocol {
	case "http", "https":
		return r.httpLogin(ctx)
	case "ssh":
		return r.sshLogin()
	}
	return login{url: Anonymous(r.Endpoint)}, nil
}

func (r Remote) httpLogin(ctx context.Context) (login, error) {
	token, err := r.token(ctx)
	if err != nil {
		return login{}, err
	}
	e := r.Endpoint
	l := login{url: Anonymous(r.Endpoint)}
	// GitHub's apps need this user name, and GitLab takes any.
	user, password := cmp.Or(e.User, "x-access-token"), cmp.Or(token, e.Password)
	if e.User != "" || password != "" {
		l.auth = &http.BasicAuth{Username: user, Password: password}
		l.secrets = []string{base64.StdEncoding.EncodeToString([]byte(user + ":" + password)), cmp.Or(password, user)} // alone, a user name is a token
	}
	return l, nil
}

func (r Remote) sshLogin() (login, error) {
	l := login{url: r.URL, secrets: []string{r.Endpoint.Password}}
	if r.SSHKey == "" {
		agent, err := ssh.NewSSHAgentAuth(r.Endpoint.User)
		if err != nil {
			return login{}, errNoKey
		}
		l.auth = knownHostsAuth{agent}
		return l, nil
	}
	key, err := ssh.NewPublicKeysFromFile(cmp.Or(r.Endpoint.User, "git"), userpath.Resolve(r.Dir, r.SSHKey), "")
	if err != nil { // not quoted, in case the setting holds the key itself
		return login{}, errors.New("ssh_key: not the path of a readable private key without a passphrase")
	}
	l.auth = knownHostsAuth{key}
	return l, nil
}

// knownHostsAuth has the server asked for a kind of host key that known_hosts holds. OpenSSH
// records only one, usually ed25519, and a server that is not asked would offer another.
type knownHostsAuth struct{ ssh.AuthMethod }

// ClientConfig leaves the check of the host key unset. Only then does go-git take
// both the check and the algorithms from known_hosts.
func (a knownHostsAuth) ClientConfig() (*cryptossh.ClientConfig, error) {
	config, err := a.AuthMethod.ClientConfig()
	if err != nil {
		return nil, err
	}
	config.HostKeyCallback = nil
	return config, nil
}

// Anonymous returns an endpoint's URL without credentials. Over HTTP, the user may be a token.
func Anonymous(e *transport.Endpoint) string {
	plain := *e
	plain.Password = ""
	if e.Protocol != "ssh" {
		plain.User = ""
	}
	return plain.String()
}

// token returns the token setting, or what token_command prints.
func (r Remote) token(ctx context.Context) (string, error) {
	if len(r.TokenCommand) == 0 {
		return strings.TrimSpace(string(r.Token)), nil
	}
	ctx, cancel := context.WithTimeout(ctx, tokenTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, r.TokenCommand[0], r.TokenCommand[1:]...)
	cmd.Dir = r.Dir
	cmd.WaitDelay = time.Second
	out, err := cmd.Output()
	if exit := new(exec.ExitError); err != nil && !errors.As(err, &exit) {
		return "", errors.New(`token_command: cannot run it; give a program and its arguments as a list, such as ["gh", "auth", "token"]`)
	} else if err != nil { // what it printed may hold a secret
		return "", fmt.Errorf("token_command: %w; run it by hand to see why", err)
	}
	words := strings.Fields(string(out))
	if len(words) != 1 {
		return "", fmt.Errorf("token_command: it must print the token alone, but printed %d words", len(words))
	}
	return words[0], nil
}

func (l login) redact(text string) string {
	for _, secret := range l.secrets {
		if secret != "" {
			text = strings.ReplaceAll(text, secret, model.Secret(secret).String())
		}
	}
	return text
}
