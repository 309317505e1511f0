package api

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"afterword/gitwatch"
	"afterword/internal/config"
	"afterword/internal/proposal"
	"afterword/internal/query"
	"afterword/internal/store"
)

// maxBody leaves room for the largest patch, escaped as JSON.
const maxBody = gitwatch.MaxPatch * 5 / 4

var errNoToken = errors.New("send a valid token as `Authorization: Bearer TOKEN`")

// Serve adds the JSON API to mux. With no tokens, it adds nothing.
func Serve(mux *http.ServeMux, service query.Service, tokens []config.APIToken) {
	if len(tokens) == 0 {
		return
	}
	s := server{service: service, tokens: tokens, questions: newLimiter(), uploads: newLimiter()}
	mux.Handle("GET /v1/impact", handle(s, getImpact))
	mux.Handle("GET /v1/skills", handle(s, getSkills))
	mux.Handle("POST /v1/proposals", handle(s, postProposal))
	mux.Handle("POST /v1/edits", handle(s, postEdit))
}

func getImpact(c caller, r *http.Request) (reply impactReply, err error) {
	params := r.URL.Query()
	request := impactRequest{SHA: params.Get("sha"), Site: params.Get("site")}
	if params.Has("window_days") {
		if request.WindowDays, err = strconv.Atoi(params.Get("window_days")); err != nil {
			return reply, fmt.Errorf("%w: window_days is not a number", query.ErrBadQuestion)
		}
	}
	return c.impact(r.Context(), request)
}

func getSkills(c caller, r *http.Request) (scorecardReply, error) {
	params := r.URL.Query()
	return c.scorecard(r.Context(), scorecardRequest{Site: params.Get("site"), Skill: params.Get("skill")})
}

func postProposal(c caller, r *http.Request) (reply Receipt, err error) {
	request, err := readBody[proposalRequest](r)
	if err != nil {
		return reply, err
	}
	return c.propose(r.Context(), request)
}

func postEdit(c caller, r *http.Request) (reply Receipt, err error) {
	request, err := readBody[editRequest](r)
	if err != nil {
		return reply, err
	}
	return c.nameEdit(r.Context(), request)
}

func readBody[Request any](r *http.Request) (request Request, err error) {
	body := json.NewDecoder(r.Body)
	body.DisallowUnknownFields()
	if err := body.Decode(&request); err != nil {
		return request, fmt.Errorf("%w: %w", query.ErrBadQuestion, err)
	}
	return request, nil
}

type server struct {
	service query.Service
	tokens  []config.APIToken
	// Uploads have slots of their own, so that no slow question keeps a skill from recording its patch.
	questions, uploads *limiter
}

// handle checks the token before anything is read, and writes the operation's reply or error as JSON.
func handle[Reply any](s server, operation func(caller, *http.Request) (Reply, error)) http.Handler {
	return http.MaxBytesHandler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		err := s.admit(r, func(c caller, r *http.Request) error {
			reply, err := operation(c, r)
			if err == nil {
				_ = json.NewEncoder(w).Encode(reply) // it fails only if the caller has gone
			}
			return err
		})
		if err != nil {
			s.fail(w, r, err)
		}
	}), maxBody)
}

// admit calls answer if the request has a valid token, once its turn has come. A question
// waits behind others about its site. An upload, whose site is in its body, waits behind its token's.
func (s server) admit(r *http.Request, answer func(caller, *http.Request) error) error {
	token, err := s.authorize(r)
	if err != nil {
		return err
	}
	c, limit, key := caller{Service: s.service, sites: token.Sites}, s.uploads, string(token.Token)
	if r.Method != http.MethodPost {
		sites, err := c.scope(r.URL.Query().Get("site"))
		if err != nil {
			return err
		}
		limit, key = s.questions, strings.Join(sites, "\n")
	}
	return limit.run(r.Context(), key, func(ctx context.Context) error { return answer(c, r.WithContext(ctx)) })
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

func (s server) fail(w http.ResponseWriter, r *http.Request, err error) {
	status, message := statusOf(err), err.Error()
	switch status {
	case http.StatusUnauthorized:
		w.Header().Set("WWW-Authenticate", "Bearer")
	case http.StatusTooManyRequests, http.StatusServiceUnavailable:
		w.Header().Set("Retry-After", strconv.Itoa(int(maxWait.Seconds())))
	case http.StatusInternalServerError: // its text is about this machine, not the request
		s.service.Log.Error().Err(err).Str("call", r.Pattern).Msg("an API call failed")
		message = "the worker could not answer; its log says why"
	}
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(struct {
		Error string `json:"error"`
	}{message})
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
