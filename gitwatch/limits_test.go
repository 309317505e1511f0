package gitwatch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	sshserver "github.com/gliderlabs/ssh"
	"github.com/go-git/go-git/v5/plumbing/format/pktline"
	"golang.org/x/crypto/ssh/knownhosts"

	"afterword/gitwatch/internal/objects"
	"afterword/internal/model"
	"afterword/internal/testing/gittest"
)

func TestOversizedHistoriesAreRefused(t *testing.T) {
	for want, build := range map[string]func(*gittest.Repo){
		"changes over 100000 documents": func(r *gittest.Repo) {
			r.CommitSharedTrees(gittest.SharedTrees{Dir: "docs", Width: 100, Depth: 3, Extension: ".md"})
		},
		"changes over 2000000 files": func(r *gittest.Repo) {
			r.CommitSharedTrees(gittest.SharedTrees{Dir: "src", Width: 100, Depth: 6, Extension: ".go"})
		},
		"a path of over 4096 bytes": func(r *gittest.Repo) {
			r.CommitSharedTrees(gittest.SharedTrees{Dir: strings.Repeat("d", 4090), Width: 1, Depth: 2})
		},
		"changes to documents take over": func(r *gittest.Repo) {
			for i := range 10 {
				r.CommitSharedTrees(gittest.SharedTrees{Dir: "docs", Width: 300, Depth: 2, Extension: ".md", Content: fmt.Sprint(i)})
			}
		},
	} {
		t.Run(want, func(t *testing.T) {
			r := site(t)
			build(r)
			repo := open(t, Settings{Repo: r.Dir})
			_, _, err := repo.Advance(History{}, tip(t, repo), Period{})
			if wantError(t, err, want); !errors.Is(repo.Err(), objects.ErrOverBudget) {
				t.Errorf("Err() = %v", repo.Err())
			}
		})
	}
}

func TestAnIncludedFileIsFoundAmongManyOthers(t *testing.T) {
	r := site(t)
	r.Commit("Include", files{"code.rst": ".. literalinclude:: src/file77.py\n"})
	r.CommitSharedTrees(gittest.SharedTrees{Dir: "src", Width: 100, Depth: 1, Extension: ".py", Content: "print(1)"})
	equal(t, "changes", last(watch(t, r).pass(), material), map[string]bool{"src/file77.py": true})
}

func TestAnEndlessWalkStopsTheRepo(t *testing.T) {
	r := site(t)
	repo := open(t, Settings{Repo: r.Dir})
	tree, err := repo.Tree(r.CommitSharedTrees(gittest.SharedTrees{Dir: "src", Width: 100, Depth: 6}))
	check(t, err)
	check(t, fs.WalkDir(tree, ".", func(string, fs.DirEntry, error) error { return nil })) // it passes over errors
	wantError(t, repo.Err(), "visits over 2000000 files")
}

func TestATreeStopsWithItsContext(t *testing.T) {
	r := site(t)
	ctx, cancel := context.WithCancel(t.Context())
	repo, err := Open(ctx, Settings{Repo: r.Dir}, "")
	check(t, err)
	defer repo.Close()
	tree, err := repo.Tree(r.Head())
	check(t, err)
	_, err = fs.ReadDir(tree, ".")
	check(t, err)
	cancel()
	if _, err := fs.ReadDir(tree, "."); !errors.Is(err, context.Canceled) {
		t.Errorf("a folder that was listed before: %v", err)
	}
}

func TestAMirrorLeavesOutFilesTooLargeToRebuild(t *testing.T) {
	r := site(t)
	huge := strings.Repeat("0123456789abcdef", 65<<16)
	r.Commit("Data", files{"data.txt": huge})
	r.Commit("More data", files{"data.txt": huge + "more", "a.md": proposed})
	r.Git("gc", "--quiet")
	repo, err := Open(t.Context(), Settings{Repo: serveHTTP(t, r), Token: token}, t.TempDir())
	check(t, err)
	defer repo.Close()
	w := watcher{commits: readAll(t, repo)}
	equal(t, "changes", last(&w, func(c model.Change) bool { return c.Diff.Words > 0 }), map[string]bool{"a.md": true, "data.txt": false})
}

func TestAMirrorIndexesDeltasThatNameTheirBases(t *testing.T) {
	r := edited(t)
	backend := gitBackend(t, r)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		reply := httptest.NewRecorder()
		backend.ServeHTTP(reply, req)
		w.Header().Set("Content-Type", reply.Header().Get("Content-Type"))
		fmt.Fprint(w, strings.Replace(reply.Body.String(), "ofs-delta", "no-offset", 1))
	}))
	defer server.Close()
	wantMirrored(t, Settings{Repo: server.URL + "/.git"}, t.TempDir(), r)
}

func TestATooLongListOfBranchesIsRefused(t *testing.T) {
	advertise := func(w io.Writer) { // 66 MiB
		hash, name := strings.Repeat("1", 40), strings.Repeat("x", 60_000)
		line := hash + " HEAD\x00ofs-delta\n"
		for range 1150 {
			fmt.Fprintf(w, "%04x%s", len(line)+4, line)
			line = hash + " refs/heads/" + name + "\n"
		}
		fmt.Fprint(w, "0000")
	}
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { advertise(w) }))
	defer web.Close()

	host, _ := newKey(t)
	user, key := newKey(t)
	address := serveSSH(t, host, user.PublicKey(), func(session sshserver.Session) { advertise(session) })
	known := filepath.Join(t.TempDir(), "known_hosts")
	check(t, os.WriteFile(known, []byte(knownhosts.Line([]string{address}, host.PublicKey())+"\n"), 0o600))
	t.Setenv("SSH_KNOWN_HOSTS", known)

	daemon, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	defer daemon.Close()
	go func() {
		if conn, err := daemon.Accept(); err == nil {
			defer conn.Close()
			pktline.NewScanner(conn).Scan() // the request
			advertise(conn)
		}
	}()

	for _, url := range []string{web.URL, "ssh://git@" + address + "/docs", "git://" + daemon.Addr().String() + "/docs"} {
		_, err := Open(t.Context(), Settings{Repo: url, SSHKey: key}, t.TempDir())
		wantError(t, err, "reply is over 64 MiB")
	}
}
