package notify

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"

	"afterword/internal/fault"
	"afterword/internal/redirect"
)

const (
	// maxReply is how much of a reply is read. Services echo the message in theirs, and little else.
	maxReply = 64 << 10
	// maxWait bounds Retry-After, so that one odd reply cannot shelve a follow-up for years.
	maxWait = 24 * time.Hour
)

var client = &http.Client{Timeout: 20 * time.Second, CheckRedirect: redirect.Never}

// A request is a call with JSON, less its body.
type request struct {
	method   string // POST if empty
	url      string
	path     string // follows url; unlike that, it holds no secret
	token    string // a bearer token, if any
	header   http.Header
	maxReply int64 // where the usual one is too little
	now      time.Time
}

// A reply is a destination's answer, of any status.
type reply struct {
	status     int
	header     http.Header
	body       []byte
	cutShort   bool
	retryAfter time.Duration
	secrets    secrets
}

// postJSON sends a value. It fails only where no reply came.
func (r request) postJSON(ctx context.Context, payload any) (reply, error) {
	body, err := json.Marshal(payload)
	if err != nil {
		return reply{}, permanent(err.Error())
	}
	return r.do(ctx, body)
}

func (r request) do(ctx context.Context, body []byte) (reply, error) {
	req, err := http.NewRequestWithContext(ctx, cmp.Or(r.method, http.MethodPost), r.url+r.path, bytes.NewReader(body))
	if err != nil {
		return reply{}, permanent("the settings do not make a URL") // err would quote it
	}
	req.Header.Set("Content-Type", "application/json; charset=utf-8")
	req.Header.Set("User-Agent", "afterword")
	if r.token != "" {
		req.Header.Set("Authorization", "Bearer "+r.token)
	} else if password, ok := req.URL.User.Password(); ok {
		req.SetBasicAuth(req.URL.User.Username(), password) // as the client would, but in time to be hidden
	}
	maps.Copy(req.Header, r.header)
	address, _ := url.Parse(r.url) // it made a request
	hidden := secretsIn(req.Header.Get("Authorization"), address.User.String(), address.Path, address.RawQuery)

	resp, err := client.Do(req)
	if err != nil {
		return reply{}, noReply(err, req.URL.Hostname(), hidden)
	}
	defer resp.Body.Close()
	body, err = io.ReadAll(io.LimitReader(resp.Body, cmp.Or(r.maxReply, maxReply)))
	return reply{resp.StatusCode, resp.Header, body, err != nil, retryAfter(resp.Header.Get("Retry-After"), r.now), hidden}, nil
}

// noReply leaves out the URL, and even its host, which is the whole secret at some services.
func noReply(err error, host string, hidden secrets) *Failure {
	if os.IsTimeout(err) {
		return &Failure{Reason: "no reply in time"}
	}
	said := strings.ReplaceAll(fault.WithoutAddress(err).Error(), host, "[host]") // a certificate's error names it
	return &Failure{Reason: "no reply: " + hidden.quote(said)}
}

// retryAfter reads the header in both its forms: seconds, and a date.
func retryAfter(header string, now time.Time) time.Duration {
	if at, err := http.ParseTime(header); err == nil {
		return wait(at.Sub(now).Seconds())
	}
	seconds, _ := strconv.ParseFloat(header, 64) // 0 if there is none
	return wait(seconds)
}

func wait(seconds float64) time.Duration {
	if seconds > 0 {
		return time.Duration(min(seconds, maxWait.Seconds()) * float64(time.Second))
	}
	return 0
}

func (r reply) succeeded() bool { return r.status/100 == 2 }

// saysOK reports whether an incoming webhook gave its plain answer of success.
func (r reply) saysOK() bool { return r.succeeded() && string(bytes.TrimSpace(r.body)) == "ok" }

// decode reads what it can of a JSON reply. Anything else, such as a proxy's
// error page, leaves the value empty, and so is judged by its status.
func decode[T any](r reply) T {
	var v T
	_ = json.Unmarshal(r.body, &v)
	return v
}

// failure judges a reply that did not confirm the post by its status. said is the service's own reason.
func (r reply) failure(said string) *Failure {
	f := &Failure{Reason: strings.TrimSpace(fmt.Sprintf("HTTP %d %s", r.status, http.StatusText(r.status))), RetryAfter: r.retryAfter}
	if said != "" {
		f.Reason += ": " + r.secrets.quote(said)
	}
	switch {
	case r.succeeded() && r.cutShort:
		f.Reason += ", but the reply broke off"
	case r.succeeded() && said == "":
		// Whatever answered may have posted it, and would do so again on each attempt.
		f.Permanent = true
		f.advise("the reply does not confirm the post, so check the URL")
	case r.status/100 == 3:
		f.Permanent = true
		f.advise("redirects are not followed, so set the final URL")
	default:
		f.Permanent = !temporary(r.status)
	}
	return f
}

func temporary(status int) bool {
	switch status {
	case http.StatusRequestTimeout, http.StatusTooEarly, http.StatusTooManyRequests:
		return true
	default:
		return status >= 500
	}
}
