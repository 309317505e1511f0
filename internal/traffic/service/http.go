package service

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/go-retryablehttp"

	"afterword/internal/fault"
	"afterword/internal/model"
	"afterword/internal/redirect"
)

const (
	requestTimeout = 3 * time.Minute // Matomo may have to archive the days first
	longestWait    = time.Minute     // a longer Retry-After is left to the next pass
	maxReplyBytes  = 128 << 20
)

// firstWait doubles with each retry.
var firstWait = 2 * time.Second

// An api is a service that is read by POST and answers in JSON.
type api struct {
	client   *retryablehttp.Client
	address  string
	secret   string // sent in each request, and so possibly echoed in an error
	bearer   bool
	advice   map[int]string // by status
	final    []int          // statuses that are not worth retrying, though others like them are
	warnings []string
}

func newAPI(address string) *api {
	c := retryablehttp.NewClient()
	a := &api{client: c, address: address}
	c.Logger, c.ErrorHandler = nil, retryablehttp.PassthroughErrorHandler
	c.RetryMax, c.RetryWaitMin, c.RetryWaitMax, c.CheckRetry = 3, firstWait, longestWait, a.worthRetrying
	c.HTTPClient.Timeout, c.HTTPClient.CheckRedirect = requestTimeout, redirect.Never
	return a
}

// worthRetrying gives up at a long Retry-After, which is all that DefaultBackoff returns when given no waits.
func (a *api) worthRetrying(ctx context.Context, resp *http.Response, err error) (bool, error) {
	if resp != nil && (slices.Contains(a.final, resp.StatusCode) || retryablehttp.DefaultBackoff(0, 0, 0, resp) > longestWait) {
		return false, nil
	}
	return retryablehttp.DefaultRetryPolicy(ctx, resp, err)
}

// Close implements Reader.
func (a *api) Close(context.Context) []string {
	a.client.HTTPClient.CloseIdleConnections()
	return a.warnings
}

func (a *api) postJSON(ctx context.Context, query, reply any) error {
	body, err := json.Marshal(query)
	if err != nil {
		return err
	}
	return a.post(ctx, "application/json", body, reply)
}

func (a *api) post(ctx context.Context, contentType string, body []byte, reply any) error {
	req, err := retryablehttp.NewRequestWithContext(ctx, http.MethodPost, a.address, body)
	if err != nil {
		return fault.WithoutAddress(err)
	}
	req.Header.Set("Content-Type", contentType)
	req.Header.Set("User-Agent", "afterword")
	if a.bearer {
		req.Header.Set("Authorization", "Bearer "+a.secret)
	}
	resp, err := a.client.Do(req)
	if resp != nil {
		defer resp.Body.Close()
	}
	if err != nil {
		return fmt.Errorf("no reply: %w", fault.WithoutAddress(err))
	}
	return a.decode(resp, reply)
}

func (a *api) decode(resp *http.Response, reply any) error {
	content, err := io.ReadAll(http.MaxBytesReader(nil, resp.Body, maxReplyBytes))
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		return fmt.Errorf("a reply passes the limit of %d MB", maxReplyBytes>>20)
	}
	if err != nil {
		return fmt.Errorf("the reply broke off: %w", fault.WithoutAddress(err))
	}
	if said := complaint(content); said != "" || resp.StatusCode != http.StatusOK {
		return a.refusal(resp.StatusCode, said)
	}
	if json.Unmarshal(content, reply) != nil {
		return errNotTheAPI
	}
	return nil
}

var errNotTheAPI = errors.New("the reply is not one that the API gives: check the url")

func (a *api) refusal(status int, said string) error {
	text := fmt.Sprintf("HTTP %d", status)
	if said != "" {
		if a.secret != "" {
			said = strings.ReplaceAll(said, a.secret, model.Secret("").String())
		}
		text += fmt.Sprintf(" %.300q", said)
	}
	advice := a.advice[status]
	if status/100 == 3 {
		advice = "redirects are not followed, so set url to where this one leads"
	}
	if advice != "" {
		text += ": " + advice
	}
	return statusError{status, text}
}

// A statusError is a service's refusal.
type statusError struct {
	status int
	text   string
}

func (e statusError) Error() string { return e.text }

// hasStatus reports whether an error is a refusal with one of these statuses.
func hasStatus(err error, statuses ...int) bool {
	e, ok := errors.AsType[statusError](err)
	return ok && slices.Contains(statuses, e.status)
}

// complaint returns the error in a reply, in any of the services' forms. Matomo's come with status 200.
func complaint(content []byte) string {
	var body struct {
		Error       json.RawMessage
		Description string `json:"error_description"`
		Result      string
		Message     string
		Detail      string // PostHog's
	}
	if json.Unmarshal(content, &body) != nil {
		return ""
	}
	if body.Result == "error" {
		return cmp.Or(body.Message, "error")
	}
	var text string
	if json.Unmarshal(body.Error, &text) == nil {
		return cmp.Or(body.Description, text)
	}
	var google struct{ Message, Status string }
	if json.Unmarshal(body.Error, &google) == nil {
		return cmp.Or(google.Message, google.Status)
	}
	return body.Detail
}

// checkURL does not quote the address, in case it holds a secret.
func checkURL(address string) error {
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" || u.User != nil || strings.ContainsAny(address, "?#") {
		return errors.New("url must be an address such as https://stats.example.com, with no credentials or query")
	}
	return nil
}

// server names a checked address in a series, in a way that outlasts a move to HTTPS.
func server(address string) string {
	_, rest, _ := strings.Cut(address, "://")
	return rest
}
