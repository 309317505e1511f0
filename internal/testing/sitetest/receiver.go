package sitetest

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"

	"afterword/internal/wire"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
)

// Secret is the key that a Receiver checks signatures with: the bytes 0 to 31.
const Secret = "whsec_AAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8="

// A Receiver is a generic webhook's other end, on loopback. A bad signature fails the test.
type Receiver struct {
	URL string

	mu     sync.Mutex
	posts  []Post
	answer http.HandlerFunc
}

// A Post is one request to a Receiver, whatever the answer was.
type Post struct {
	ID   string `json:"-"` // its webhook-id
	Type string `json:"type"`
	Data struct {
		wire.Edit
		Text      string          `json:"text"`
		ReportURL string          `json:"report_url"`
		Edits     json.RawMessage `json:"edits"` // a digest's list, or a skill's counts
	} `json:"data"`
}

// NewReceiver returns a receiver that accepts every post until the test ends.
func NewReceiver(t testing.TB) *Receiver {
	verifier, err := standardwebhooks.NewWebhook(Secret)
	if err != nil {
		t.Fatal(err)
	}
	r := &Receiver{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body, err := io.ReadAll(request.Body)
		if err != nil {
			return // the sender died midway
		}
		post := Post{ID: request.Header.Get("webhook-id")}
		if err := verifier.Verify(body, request.Header); err != nil {
			t.Errorf("webhook %s: %v", post.ID, err)
		}
		if err := json.Unmarshal(body, &post); err != nil {
			t.Errorf("webhook %s: %v", post.ID, err)
		}
		r.mu.Lock()
		r.posts = append(r.posts, post)
		answer := r.answer
		r.mu.Unlock()
		if answer != nil {
			answer(w, request)
		}
	}))
	t.Cleanup(server.Close)
	r.URL = server.URL
	return r
}

// Answer sets how later posts are answered. Nil accepts them.
func (r *Receiver) Answer(answer http.HandlerFunc) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.answer = answer
}

// Posts returns every request so far.
func (r *Receiver) Posts() []Post {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.posts)
}
