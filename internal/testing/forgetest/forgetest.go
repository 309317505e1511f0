// Package forgetest stands in for GitHub and GitLab on loopback, as their API descriptions give them.
package forgetest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"sync"
	"testing"
)

// What a server knows.
const (
	Repo  = "acme/docs"
	Token = "Fq3planted-TOKEN_8d1w5Zr"
	Self  = 7 // the ID of the token's account
)

// A PullRequest is one of Repo's. Its number is its place among them, from 1.
type PullRequest struct {
	Title, Description string
	Commits            []string // the last is the one that merging it made
	Open               bool
}

// A Comment is on the pull request of some number.
type Comment struct {
	Number, Author int
	Body           string
}

// A Server is a forge with one repository.
type Server struct {
	Kind   string // its key in the settings
	APIURL string

	mu        sync.Mutex
	pulls     []PullRequest
	comments  []Comment // a comment's ID is its place, from 1
	requests  []string
	intercept Interceptor
}

// An Interceptor answers in a server's place, and may call it.
type Interceptor func(w http.ResponseWriter, r *http.Request, server http.Handler)

// Each runs a test with a new GitHub, and with a new GitLab.
func Each(t *testing.T, test func(*testing.T, *Server)) {
	t.Run("github", func(t *testing.T) { test(t, GitHub(t)) })
	t.Run("gitlab", func(t *testing.T) { test(t, GitLab(t)) })
}

func (s *Server) start(t testing.TB, prefix string, routes http.Handler) {
	api := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer "+Token {
			refuse(w, http.StatusUnauthorized, "Bad credentials")
			return
		}
		http.StripPrefix(prefix, routes).ServeHTTP(w, r)
	})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.requests = append(s.requests, r.Method+" "+r.URL.Path); s.intercept != nil {
			s.intercept(w, r, api)
		} else {
			api(w, r)
		}
	}))
	t.Cleanup(server.Close)
	s.APIURL = server.URL + prefix
}

// Settings returns the server as an entry of a notify list, in YAML.
func (s *Server) Settings() string {
	return fmt.Sprintf("{%s: {repo: %s, token: %s, api_url: %q}}", s.Kind, Repo, Token, s.APIURL)
}

// Add adds a pull request, and returns its number.
func (s *Server) Add(p PullRequest) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pulls = append(s.pulls, p)
	return len(s.pulls)
}

// Say adds a comment.
func (s *Server) Say(c Comment) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.comments = append(s.comments, c)
}

// Comments returns those that the token's account wrote.
func (s *Server) Comments() []Comment {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.comments), func(c Comment) bool { return c.Author != Self })
}

// Requests returns the method and path of each request since it was last called.
func (s *Server) Requests() (requests []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	requests, s.requests = s.requests, nil
	return requests
}

// Intercept sets how later requests are answered. Nil leaves them to the server.
func (s *Server) Intercept(i Interceptor) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.intercept = i
}

type object = map[string]any

func answer(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // the caller may have gone
}

func refuse(w http.ResponseWriter, status int, message string) {
	answer(w, status, object{"message": message})
}

func number(text string) int {
	n, _ := strconv.Atoi(text) // 0 is nothing's number
	return n
}
