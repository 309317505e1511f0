package gitwatch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/transport"

	"afterword/gitwatch/internal/local"
	"afterword/gitwatch/internal/mirror"
	"afterword/gitwatch/internal/objects"
)

// ErrOverBudget is wrapped by the error for a repository that is past one of the limits of size.
var ErrOverBudget = objects.ErrOverBudget

// A Repo is a repository's published branch, as it stood when it was opened.
// It is for one goroutine at a time.
type Repo struct {
	objects *objects.Reader
	branch  local.Branch
	origin  string      // the URL it was cloned from, if any; may hold credentials
	local   *local.Repo // nil for a mirror

	listed map[string][]string // see rememberFiles
}

// Open opens the repository that s names. A URL is first fetched into the
// folder mirrorDir, which is the site's own; a local path is only ever read.
//
// As with a database transaction, ctx covers the Repo's whole life. Once it is done,
// or the repository has passed one of the limits of size, all reading fails.
func Open(ctx context.Context, s Settings, mirrorDir string) (*Repo, error) {
	if err := s.Validate(); err != nil {
		return nil, err
	}
	var r *Repo
	e, err := s.endpoint()
	if err == nil && e.Protocol == "file" {
		r, err = openLocal(ctx, s)
	} else if err == nil {
		r, err = openMirror(ctx, s, e, mirrorDir)
	}
	if err != nil {
		return nil, fmt.Errorf("repository %s: %w", s.Location(), err)
	}
	return r, nil
}

// Folders returns the folders that the history at a local path would be read from. They may lie above
// the path, or wherever a linked work tree or an alternates file points.
func Folders(path string) []string { return local.Folders(path) }

func openLocal(ctx context.Context, s Settings) (*Repo, error) {
	repo, err := local.Open(ctx, s.Location())
	if err != nil {
		return nil, err
	}
	r := &Repo{objects: repo.Objects, origin: repo.RemoteURL("origin"), local: repo}
	if err = repo.CheckComplete(); err == nil {
		r.branch, err = repo.Published(s.Branch)
	}
	if err != nil {
		return nil, errors.Join(err, r.Close())
	}
	return r, nil
}

func openMirror(ctx context.Context, s Settings, e *transport.Endpoint, dir string) (*Repo, error) {
	remote := mirror.Remote{URL: s.Repo, Endpoint: e, Branch: s.Branch, Token: s.Token, TokenCommand: s.TokenCommand, SSHKey: s.SSHKey, Dir: s.Dir}
	tip, err := mirror.Fetch(ctx, remote, dir)
	if err != nil {
		return nil, err
	}
	return &Repo{objects: objects.Open(ctx, dir), origin: s.Repo, branch: local.Branch{Name: cmp.Or(s.Branch, "HEAD"), Tip: tip}}, nil
}

// Close releases the repository's files. Its trees stop working too.
func (r *Repo) Close() error { return r.objects.Close() }

// Err returns why reading has stopped, or nil if it has not. Check it after handing a
// tree to code that passes over unreadable files, which would take part of it for the whole.
func (r *Repo) Err() error { return r.objects.Err() }

// WorkTree returns the checkout's top folder, or "" if it is bare or mirrored.
func (r *Repo) WorkTree() string {
	if r.local == nil {
		return ""
	}
	return r.local.WorkTree
}

// Branch names the branch that is followed, such as "origin/main".
func (r *Repo) Branch() string { return r.branch.Name }

// Warning tells of local commits that are not followed. It is usually empty.
func (r *Repo) Warning() string { return r.branch.Warning }

// KnownUntil returns the time, now at the latest, up to which the repository is sure to show
// what was published. A copy of a remote's branch is only as fresh as its last successful
// fetch. A later failed one erases that evidence, so callers keep the latest time that they got.
func (r *Repo) KnownUntil(now time.Time) time.Time {
	if r.local != nil {
		if fetched, isCopy := r.local.LastFetched(r.branch); isCopy && fetched.Before(now) {
			return fetched.UTC().Truncate(time.Second)
		}
	}
	return now
}

// Tree returns the files of a commit; for "", none. Symbolic links are followed
// while they stay inside it, and submodules are left out. See [Repo.Err].
func (r *Repo) Tree(commit string) (fs.FS, error) { return r.objects.FS(plumbing.NewHash(commit)) }

// Head returns the newest first-parent commit made by now, or "" if there is
// none. It reads no commit if the branch's tip is last.
func (r *Repo) Head(now time.Time, last string) (string, error) {
	if r.branch.Tip.String() == last {
		return last, nil
	}
	for c, err := range r.objects.FirstParents(r.branch.Tip) {
		if err != nil {
			return "", err
		}
		if !c.Committer.When.After(now) {
			return c.Hash.String(), nil
		}
	}
	return "", nil
}

// CommitURL returns the address that a commit's hash completes, or "" if the host is unknown.
func (r *Repo) CommitURL() string {
	e, err := transport.NewEndpoint(r.origin)
	if err != nil {
		return ""
	}
	host := strings.ToLower(e.Host)
	name, _, _ := strings.Cut(e.Path, "?")
	name = strings.TrimSuffix(strings.Trim(name, "/"), ".git")
	switch host {
	case "github.com", "codeberg.org", "gitea.com":
		return "https://" + host + "/" + name + "/commit/"
	case "gitlab.com":
		return "https://" + host + "/" + name + "/-/commit/"
	case "bitbucket.org":
		return "https://" + host + "/" + name + "/commits/"
	}
	return ""
}
