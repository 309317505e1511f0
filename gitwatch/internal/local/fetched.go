package local

import (
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/transport"
)

// LastFetched returns when a copy of a remote's branch is last known to have been
// the same as the remote's own. It reports false for a branch that is no such copy.
//
// Git does not record this, so it is read from files that only a successful clone,
// fetch or push of this branch writes. The time of packed-refs or of a reflog says
// nothing, since `git gc` rewrites them.
func (r *Repo) LastFetched(b Branch) (last time.Time, isCopy bool) {
	remote, name, isCopy := r.upstream(b)
	if !isCopy {
		return last, false
	}
	last = r.created()
	evidence := []string{filepath.Join(r.common, filepath.FromSlash(b.ref.String()))} // written whenever the branch moves
	for _, dir := range []string{r.private, r.common} {
		if file := filepath.Join(dir, "FETCH_HEAD"); listsBranch(file, b.Tip, name, r.RemoteURL(remote)) {
			evidence = append(evidence, file)
		}
	}
	for _, file := range evidence {
		if info, err := os.Stat(file); err == nil && info.ModTime().After(last) {
			last = info.ModTime()
		}
	}
	return last, true
}

// upstream returns the remote that b is fetched from, and the branch's name there.
// A bare repository's branches are its own, unless it is a mirror or someone fetches into it.
func (r *Repo) upstream(b Branch) (remote, name string, ok bool) {
	bare, origin := r.WorkTree == "", r.config.Section("remote").Subsection("origin")
	fetched := origin.HasOption("url") && exists(filepath.Join(r.common, "FETCH_HEAD"))
	if bare && !fetched && origin.Option("mirror") != "true" {
		return "", "", false
	}
	for _, remote := range r.config.Section("remote").Subsections {
		if name, ok := strings.CutPrefix(b.ref.String(), "refs/remotes/"+remote.Name+"/"); ok {
			return remote.Name, name, true
		}
	}
	return "origin", b.Name, bare || b.ref.IsRemote()
}

// created returns when the repository was cloned: the time of the oldest of the files that a clone writes.
func (r *Repo) created() (oldest time.Time) {
	for _, name := range []string{"description", "config", "HEAD", "packed-refs", "refs/remotes/origin/HEAD"} {
		if info, err := os.Stat(filepath.Join(r.common, name)); err == nil && (oldest.IsZero() || info.ModTime().Before(oldest)) {
			oldest = info.ModTime()
		}
	}
	return oldest
}

// listsBranch reports whether a FETCH_HEAD file says that the branch at url stood at tip. Every fetch
// empties the file first, and then lists what it found, new or not, as "hash\t\tbranch 'main' of url".
func listsBranch(fetchHead string, tip plumbing.Hash, branch, url string) bool {
	text, _ := os.ReadFile(fetchHead) // absent until the first fetch
	for line := range strings.Lines(string(text)) {
		if rest, ok := strings.CutPrefix(line, tip.String()); ok {
			// Only the paths' ends are compared, since git's insteadOf setting rewrites the start of a URL.
			if _, from, ok := strings.Cut(rest, "\tbranch '"+branch+"' of "); ok && strings.HasSuffix(repoPath(from), repoPath(url)) {
				return true
			}
		}
	}
	return false
}

// repoPath returns a URL's path as FETCH_HEAD would have it, with a slash in front.
func repoPath(url string) string {
	e, err := transport.NewEndpoint(strings.TrimSpace(url))
	if err != nil {
		return url
	}
	return "/" + strings.Trim(strings.TrimSuffix(strings.TrimRight(e.Path, "/"), ".git"), "/")
}
