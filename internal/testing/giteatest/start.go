//go:build unix

package giteatest

import (
	"bytes"
	"cmp"
	"crypto"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/rsa"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/knownhosts"
)

const (
	// requireVariable, when set, turns the skip for a machine without Gitea into a failure.
	requireVariable = "AFTERWORD_TEST_REQUIRE_GITEA"
	// programVariable names the program, where it is not on the PATH.
	programVariable = "AFTERWORD_TEST_GITEA"

	nobody       = 65534 // Gitea refuses to run as root
	startTimeout = 2 * time.Minute
)

// settings is the app.ini of a server that reaches nothing beyond loopback.
const settings = `WORK_PATH = %[1]s
[server]
PROTOCOL = https
HTTP_ADDR = 127.0.0.1
HTTP_PORT = %[2]s
ROOT_URL = https://127.0.0.1:%[2]s/
CERT_FILE = %[1]s/cert.pem
KEY_FILE = %[1]s/key.pem
START_SSH_SERVER = true
BUILTIN_SSH_SERVER_USER = git
SSH_LISTEN_HOST = 127.0.0.1
SSH_PORT = %[3]s
SSH_SERVER_HOST_KEYS = %[1]s/host_ed25519, %[1]s/host_rsa
OFFLINE_MODE = true
[git]
PATH = %[1]s/dated-git
[database]
DB_TYPE = sqlite3
[security]
INSTALL_LOCK = true
[cron.update_checker]
ENABLED = false
[log]
LEVEL = Warn
`

// datedGit is git, with the date that [Server.At] gives in place of the one that Gitea takes from the clock.
const datedGit = `#!/bin/sh
if read -r date <"${0%/*}/date"; then export GIT_AUTHOR_DATE="$date" GIT_COMMITTER_DATE="$date"; fi
exec git "$@"
`

// Start runs a new server until the test ends. It skips the test on a machine without Gitea.
func Start(t testing.TB) *Server {
	t.Helper()
	program, err := exec.LookPath(cmp.Or(os.Getenv(programVariable), "gitea"))
	if err != nil && os.Getenv(requireVariable) == "" {
		t.Skipf("Gitea is not installed; put it on the PATH, or name it in %s", programVariable)
	}
	s := &Server{t: t}
	s.check(err)
	s.dir, err = os.MkdirTemp("", "giteatest") //nolint:usetesting // t.TempDir is closed to other users
	s.check(err)
	t.Cleanup(func() { s.check(os.RemoveAll(s.dir)) })
	s.check(os.Chmod(s.dir, 0o777))

	binary, err := os.ReadFile(program) // copied, since root's own folders are closed too
	s.check(err)
	s.write("gitea", binary, 0o755)
	s.write("dated-git", []byte(datedGit), 0o755)
	s.write("date", nil, 0o644)
	webPort, sshPort := s.freePort(), s.freePort()
	s.URL, s.SSHAddress = "https://127.0.0.1:"+webPort, "127.0.0.1:"+sshPort
	s.write("app.ini", fmt.Appendf(nil, settings, s.dir, webPort, sshPort), 0o600)
	s.makeHostKeys()
	s.makeCertificate()
	s.run("migrate")
	s.run("admin", "user", "create", "--username", User, "--password", password, "--email", User+"@example.com", "--must-change-password=false")
	s.serve()
	return s
}

// write saves a file that the server's user owns, and returns its path.
func (s *Server) write(name string, content []byte, mode os.FileMode) string {
	path := filepath.Join(s.dir, name)
	s.check(os.WriteFile(path, content, mode))
	if os.Geteuid() == 0 {
		s.check(os.Chown(path, nobody, nobody))
	}
	return path
}

func (s *Server) freePort() string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	s.check(err)
	defer listener.Close()
	return fmt.Sprint(listener.Addr().(*net.TCPAddr).Port)
}

func (s *Server) makeHostKeys() {
	_, edKey, err := ed25519.GenerateKey(nil)
	s.check(err)
	rsaKey, err := rsa.GenerateKey(rand.Reader, 2048)
	s.check(err)
	for name, key := range map[string]crypto.PrivateKey{"host_ed25519": edKey, "host_rsa": rsaKey} {
		block, err := ssh.MarshalPrivateKey(key, "")
		s.check(err)
		s.write(name, pem.EncodeToMemory(block), 0o600)
	}
	public, err := ssh.NewPublicKey(edKey.Public())
	s.check(err)
	s.KnownHosts = s.write("known_hosts", []byte(knownhosts.Line([]string{s.SSHAddress}, public)+"\n"), 0o644)
}

func (s *Server) makeCertificate() {
	s.run("cert", "--host", "127.0.0.1", "--ca", "--ecdsa-curve", "P256")
	s.CertFile = filepath.Join(s.dir, "cert.pem")
	certificate, err := os.ReadFile(s.CertFile)
	s.check(err)
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(certificate)
	s.Client = &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}}}
}

func (s *Server) command(args ...string) *exec.Cmd {
	cmd := exec.Command(filepath.Join(s.dir, "gitea"), append([]string{"--config", filepath.Join(s.dir, "app.ini")}, args...)...)
	cmd.Dir, cmd.Env = s.dir, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + s.dir, "USER=gitea"}
	if os.Geteuid() == 0 {
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	}
	return cmd
}

func (s *Server) run(args ...string) {
	if out, err := s.command(args...).CombinedOutput(); err != nil {
		s.t.Fatalf("gitea %s: %v\n%s", args[0], err, out)
	}
}

// serve starts the server, and waits until it answers.
func (s *Server) serve() {
	var output bytes.Buffer
	cmd := s.command("web")
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = &output, &output, time.Second
	s.check(cmd.Start())
	exited := make(chan struct{})
	go func() {
		_ = cmd.Wait() // it is always killed, unless it fails to start, which is reported below
		close(exited)
	}()
	s.t.Cleanup(func() {
		_ = cmd.Process.Kill() // it may have exited
		<-exited
	})
	for timeout := time.After(startTimeout); ; {
		if response, err := s.Client.Get(s.URL + "/api/healthz"); err == nil {
			response.Body.Close()
			return
		}
		select {
		case <-exited:
			s.t.Fatalf("gitea web exited:\n%s", &output)
		case <-timeout:
			s.t.Fatal("gitea web does not answer")
		case <-time.After(50 * time.Millisecond):
		}
	}
}
