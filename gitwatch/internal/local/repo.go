// Package local reads a checkout or a bare repository on disk: its settings, its
// published branch and its uncommitted changes. It never writes to one.
package local

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/plumbing/format/config"
	"github.com/go-git/go-git/v5/plumbing/storer"
	"github.com/go-git/go-git/v5/storage/filesystem"
	"github.com/go-git/go-git/v5/storage/filesystem/dotgit"

	"afterword/gitwatch/internal/objects"
	"afterword/internal/userpath"
)

// A Repo is a repository on disk.
type Repo struct {
	gitDirs
	Objects *objects.Reader
	config  *config.Config
}

// gitDirs are the folders of one repository.
type gitDirs struct {
	WorkTree string // empty if bare
	private  string // holds HEAD and the index
	common   string // holds objects, branches and config; differs from private in a linked work tree
}

// Open opens the repository that is at path, or that holds it. The caller closes its Objects.
// It does without git.PlainOpen, which refuses harmless extensions and settings.
func Open(ctx context.Context, path string) (*Repo, error) {
	dirs, err := findGitDirs(path)
	if err != nil {
		return nil, err
	}
	cfg, err := readConfig(filepath.Join(dirs.common, "config"))
	if err != nil {
		return nil, err
	}
	for _, option := range cfg.Section("extensions").Options {
		if err := checkExtension(strings.ToLower(option.Key), strings.ToLower(option.Value)); err != nil {
			return nil, err
		}
	}
	return &Repo{dirs, objects.Open(ctx, dirs.common), cfg}, nil
}

// Folders returns every folder of git's that Open would read, or none if it would find no repository.
func Folders(path string) []string {
	dirs, err := findGitDirs(path)
	if err != nil {
		return nil
	}
	return append(objects.Folders(dirs.common), dirs.private, dirs.common)
}

// RemoteURL returns a remote's URL, which may hold credentials, or "" if it has none.
func (r *Repo) RemoteURL(remote string) string {
	return r.config.Section("remote").Subsection(remote).Option("url")
}

// CheckoutOf returns the top of the checkout that holds path, or "" if none does.
func CheckoutOf(path string) string {
	dirs, _ := findGitDirs(path) // blank on failure
	return dirs.WorkTree
}

// findGitDirs finds the repository that is at path, or that holds it.
func findGitDirs(path string) (gitDirs, error) {
	dir, err := filepath.Abs(path)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return gitDirs{}, errors.New("no such folder; set repo to a checkout or a URL")
	} else if err != nil {
		return gitDirs{}, err
	}
	for {
		if dot := filepath.Join(dir, ".git"); exists(dot) {
			private := followPointer(dot, dot)
			if !exists(filepath.Join(private, "HEAD")) {
				return gitDirs{}, fmt.Errorf("%s leads to no repository; clone again, or run `git worktree repair`", dot)
			}
			return gitDirs{dir, private, followPointer(filepath.Join(private, "commondir"), private)}, nil
		}
		if exists(filepath.Join(dir, "HEAD")) && exists(filepath.Join(dir, "objects")) {
			return gitDirs{"", dir, dir}, nil
		}
		if dir == filepath.Dir(dir) {
			return gitDirs{}, errors.New("not a git repository, nor inside one; set repo to a checkout or a URL")
		}
		dir = filepath.Dir(dir)
	}
}

// followPointer returns the folder that file names, or otherwise if there is no such file.
func followPointer(file, otherwise string) string {
	text, err := os.ReadFile(file)
	if err != nil {
		return otherwise
	}
	return userpath.Resolve(filepath.Dir(file), strings.TrimSpace(strings.TrimPrefix(string(text), "gitdir:")))
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// references returns go-git's storage, which is used for branches alone.
func (d gitDirs) references() storer.ReferenceStorer {
	files := dotgit.NewRepositoryFilesystem(osfs.New(d.private), osfs.New(d.common))
	return filesystem.NewStorage(files, cache.NewObjectLRU(0))
}

// readConfig reads a file of git's settings. One that is missing sets nothing.
func readConfig(file string) (*config.Config, error) {
	text, err := os.ReadFile(file)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	cfg := config.New()
	if config.NewDecoder(bytes.NewReader(text)).Decode(cfg) != nil { // its text may quote a credential
		return nil, fmt.Errorf("cannot parse %s; mend it, or set repo to the URL", file)
	}
	return cfg, nil
}

// checkExtension refuses the formats that would be misread.
func checkExtension(key, value string) error {
	switch key {
	case "noop", "noop-v1", "worktreeconfig", "relativeworktrees", "preciousobjects", "compatobjectformat", "partialclone":
	case "objectformat":
		if value != "sha1" {
			return errors.New("its objects are named by SHA-256, which afterword cannot read; " +
				"follow a SHA-1 copy, made with `git fast-export` and `git fast-import`")
		}
	case "refstorage":
		if value != "files" {
			return errors.New("its branches are kept in a reftable, which afterword cannot read; " +
				"run `git refs migrate --ref-format=files`, or set repo to the URL")
		}
	default:
		return fmt.Errorf("it uses the git extension %q, which afterword cannot read; set repo to the URL", key)
	}
	return nil
}

// CheckComplete refuses a clone that lacks part of the history.
func (r *Repo) CheckComplete() error {
	if info, err := os.Stat(filepath.Join(r.common, "shallow")); err == nil && info.Size() > 0 {
		return errors.New("it is a shallow clone, so earlier changes are missing; " +
			"run `git fetch --unshallow`, or in GitHub Actions give actions/checkout `fetch-depth: 0`")
	}
	for _, remote := range r.config.Section("remote").Subsections {
		filter := remote.Option("partialclonefilter")
		limit, _ := strconv.Atoi(strings.TrimPrefix(filter, "blob:limit=")) // 0 for other filters
		if filter != "" && limit < objects.MaxBlob {
			return fmt.Errorf("it is a partial clone (%s), so earlier versions of files are missing; "+
				"clone it without --filter, or set repo to the URL", filter)
		}
	}
	return nil
}
