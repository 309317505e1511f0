package config

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"afterword/gitwatch"
	"afterword/internal/redirect"
)

// The settings whose paths lead on to other places.
const (
	repoKey       = "repo"
	googleKeyFile = ".key_file" // how its key ends
)

const googleTokenURL = "https://oauth2.googleapis.com/token"

var errLeavesFolders = errors.New("it leads out of sites_query.allow.folders, by a symbolic link or by git's own pointers")

// limits are what a site from a row must still be held to when it is read.
type limits struct {
	folders   []string
	paths     []namedPath // those that the row gave
	ownSkills bool        // the row says where its skills are
}

type namedPath struct{ key, path string }

func (l *limits) names(key string) bool {
	return l != nil && slices.ContainsFunc(l.paths, func(p namedPath) bool { return p.key == key })
}

// Confine comes before each reading of a site's repository, skills or traffic. For a site from a row, it checks
// where the row's paths lead on the disk as it is now, and returns a context that follows no redirect to another host.
func (s Site) Confine(ctx context.Context) (context.Context, error) {
	if s.limits == nil {
		return ctx, nil
	}
	w := linkWalk{seen: map[string]bool{}}
	for _, folder := range s.limits.folders {
		if resolved, err := filepath.EvalSymlinks(folder); err == nil {
			w.folders = append(w.folders, resolved)
		}
	}
	for _, p := range s.limits.paths {
		if err := w.checkSetting(ctx, p); err != nil {
			return ctx, fmt.Errorf("sites_query: %s: %w", p.key, err)
		}
	}
	return redirect.SameHost(ctx), nil
}

// A linkWalk follows every symbolic link under some paths, to see that none leaves the folders.
type linkWalk struct {
	folders []string
	seen    map[string]bool
}

func (w linkWalk) checkSetting(ctx context.Context, p namedPath) error {
	paths := []string{p.path}
	if p.key == repoKey { // of a checkout, only git's own folders are read
		paths = gitwatch.Folders(p.path)
	}
	for _, path := range paths {
		if err := w.check(ctx, path); err != nil {
			return err
		}
	}
	if !strings.HasSuffix(p.key, googleKeyFile) {
		return nil
	}
	key, _ := os.ReadFile(p.path) // the traffic reader reports a missing one
	return checkGoogleKey(key)
}

func (w linkWalk) check(ctx context.Context, path string) error {
	resolved, err := filepath.EvalSymlinks(path)
	switch {
	case err != nil || w.seen[resolved]:
		return nil //nolint:nilerr // what cannot be reached cannot be read, and its reader says so
	case !inFolders(w.folders, resolved):
		return errLeavesFolders
	}
	w.seen[resolved] = true
	return filepath.WalkDir(resolved, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case errors.Is(err, fs.ErrNotExist): // git is tidying up
			return nil
		case err != nil:
			return err
		case entry.Type()&fs.ModeSymlink != 0:
			return w.check(ctx, name)
		}
		return ctx.Err()
	})
}

// checkGoogleKey refuses a service account's key that would have the worker sign in at a server of the row's choosing.
func checkGoogleKey(content []byte) error {
	var key struct {
		TokenURL string `json:"token_uri"`
	}
	_ = json.Unmarshal(content, &key) // the traffic reader reports a broken one
	if key.TokenURL != "" && key.TokenURL != googleTokenURL {
		return errors.New("the token_uri of a row's key must be " + googleTokenURL)
	}
	return nil
}
