package local

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/storer"
)

// A Branch is a reference, and where it points.
type Branch struct {
	Name    string        // such as "origin/main"
	Tip     plumbing.Hash // zero if there is no such reference
	Warning string        // tells of local commits that it lacks

	ref plumbing.ReferenceName
}

func (b Branch) exists() bool { return !b.Tip.IsZero() }

// Published returns the branch called name or, without one, the default branch.
func (r *Repo) Published(name string) (Branch, error) {
	bare := r.WorkTree == ""
	if name != "" {
		return r.named(name)
	}
	first := plumbing.NewRemoteHEADReferenceName("origin")
	if bare { // nothing is checked out, so HEAD names the default branch
		first = plumbing.HEAD
	}
	for _, name := range []string{r.target(first), "main", "master", r.target(plumbing.HEAD)} {
		if name == "" {
			continue
		}
		local, remote, unpushed, err := r.copies(name)
		if unpushed && bare { // nobody works in it, so its own commits were pushed to it
			return local, err
		}
		if unpushed {
			remote.Warning = fmt.Sprintf("commits on %s count only once they are pushed to %s; "+
				"to count them now, set `branch: %[1]s`", local.Name, remote.Name)
		}
		if b := cmp.Or(remote, local); b.exists() || err != nil {
			return b, err
		}
	}
	if b, err := r.lookup(plumbing.HEAD); b.exists() || err != nil {
		return b, err
	}
	return Branch{}, errors.New("it has no commits yet, or no default branch; commit, or set branch")
}

// named prefers the remote's copy of a branch, which a fetch keeps fresh,
// unless the local one continues it.
func (r *Repo) named(name string) (Branch, error) {
	local, remote, unpushed, err := r.copies(name)
	if unpushed {
		return local, err
	}
	if b := cmp.Or(remote, local); b.exists() || err != nil {
		return b, err
	}
	for _, full := range []string{"refs/remotes/" + name, name} {
		if !strings.HasPrefix(full, "refs/") {
			continue
		}
		if b, err := r.lookup(plumbing.ReferenceName(full)); b.exists() || err != nil {
			return b, err
		}
	}
	return Branch{}, fmt.Errorf("it has no branch %q; fetch it, or leave branch out to follow the default one", name)
}

// copies returns the local and the remote copy of a branch, and whether the local one is ahead.
func (r *Repo) copies(name string) (local, remote Branch, unpushed bool, err error) {
	if local, err = r.lookup(plumbing.NewBranchReferenceName(name)); err != nil {
		return local, remote, false, err
	}
	from := cmp.Or(r.config.Section("branch").Subsection(name).Option("remote"), "origin")
	if tracking := plumbing.NewRemoteReferenceName(from, name); tracking.Validate() == nil {
		remote, err = r.lookup(tracking)
	}
	if err == nil && local.exists() && remote.exists() && local.Tip != remote.Tip {
		unpushed, err = r.continues(local.Tip, remote.Tip)
	}
	return local, remote, unpushed, err
}

// target returns the name of the branch that a symbolic reference points at, or "".
func (r *Repo) target(symbolic plumbing.ReferenceName) string {
	ref, err := r.references().Reference(symbolic)
	if err != nil {
		return ""
	}
	return strings.TrimPrefix(strings.TrimPrefix(ref.Target().String(), "refs/heads/"), "refs/remotes/origin/")
}

func (r *Repo) lookup(name plumbing.ReferenceName) (Branch, error) {
	ref, err := storer.ResolveReference(r.references(), name)
	if errors.Is(err, plumbing.ErrReferenceNotFound) {
		return Branch{}, nil
	} else if err != nil {
		return Branch{}, fmt.Errorf("reading %s: %w", name, err)
	}
	short := strings.TrimPrefix(strings.TrimPrefix(name.String(), "refs/heads/"), "refs/remotes/")
	return Branch{Name: short, Tip: ref.Hash(), ref: name}, nil
}

// continues reports whether base is among the first parents of tip.
func (r *Repo) continues(tip, base plumbing.Hash) (bool, error) {
	oldest, err := r.Objects.Commit(base)
	if err != nil {
		return false, err
	}
	for c, err := range r.Objects.FirstParents(tip) {
		if err != nil || c.Committer.When.Before(oldest.Committer.When) {
			return false, err
		}
		if c.Hash == base {
			return true, nil
		}
	}
	return false, nil
}
