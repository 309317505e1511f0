// Package mirror keeps a bare copy of one branch of a remote repository. A mirror
// stores no URL and no credential, and its errors quote none.
package mirror

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/go-git/go-git/v5"
	"github.com/go-git/go-git/v5/config"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/pktline"
	"github.com/go-git/go-git/v5/plumbing/transport"
	"github.com/gofrs/flock"

	"afterword/internal/fault"
	"afterword/internal/model"
)

// A Remote is a branch at a URL, with the means to sign in.
type Remote struct {
	URL          string
	Endpoint     *transport.Endpoint // URL, parsed
	Branch       string              // empty for the default branch
	Token        model.Secret
	TokenCommand []string
	SSHKey       string // a private key's file; empty for the SSH agent
	Dir          string // where TokenCommand runs, and where a relative SSHKey starts
}

// Fetch brings the mirror in dir up to date, creating it if need be, and returns the branch's tip.
func Fetch(ctx context.Context, remote Remote, dir string) (plumbing.Hash, error) {
	if dir == "" {
		return plumbing.ZeroHash, errors.New("there is no folder to mirror it in")
	}
	login, err := remote.login(ctx)
	if err != nil {
		return plumbing.ZeroHash, err
	}
	var tip plumbing.Hash
	done := make(chan error, 1)
	go func() { // go-git's SSH handshake cannot be cancelled, so it is left behind instead
		var err error
		tip, err = fetch(ctx, login, remote.Branch, dir)
		done <- err
	}()
	select {
	case err = <-done:
	case <-ctx.Done():
	}
	if ctx.Err() != nil {
		return plumbing.ZeroHash, fmt.Errorf("fetching: %w", ctx.Err())
	} else if err != nil {
		return plumbing.ZeroHash, explain(err, login, remote.Branch)
	}
	return tip, nil
}

func fetch(ctx context.Context, login login, branch, dir string) (tip plumbing.Hash, err error) {
	defer fault.Recover(&err)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return tip, err
	}
	lock := flock.New(filepath.Join(dir, "fetch.lock"))
	if _, err := lock.TryLockContext(ctx, 50*time.Millisecond); err != nil {
		return tip, err
	}
	defer lock.Close()
	storage, err := openStorage(ctx, dir)
	if err != nil {
		return tip, err
	}
	defer storage.objects.Close()
	source := plumbing.HEAD
	if branch != "" {
		source = plumbing.NewBranchReferenceName(strings.TrimPrefix(branch, "refs/heads/"))
	}
	remote := git.NewRemote(storage, &config.RemoteConfig{Name: "origin", URLs: []string{login.url}})
	err = remote.FetchContext(ctx, &git.FetchOptions{
		RefSpecs: []config.RefSpec{config.RefSpec("+" + source + ":" + published)},
		Auth:     login.auth,
		Tags:     git.NoTags,
	})
	if err != nil && !errors.Is(err, git.NoErrAlreadyUpToDate) {
		return tip, err
	}
	ref, err := storage.Reference(published)
	if err != nil {
		return tip, err
	}
	return ref.Hash(), nil
}

// explain turns a failed fetch into an error that says what to do. It keeps no secret that a server may have echoed.
func explain(err error, login login, branch string) error {
	switch text := login.redact(err.Error()); {
	case errors.Is(err, transport.ErrAuthenticationRequired), errors.Is(err, transport.ErrAuthorizationFailed):
		return errors.New("the server refused access; set token or token_command to a token that can read it")
	case errors.Is(err, transport.ErrRepositoryNotFound), errors.Is(err, pktline.ErrInvalidPktLen): // Gitea refuses in prose over SSH
		return errors.New("the server has no such repository, or hides it; check the URL, and that the token or key can read it")
	case errors.Is(err, transport.ErrEmptyRemoteRepository):
		return errors.New("it has no commits yet")
	case errors.Is(err, git.NoMatchingRefSpecError{}) && branch != "":
		return fmt.Errorf("it has no branch %q; leave branch out to follow the default one", branch)
	case errors.Is(err, git.NoMatchingRefSpecError{}), errors.Is(err, plumbing.ErrReferenceNotFound):
		return errors.New("it has no default branch; set branch")
	case errors.As(err, new(*http.MaxBytesError)):
		return fmt.Errorf("the server's reply is over %d MiB before any history is sent; check the URL", maxReply>>20)
	case strings.Contains(text, "knownhosts:"), strings.Contains(text, "known_hosts"):
		return fmt.Errorf("%.300s; put the server's key in ~/.ssh/known_hosts, or in the file that SSH_KNOWN_HOSTS names", model.OneLine(text))
	case strings.Contains(text, "unable to authenticate"):
		return errNoKey
	case strings.Contains(text, "pkt-line"):
		return errors.New("the reply is not that of a SHA-1 git repository; check the URL (SHA-256 ones cannot be read)")
	default:
		return fmt.Errorf("fetching: %.300s", model.OneLine(text))
	}
}
