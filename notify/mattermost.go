package notify

import (
	"context"
	"net/http"
	"net/url"
	"strings"

	"afterword/internal/message"
	"afterword/internal/model"
)

// Mattermost is a channel's incoming webhook.
type Mattermost struct {
	Webhook model.Secret `mapstructure:"webhook"`
}

type mattermostPost struct {
	Text   string `json:"text"`
	RootID string `json:"root_id,omitempty"`
}

type mattermostReply struct {
	Message string `json:"message"`
}

// The server rewrites Slack's <!here> and <url|label> before it reads the Markdown, even in code.
var mattermostMarkup = markup{limit: 16383, write: func(s message.Span) string {
	s.Text = strings.ReplaceAll(s.Text, "<", "‹")
	return markdown(s)
}}

func (m *Mattermost) validate() error { return checkURL("webhook", reveal(m.Webhook)) }

func (m *Mattermost) send(ctx context.Context, out outgoing) (string, error) {
	p := mattermostPost{Text: mattermostMarkup.render(out.message), RootID: m.rootID(out.thread)}
	status, err := m.post(ctx, out, p)
	if p.RootID == "" || (status != http.StatusBadRequest && status != http.StatusNotFound) {
		return "", err
	}
	p.RootID = ""
	if _, err = m.post(ctx, out, p); err != nil {
		return "", err
	}
	return leftThread, nil
}

// rootID is empty for a thread on another server.
func (m *Mattermost) rootID(t thread) string {
	address, _ := url.Parse(reveal(m.Webhook)) // validated
	if t.kind != mattermost || (t.place != "" && !strings.EqualFold(t.place, address.Host)) {
		return ""
	}
	return t.message
}

func (m *Mattermost) post(ctx context.Context, out outgoing, p mattermostPost) (status int, err error) {
	r, err := request{url: reveal(m.Webhook), now: out.now}.postJSON(ctx, p)
	if err != nil || r.saysOK() {
		return r.status, err
	}
	f := r.failure(decode[mattermostReply](r).Message)
	if r.status == http.StatusNotImplemented {
		f.Permanent = true
		f.advise("ask an admin to switch incoming webhooks on")
	}
	return r.status, f
}
