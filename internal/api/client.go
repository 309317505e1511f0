package api

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"afterword/gitwatch"
	"afterword/internal/fault"
	"afterword/internal/model"
	"afterword/internal/redirect"
	"afterword/internal/wire"
)

var httpClient = &http.Client{Timeout: 2 * time.Minute, CheckRedirect: redirect.Never}

// A Client calls the API of a worker on another machine.
type Client struct {
	address *url.URL
	token   string
}

// NewClient checks a worker's address and a token. Its errors quote neither.
func NewClient(address, token model.Secret) (*Client, error) {
	u, err := url.Parse(strings.TrimSpace(string(address)))
	if err != nil || u.Host == "" || (u.Scheme != "https" && u.Scheme != "http") {
		return nil, errors.New("the worker's address is not a URL such as https://afterword.example.com")
	}
	u.Path = strings.TrimSuffix(strings.TrimRight(u.Path, "/"), "/v1")
	c := &Client{u, strings.TrimSpace(string(token))}
	if c.token == "" {
		return nil, errors.New("set AFTERWORD_API_TOKEN to one of the worker's api_tokens")
	}
	return c, nil
}

// Propose is a [Recorder] that sends a patch to the worker. It may be called again after a failure, since a repeat is stored once.
func (c *Client) Propose(ctx context.Context, p model.Proposal) (receipt Receipt, err error) {
	if p.Patch, err = gitwatch.PatchText(p.Patch); err != nil { // JSON holds only UTF-8
		return receipt, err
	}
	request := proposalRequest{Skill: p.Skill, Patch: p.Patch, Thread: p.Thread, Site: p.Site}
	if err = c.post(ctx, "v1/proposals", request, &receipt); err == nil && receipt.ID == "" {
		err = errNotAWorker
	}
	if err != nil {
		return Receipt{}, fmt.Errorf("the worker at %s gave no receipt: %w", c.address.Host, err)
	}
	return receipt, nil
}

// Plan asks the worker for a plan.
func (c *Client) Plan(ctx context.Context, r PlanRequest) (plan wire.Plan, err error) {
	err = c.post(ctx, "v1/plans", r, &plan)
	return plan, c.answered(err, plan.Site)
}

// Preview asks the worker for a preview.
func (c *Client) Preview(ctx context.Context, r PreviewRequest) (preview wire.Preview, err error) {
	if r.Patch != "" {
		if r.Patch, err = gitwatch.PatchText(r.Patch); err != nil {
			return preview, err
		}
	}
	err = c.post(ctx, "v1/previews", r, &preview)
	return preview, c.answered(err, preview.Site)
}

// Cancel asks the worker to cancel a plan.
func (c *Client) Cancel(ctx context.Context, r Cancellation) (done Cancellation, err error) {
	err = c.post(ctx, "v1/plans/cancel", r, &done)
	return done, c.answered(err, done.Site)
}

// answered words a failed call. Every answer of a worker's names its site.
func (c *Client) answered(err error, site string) error {
	if err != nil || site == "" {
		return fmt.Errorf("the worker at %s gave no answer: %w", c.address.Host, cmp.Or(err, errNotAWorker))
	}
	return nil
}

var errNotAWorker = errors.New("check the address, and that the worker has api_tokens")

func (c *Client) post(ctx context.Context, path string, question, reply any) error {
	var body bytes.Buffer
	encoder := json.NewEncoder(&body)
	encoder.SetEscapeHTML(false) // which could take a patch past the limit
	if err := encoder.Encode(question); err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.address.JoinPath(path).String(), &body)
	if err != nil {
		return fault.WithoutAddress(err)
	}
	request.Header.Set("Authorization", "Bearer "+c.token)
	request.Header.Set("Content-Type", "application/json")
	response, err := httpClient.Do(request)
	if err != nil {
		return fault.WithoutAddress(err)
	}
	defer response.Body.Close()
	answer := json.NewDecoder(io.LimitReader(response.Body, maxBody))
	if response.StatusCode == http.StatusOK {
		if answer.Decode(reply) != nil {
			return errNotAWorker
		}
		return nil
	}
	var refusal errorReply
	_ = answer.Decode(&refusal) // a proxy's page leaves it empty
	if response.StatusCode == http.StatusUnauthorized {
		refusal.Error = "the token is not one of its api_tokens"
	}
	reason := strings.ReplaceAll(model.OneLine(refusal.Error), c.token, model.Secret(c.token).String())
	return fmt.Errorf("HTTP %d: %.500s", response.StatusCode, cmp.Or(reason, errNotAWorker.Error()))
}
