//go:build unix

// Package giteatest gives tests a real Gitea on loopback, which serves git over HTTPS and SSH, and its API.
package giteatest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"afterword/internal/testing/gittest"
)

// The server's one user, who owns every repository.
const (
	User     = "writer"
	password = "test-password"
)

// A Server is a running Gitea.
type Server struct {
	URL        string       // https://127.0.0.1:port
	SSHAddress string       // 127.0.0.1:port
	KnownHosts string       // a file with the server's ed25519 key alone, as OpenSSH records it; the server has others too
	CertFile   string       // the server's certificate
	Client     *http.Client // trusts that certificate

	t   testing.TB
	dir string
}

// API calls the API at path, such as "/user/repos", as User. The reply is decoded into reply, unless that is nil.
func (s *Server) API(method, path string, body, reply any) {
	s.t.Helper()
	encoded, err := json.Marshal(body)
	s.check(err)
	request, err := http.NewRequestWithContext(s.t.Context(), method, s.URL+"/api/v1"+path, bytes.NewReader(encoded))
	s.check(err)
	request.SetBasicAuth(User, password)
	request.Header.Set("Content-Type", "application/json")
	response, err := s.Client.Do(request)
	s.check(err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	s.check(err)
	if response.StatusCode >= http.StatusMultipleChoices {
		s.t.Fatalf("%s %s: %s: %s", method, path, response.Status, text)
	}
	if reply != nil {
		s.check(json.Unmarshal(text, reply))
	}
}

// Token returns a new access token with scopes such as "read:repository".
func (s *Server) Token(scopes ...string) string {
	s.t.Helper()
	var reply struct{ SHA1 string }
	s.API(http.MethodPost, "/users/"+User+"/tokens", map[string]any{"name": strings.Join(scopes, " "), "scopes": scopes}, &reply)
	return reply.SHA1
}

// CreateRepo makes an empty private repository.
func (s *Server) CreateRepo(name string) {
	s.t.Helper()
	s.API(http.MethodPost, "/user/repos", map[string]any{"name": name, "private": true, "default_branch": "main"}, nil)
}

// At sets the date of the commits that the server makes from now on.
func (s *Server) At(when time.Time) { s.write("date", []byte(when.Format(time.RFC3339)+"\n"), 0o644) }

// HTTPS returns a repository's HTTPS URL.
func (s *Server) HTTPS(name string) string { return fmt.Sprintf("%s/%s/%s.git", s.URL, User, name) }

// SSH returns a repository's SSH URL.
func (s *Server) SSH(name string) string {
	return fmt.Sprintf("ssh://git@%s/%s/%s.git", s.SSHAddress, User, name)
}

// Push force-pushes a branch of r to a repository.
func (s *Server) Push(r *gittest.Repo, name, branch string) {
	s.t.Helper()
	url := strings.Replace(s.HTTPS(name), "://", "://"+User+":"+password+"@", 1)
	r.Git("-c", "http.sslCAInfo="+s.CertFile, "push", "--quiet", "--force", url, branch)
}

func (s *Server) check(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}
