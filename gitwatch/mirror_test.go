package gitwatch

import (
	"context"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"encoding/pem"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	sshserver "github.com/gliderlabs/ssh"
	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/knownhosts"

	"afterword/internal/testing/gittest"
)

const token = "s3cret-t0ken"

// gitBackend is git's own HTTP server for r.
func gitBackend(t *testing.T, r *gittest.Repo) http.Handler {
	git, err := exec.LookPath("git")
	check(t, err)
	return &cgi.Handler{
		Path: git, Args: []string{"http-backend"}, Stderr: io.Discard,
		Env: []string{"GIT_PROJECT_ROOT=" + r.Dir, "GIT_HTTP_EXPORT_ALL=1"},
	}
}

// serveHTTP serves r to those who have the token, and returns its URL.
func serveHTTP(t *testing.T, r *gittest.Repo) string {
	backend := gitBackend(t, r)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		if _, password, _ := req.BasicAuth(); password != token {
			http.Error(w, "bad password "+password, http.StatusUnauthorized)
			return
		}
		backend.ServeHTTP(w, req)
	}))
	t.Cleanup(server.Close)
	return server.URL + "/.git"
}

func wantMirrored(t *testing.T, s Settings, dir string, source *gittest.Repo) {
	t.Helper()
	repo, err := Open(t.Context(), s, dir)
	check(t, err)
	defer repo.Close()
	equal(t, "commits", readAll(t, repo), readAll(t, open(t, Settings{Repo: source.Dir, Branch: s.Branch})))
	equal(t, "work tree", repo.WorkTree(), "")
}

func TestMirrorFollowsTheRemote(t *testing.T) {
	r, dir := edited(t), filepath.Join(t.TempDir(), "mirror")
	s := Settings{Repo: serveHTTP(t, r), Token: token}
	for _, step := range []func(){
		func() {},
		func() {}, // nothing new
		func() { r.Commit("Three", files{"b.md": page("B2", "beta")}) },
		func() { r.Git("commit", "--amend", "--message", "Forced") },
		func() { r.Git("reset", "--hard", "HEAD~2") },
		func() { r.Git("branch", "live", "HEAD~1"); s.Branch = "live" },
		func() { check(t, os.WriteFile(filepath.Join(dir, "refs/heads/published"), nil, 0o600)) }, // a crash
		func() { check(t, os.RemoveAll(filepath.Join(dir, "objects"))) },
	} {
		step()
		wantMirrored(t, s, dir, r)
	}
}

func TestWaysToGiveAToken(t *testing.T) {
	r := site(t)
	url := serveHTTP(t, r)
	r.Write(files{"token": token + "\n"})
	for _, s := range []Settings{
		{Repo: url, TokenCommand: []string{"cat", "token"}, Dir: r.Dir},
		{Repo: strings.Replace(url, "://", "://user:"+token+"@", 1)},
	} {
		dir := t.TempDir()
		wantMirrored(t, s, dir, r)
		equal(t, "location", s.Location(), url)
		check(t, filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
			if content, _ := os.ReadFile(path); strings.Contains(string(content), token) {
				t.Errorf("%s holds the token", path)
			}
			return err
		}))
	}
}

func TestFailedFetchesNameTheCureAndNoSecret(t *testing.T) {
	url := serveHTTP(t, site(t))
	echo := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		_, password, _ := req.BasicAuth()
		text := req.URL.Path + password + req.Header.Get("Authorization")
		if req.URL.Path == "/info/refs" {
			http.Error(w, text, http.StatusBadGateway)
			return
		}
		fmt.Fprintf(w, "%04xERR %s", len(text)+8, text) // git's own form of an error
	}))
	defer echo.Close()
	sha256 := gittest.New(t)
	check(t, os.RemoveAll(filepath.Join(sha256.Dir, ".git")))
	sha256.Git("init", "--object-format=sha256")
	sha256.Commit("Start", nil)
	withPassword := func(url string) string { return strings.Replace(url, "://", "://user:"+token+"@", 1) }
	for want, s := range map[string]Settings{
		"refused access":     {Repo: url, Token: token + "-expired"},
		"no such repository": {Repo: withPassword(url) + "/other"},
		`no branch "gone"`:   {Repo: url, Token: token, Branch: "gone"},
		"no commits yet":     {Repo: serveHTTP(t, gittest.New(t)), Token: token},
		"SHA-256":            {Repo: serveHTTP(t, sha256), Token: token},
		"502":                {Repo: withPassword(echo.URL)},
		"fetching: /docs":    {Repo: withPassword(echo.URL) + "/docs"},
		"server's key":       {Repo: withPassword(echo.URL) + "/known_hosts"},
		"move that to token": {Repo: echo.URL + "/docs?access_token=" + token},
		"not a valid URL":    {Repo: withPassword(url) + "%zz"},
		"exit status 3":      {Repo: url, TokenCommand: []string{"sh", "-c", "echo " + token + " >&2; exit 3"}},
		"as a list":          {Repo: url, TokenCommand: []string{"echo " + token}},
		"printed 2 words":    {Repo: url, TokenCommand: []string{"echo", "token:", token}},
	} {
		_, err := Open(t.Context(), s, t.TempDir())
		if wantError(t, err, want); err != nil && strings.Contains(err.Error(), token) {
			t.Errorf("the error holds the token: %v", err)
		}
	}
}

func TestAHangingServerIsLeftBehind(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, req *http.Request) {
		cancel()
		<-req.Context().Done()
	}))
	defer server.Close()
	_, err := Open(ctx, Settings{Repo: server.URL}, t.TempDir())
	wantError(t, err, context.Canceled.Error())
}

func newKey(t *testing.T) (signer ssh.Signer, file string) {
	_, private, err := ed25519.GenerateKey(nil)
	check(t, err)
	signer, err = ssh.NewSignerFromKey(private)
	check(t, err)
	block, err := ssh.MarshalPrivateKey(private, "")
	check(t, err)
	file = filepath.Join(t.TempDir(), "key")
	check(t, os.WriteFile(file, pem.EncodeToMemory(block), 0o600))
	return signer, file
}

// serveSSH serves the holder of a key, and returns the server's address.
func serveSSH(t *testing.T, host ssh.Signer, user ssh.PublicKey, handler sshserver.Handler) string {
	server := &sshserver.Server{
		PublicKeyHandler: func(_ sshserver.Context, key sshserver.PublicKey) bool { return sshserver.KeysEqual(key, user) },
		Handler:          handler,
	}
	preferred, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader) // by the client, unless it heeds known_hosts
	check(t, err)
	unlisted, err := ssh.NewSignerFromKey(preferred)
	check(t, err)
	server.AddHostKey(unlisted)
	server.AddHostKey(host)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	go server.Serve(listener) //nolint:errcheck // it ends with an error when closed
	t.Cleanup(func() { server.Close() })
	return listener.Addr().String()
}

func TestMirrorOverSSH(t *testing.T) {
	r := edited(t)
	host, wrongKey := newKey(t)
	impostor, _ := newKey(t)
	user, key := newKey(t)
	address := serveSSH(t, host, user.PublicKey(), func(session sshserver.Session) {
		cmd := exec.Command("git", "upload-pack", r.Dir)
		cmd.Stdin, cmd.Stdout = session, session
		_ = cmd.Run() // the client reports any failure
	})
	known := filepath.Join(t.TempDir(), "known_hosts")
	t.Setenv("SSH_KNOWN_HOSTS", known)
	fails := func(key, want string) {
		_, err := Open(t.Context(), Settings{Repo: "ssh://git@" + address + "/docs", SSHKey: key}, t.TempDir())
		wantError(t, err, want)
	}

	check(t, os.WriteFile(known, nil, 0o600))
	fails(key, "put the server's key in")
	check(t, os.WriteFile(known, []byte(knownhosts.Line([]string{address}, impostor.PublicKey())+"\n"), 0o600))
	fails(key, "key mismatch")
	check(t, os.WriteFile(known, []byte(knownhosts.Line([]string{address}, host.PublicKey())+"\n"), 0o600))
	fails(wrongKey, "set ssh_key")
	fails(known, "ssh_key: not the path")
	wantMirrored(t, Settings{Repo: "ssh://git@" + address + "/docs", SSHKey: key}, t.TempDir(), r)
}

func TestAMirrorRecoversFromAFetchKilledInItsIndex(t *testing.T) {
	source := gittest.New(t)
	source.Commit("One", gittest.Files{"a.md": "one"})
	s, dir, killed := Settings{Repo: serveHTTP(t, source), Token: token}, t.TempDir(), t.TempDir()
	wantMirrored(t, s, dir, source)
	if err := os.CopyFS(killed, os.DirFS(dir)); err != nil {
		t.Fatal(err)
	}
	source.Commit("Two", gittest.Files{"a.md": "two"})
	wantMirrored(t, s, dir, source)
	indexes, _ := filepath.Glob(filepath.Join(dir, "objects/pack/*.idx"))
	for _, index := range indexes { // the new one is left empty, and with no pack
		if file, err := os.OpenFile(strings.Replace(index, dir, killed, 1), os.O_CREATE|os.O_EXCL, 0o600); err == nil {
			file.Close()
		}
	}
	wantMirrored(t, s, killed, source)
}

func TestAMirrorOfManyPacksIsFetchedAfresh(t *testing.T) {
	r, dir := site(t), t.TempDir()
	s := Settings{Repo: serveHTTP(t, r), Token: token}
	wantMirrored(t, s, dir, r)
	for i := range 99 {
		check(t, os.WriteFile(filepath.Join(dir, fmt.Sprintf("objects/pack/pack-%040x.pack", i+1)), nil, 0o600))
	}
	wantMirrored(t, s, dir, r)
	packs, _ := filepath.Glob(filepath.Join(dir, "objects/pack/*.pack"))
	equal(t, "packs", len(packs), 1)
}
