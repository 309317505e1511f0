package notify

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"afterword/internal/model"
)

// maxForgeReply holds a page of a hundred comments, each as long as GitHub allows.
const maxForgeReply = 32 << 20

// A Repository is the settings of a github, gitlab or gitea destination.
type Repository struct {
	Repo   string       `mapstructure:"repo"` // owner/name, or at GitLab a project's whole path
	Token  model.Secret `mapstructure:"token"`
	APIURL model.Secret `mapstructure:"api_url"`
}

// A Forge is a repository at a code host, whose pull requests can be read and commented on.
type Forge struct {
	*Repository
	api *forgeAPI
}

// A forgeAPI is what differs between code hosts. Its paths follow the repository's, and are formats for fmt.
type forgeAPI struct {
	standardURL string // empty if there is no usual server
	exampleURL  string
	repoPath    func(repo string) string
	permissions string // what the token needs

	probes   []string // reads that need those permissions
	ofCommit string   // takes a hash
	byNumber string
	comments string // takes a pull request's number
	comment  string // takes that, and a comment's ID
	update   string // the method that changes a comment
	pageSize string // the parameter that asks for the longest pages

	// pullRequests decodes a list, and keeps those that were merged into repo.
	pullRequests func(list []byte, repo string) ([]PullRequest, error)
	// throttled returns how long a refusal asks us to wait, if its cause is a rate limit that its status does not tell.
	throttled func(r reply, now time.Time) time.Duration
	// mayBeSelf reports whether a token that may not ask for its own account could have written as author.
	mayBeSelf func(author account) bool
}

var repoName = regexp.MustCompile(`^[\w.+-]+(/[\w.+-]+)+$`)

func (f *Forge) validate() error {
	if f.base() == "" {
		return errors.New("api_url is empty: set it, as in " + f.api.exampleURL)
	}
	if err := checkURL("api_url", f.base()); err != nil {
		return err
	}
	if !repoName.MatchString(f.Repo) || slices.ContainsFunc(strings.Split(f.Repo, "/"), func(part string) bool { return strings.Trim(part, ".") == "" }) {
		return errors.New("repo is not a name such as acme/docs; it may be left out only where the site's repo is a URL on the same server")
	}
	return checkWord("token", reveal(f.Token))
}

func (f *Forge) base() string { return apiBase(f.APIURL, f.api.standardURL) }

var apiSuffix = regexp.MustCompile(`/api/v\d+$`)

// server returns the address that the forge's repositories are under.
func (f *Forge) server() *url.URL {
	u, err := url.Parse(f.base())
	if err != nil {
		return &url.URL{}
	}
	if u.Path == "" { // the API has a host of its own, as at api.github.com
		u.Host = strings.TrimPrefix(u.Host, "api.")
	}
	return &url.URL{Scheme: u.Scheme, Host: u.Host, Path: apiSuffix.ReplaceAllString(u.Path, "")}
}

// URL returns the repository's address on the web. It holds no secret.
func (f *Forge) URL() string { return f.server().String() + "/" + f.Repo }

// DefaultTo takes the repository's name, if it is not set, from a URL on the forge's server that git fetches from.
func (f *Forge) DefaultTo(gitURL string) {
	server := f.server()
	if u, err := url.Parse(gitURL); err == nil && f.Repo == "" && u.Host != "" && strings.EqualFold(u.Hostname(), server.Hostname()) {
		f.Repo = strings.TrimSuffix(strings.Trim(strings.TrimPrefix(u.Path, server.Path+"/"), "/"), ".git")
	}
}

// Check tries the token by reading, and posts nothing.
func (f *Forge) Check(ctx context.Context, now time.Time) error {
	c := f.Client(now)
	for _, path := range f.api.probes {
		if _, err := c.get(ctx, path, new([]struct{})); err != nil {
			return err
		}
	}
	return nil
}

// A ForgeClient makes a run of calls to a forge. Its errors are all of type *[Failure].
type ForgeClient struct {
	*Forge
	now time.Time

	readable bool        // the token is known to see the repository
	last     http.Header // of the latest reply
}

// Client returns a client. now is the present, which rate limits are counted from.
func (f *Forge) Client(now time.Time) *ForgeClient { return &ForgeClient{Forge: f, now: now} }

// get reads what is at a path under the repository.
func (c *ForgeClient) get(ctx context.Context, path string, into any) (status int, err error) {
	return c.call(ctx, http.MethodGet, c.api.repoPath(c.Repo)+path, nil, into)
}

// call decodes a successful reply into a value. The status is 0 if no reply came.
func (c *ForgeClient) call(ctx context.Context, method, path string, body []byte, into any) (status int, err error) {
	r, err := request{method: method, url: c.base(), path: path, token: reveal(c.Token), maxReply: maxForgeReply, now: c.now}.do(ctx, body)
	if err != nil {
		return 0, err
	}
	c.last = r.header
	switch {
	case !r.succeeded():
		return r.status, c.refusal(r)
	case r.cutShort:
		return r.status, r.failure("")
	case json.Unmarshal(r.body, into) != nil:
		return r.status, c.notTheAPI()
	}
	return r.status, nil
}

func (c *ForgeClient) notTheAPI() *Failure {
	return permanent("the reply is not the API's, so check api_url: it looks like " + c.api.exampleURL)
}

type forgeError struct {
	Message string `json:"message"`
}

func (c *ForgeClient) refusal(r reply) *Failure {
	f := r.failure(decode[forgeError](r).Message)
	if c.api.throttled != nil {
		if pause := c.api.throttled(r, c.now); pause > 0 {
			f.Permanent, f.RetryAfter = false, pause
			return f
		}
	}
	switch r.status {
	case http.StatusUnauthorized, http.StatusForbidden:
		f.advise("the token needs " + c.api.permissions)
	case http.StatusNotFound, http.StatusMovedPermanently:
		f.advise("check repo and api_url, and that the token may see the repository")
	}
	return f
}
