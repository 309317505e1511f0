//go:build unix

package gitwatch

import (
	"net/http"
	"strings"
	"testing"

	"golang.org/x/crypto/ssh"

	"afterword/internal/model"
	"afterword/internal/testing/giteatest"
)

func TestMirrorsOfARealGitea(t *testing.T) {
	server, r := giteatest.Start(t), edited(t)
	server.CreateRepo("docs")
	user, key := newKey(t)
	deployKey := map[string]any{"title": "afterword", "key": string(ssh.MarshalAuthorizedKey(user.PublicKey())), "read_only": true}
	server.API(http.MethodPost, "/repos/"+giteatest.User+"/docs/keys", deployKey, nil)
	overHTTPS := Settings{Repo: server.HTTPS("docs"), Token: model.Secret(server.Token("read:repository"))}
	overSSH := Settings{Repo: server.SSH("docs"), SSHKey: key}
	fails := func(s Settings, want string) {
		t.Helper()
		_, err := Open(t.Context(), s, t.TempDir())
		wantError(t, err, want)
	}

	fails(overHTTPS, "certificate")
	defer func(transport http.RoundTripper) { http.DefaultTransport = transport }(http.DefaultTransport)
	http.DefaultTransport = server.Client.Transport
	t.Setenv("SSH_KNOWN_HOSTS", server.KnownHosts)
	fails(overHTTPS, "no commits yet")

	httpsDir, sshDir := t.TempDir(), t.TempDir()
	for _, step := range []func(){
		func() {},
		func() {}, // nothing new
		func() { r.Commit("Three", files{"b.md": page("B2", "beta")}) },
		func() { r.Git("commit", "--amend", "--message", "Forced") },
		func() { r.Git("reset", "--hard", "HEAD~2") },
	} {
		step()
		server.Push(r, "docs", "main")
		wantMirrored(t, overHTTPS, httpsDir, r)
		wantMirrored(t, overSSH, sshDir, r)
	}

	_, strangersKey := newKey(t)
	fails(Settings{Repo: overHTTPS.Repo}, "refused access")
	fails(Settings{Repo: overHTTPS.Repo, Token: model.Secret(strings.Repeat("0", 40))}, "refused access")
	fails(Settings{Repo: server.HTTPS("other"), Token: overHTTPS.Token}, "no such repository")
	fails(Settings{Repo: overSSH.Repo, SSHKey: strangersKey}, "set ssh_key")
	fails(Settings{Repo: server.SSH("other"), SSHKey: key}, "no such repository")
	fails(Settings{Repo: overSSH.Repo, SSHKey: key, Branch: "gone"}, `no branch "gone"`)
}
