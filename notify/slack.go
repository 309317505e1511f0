package notify

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"

	"afterword/internal/message"
	"afterword/internal/model"
)

// Slack is a channel, reached by an incoming webhook or else by a bot's token.
type Slack struct {
	Webhook model.Secret `mapstructure:"webhook"`
	Token   model.Secret `mapstructure:"token"`
	Channel string       `mapstructure:"channel"` // with Token: an ID, or a name
	APIURL  model.Secret `mapstructure:"api_url"`
}

type slackPost struct {
	Channel     string `json:"channel,omitempty"`
	Text        string `json:"text"`
	ThreadTS    string `json:"thread_ts,omitempty"`
	UnfurlLinks bool   `json:"unfurl_links"`
	UnfurlMedia bool   `json:"unfurl_media"`
}

type slackReply struct {
	OK    bool   `json:"ok"`
	Error string `json:"error"`
}

var (
	slackEscaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")
	slackMarkup  = markup{limit: 4000, write: func(s message.Span) string {
		switch s.Style {
		case message.Bold:
			return "*" + s.Text + "*"
		case message.Code:
			return backticks(slackEscaper.Replace(s.Text))
		case message.Link:
			return "<" + s.URL + "|" + s.Text + ">"
		default:
			return s.Text
		}
	}}

	slackChannelID = regexp.MustCompile(`^[CDG][A-Z0-9]+$`)
	slackCode      = regexp.MustCompile(`^[a-z_]+$`)

	slackTemporary = []string{
		"ratelimited", "rate_limited", "service_unavailable", "request_timeout", "fatal_error", "internal_error", "rollup_error",
	}
	slackHints = map[string]string{
		"not_in_channel":    "invite the bot to the channel",
		"channel_not_found": "check the channel, and that the app can see it",
		"missing_scope":     "give the bot the chat:write scope",
		"invalid_auth":      "check slack.token",
		"token_revoked":     "set a new slack.token",
		"token_expired":     "set a new slack.token",
		"no_service":        "make a new incoming webhook",
		"invalid_token":     "make a new incoming webhook",
	}
)

func (s *Slack) bot() bool { return reveal(s.Token) != "" }

func (s *Slack) api() string { return apiBase(s.APIURL, "https://slack.com/api") }

func (s *Slack) validate() error {
	switch hook := reveal(s.Webhook); {
	case hook != "" && (s.bot() || s.Channel != "" || s.APIURL != ""):
		return errors.New("webhook has its own channel and takes no token, channel or api_url: remove it or them")
	case !s.bot() && s.Channel == "":
		return checkURL("webhook", hook)
	case s.Channel == "":
		return errors.New(`channel is empty: set an ID such as C0123ABCD, or a name in quotes such as "#docs"`)
	}
	if err := checkWord("token", reveal(s.Token)); err != nil {
		return err
	}
	return checkURL("api_url", s.api())
}

func (s *Slack) send(ctx context.Context, out outgoing) (string, error) {
	p := slackPost{Channel: s.Channel, Text: slackMarkup.render(out.message), ThreadTS: s.threadTS(out.thread)}
	code, err := s.post(ctx, out, p)
	// Slack has many codes for a bad thread, not all documented, so any refusal with no other known cause may be one.
	if p.ThreadTS == "" || !isPermanent(err) || code == "" || slackHints[code] != "" {
		return "", err
	}
	p.ThreadTS = ""
	if _, err = s.post(ctx, out, p); err != nil {
		return "", err
	}
	return leftThread, nil
}

// threadTS is empty for a thread that is known to be in another channel.
func (s *Slack) threadTS(t thread) string {
	if t.kind != slack || (t.place != "" && t.place != s.Channel && slackChannelID.MatchString(s.Channel)) {
		return ""
	}
	digits := strings.ReplaceAll(t.message, ".", "") // a link leaves the dot out
	return digits[:10] + "." + digits[10:]
}

// post also returns Slack's code for a failure, which a bot gets inside a 200.
func (s *Slack) post(ctx context.Context, out outgoing, p slackPost) (code string, err error) {
	req := request{url: reveal(s.Webhook), now: out.now}
	if s.bot() {
		req.url, req.token = s.api()+"/chat.postMessage", reveal(s.Token)
	}
	r, err := req.postJSON(ctx, p)
	if err != nil {
		return "", err
	}
	answer := decode[slackReply](r)
	if (r.succeeded() && answer.OK) || (!s.bot() && r.saysOK()) {
		return "", nil
	}
	code = answer.Error
	if body := strings.TrimSpace(string(r.body)); slackCode.MatchString(body) {
		code = body
	}
	f := r.failure(code)
	f.advise(slackHints[code])
	f.Permanent = f.Permanent && !slices.Contains(slackTemporary, code)
	return code, f
}
