package api

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"net/http"
	"strconv"
	"strings"
	"sync"

	"afterword/gitwatch"
	"afterword/internal/config"
	"afterword/internal/proposal"
	"afterword/internal/query"
	"afterword/internal/store"
)

// maxBody leaves room for the largest patch, escaped as JSON.
const maxBody = gitwatch.MaxPatch * 5 / 4

var errNoToken = errors.New("send a valid token as `Authorization: Bearer TOKEN`")

// Serve adds the JSON API, its description and the MCP tools to mux. With no tokens, it adds nothing.
func Serve(mux *http.ServeMux, service query.Service, tokens []config.APIToken, version string) {
	if len(tokens) == 0 {
		return
	}
	s := server{service: service, tokens: tokens, version: version, questions: newLimiter(), uploads: newLimiter()}
	for _, r := range routes {
		mux.Handle(r.method+" "+r.path, s.withToken(s.serveRoute(r)))
	}
	mux.Handle("/v1/mcp", s.withToken(s.serveMCP))
	// It tells nothing of any site, and a generator is given only its URL.
	description := sync.OnceValues(func() ([]byte, error) { return describe(version) })
	mux.HandleFunc("GET /v1/openapi.json", func(w http.ResponseWriter, r *http.Request) {
		if text, err := description(); err != nil {
			s.fail(w, r, err)
		} else {
			writeJSON(w, http.StatusOK, json.RawMessage(text))
		}
	})
}

type server struct {
	service query.Service
	tokens  []config.APIToken
	version string
	// Uploads have slots of their own, so that no slow question keeps a skill from recording its patch.
	questions, uploads *limiter
}

// A handler answers a request that has a valid token, unless it returns an error.
type handler func(http.ResponseWriter, *http.Request, config.APIToken) error

// withToken checks the token before anything is read.
func (s server) withToken(answer handler) http.Handler {
	return http.MaxBytesHandler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		token, err := s.authorize(r)
		if err == nil {
			err = answer(w, r, token)
		}
		if err != nil {
			s.fail(w, r, err)
		}
	}), maxBody)
}

func (s server) serveRoute(route route) handler {
	return func(w http.ResponseWriter, r *http.Request, token config.APIToken) error {
		return s.inTurn(r.Context(), token, r.Method == http.MethodPost, r.URL.Query().Get("site"), func(ctx context.Context) error {
			reply, err := route.answer(caller{Service: s.service, sites: token.Sites}, r.WithContext(ctx))
			if err == nil {
				writeJSON(w, http.StatusOK, reply)
			}
			return err
		})
	}
}

// inTurn does some work once its turn has come. A question waits behind others
// about its site. An upload, whose site is in its body, waits behind its token's.
func (s server) inTurn(ctx context.Context, token config.APIToken, upload bool, site string, work work) error {
	if upload {
		return s.uploads.run(ctx, string(token.Token), work)
	}
	sites, err := caller{sites: token.Sites}.scope(site)
	if err != nil {
		return err
	}
	return s.questions.run(ctx, strings.Join(sites, "\n"), work)
}

// authorize compares digests, so that the time taken tells nothing of a token or its length.
func (s server) authorize(r *http.Request) (config.APIToken, error) {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	given := sha256.Sum256([]byte(token))
	for _, t := range s.tokens {
		if want := sha256.Sum256([]byte(t.Token)); subtle.ConstantTimeCompare(given[:], want[:]) == 1 && strings.EqualFold(scheme, "Bearer") {
			return t, nil
		}
	}
	return config.APIToken{}, errNoToken
}

type errorReply struct {
	Error string `json:"error"`
}

func (s server) fail(w http.ResponseWriter, r *http.Request, err error) {
	status := statusOf(err)
	switch status {
	case http.StatusUnauthorized:
		w.Header().Set("WWW-Authenticate", "Bearer")
	case http.StatusTooManyRequests, http.StatusServiceUnavailable:
		w.Header().Set("Retry-After", strconv.Itoa(int(maxWait.Seconds())))
	}
	writeJSON(w, status, errorReply{s.public(r, err).Error()})
}

// public returns an error as a caller may see it. One that is about this machine, and not the request, goes to the log.
func (s server) public(r *http.Request, err error) error {
	if err == nil || statusOf(err) != http.StatusInternalServerError {
		return err
	}
	s.service.Log.Error().Err(err).Str("call", r.Pattern).Msg("an API call failed")
	return errors.New("the worker could not answer; its log says why")
}

func writeJSON(w http.ResponseWriter, status int, reply any) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(reply) // it fails only if the caller has gone
}

func statusOf(err error) int {
	_, tooLarge := errors.AsType[*http.MaxBytesError](err)
	switch {
	case tooLarge:
		return http.StatusRequestEntityTooLarge
	case errors.Is(err, errTooMany):
		return http.StatusTooManyRequests
	case errors.Is(err, errBusy), errors.Is(err, errTooSlow):
		return http.StatusServiceUnavailable
	case errors.Is(err, errNoToken):
		return http.StatusUnauthorized
	case errors.Is(err, errForbidden):
		return http.StatusForbidden
	case errors.Is(err, store.ErrNotFound), errors.Is(err, config.ErrUnknownSite):
		return http.StatusNotFound
	case errors.Is(err, query.ErrBadQuestion), errors.Is(err, proposal.ErrInvalid):
		return http.StatusBadRequest
	}
	return http.StatusInternalServerError
}
