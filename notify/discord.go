package notify

import (
	"context"
	"net/http"
	"net/url"
	"slices"

	"afterword/internal/message"
	"afterword/internal/model"
)

// Discord is a channel's webhook.
type Discord struct {
	Webhook model.Secret `mapstructure:"webhook"`
}

type discordPost struct {
	Content  string `json:"content"`
	Mentions struct {
		Parse [0]string `json:"parse"` // an empty list, unlike null, stops every ping
	} `json:"allowed_mentions"`
	Flags      int    `json:"flags"`
	ThreadName string `json:"thread_name,omitempty"`
}

type discordReply struct {
	ID         string  `json:"id"`
	Code       int     `json:"code"`
	Message    string  `json:"message"`
	RetryAfter float64 `json:"retry_after"`
}

const (
	discordNoPreviews = 4 // a flag

	discordWebhookGone = 10015
	discordBadToken    = 50027
	discordNeedsThread = 220001 // the channel is a forum
)

var discordMarkup = markup{limit: 2000, write: markdown}

func (d *Discord) validate() error { return checkURL("webhook", reveal(d.Webhook)) }

func (d *Discord) send(ctx context.Context, out outgoing) (note string, err error) {
	p := discordPost{Content: discordMarkup.render(out.message), Flags: discordNoPreviews}
	for _, id := range discordThreads(out.thread) {
		if answer, err := d.post(ctx, out, p, id); !answer.blamesThread(err) {
			return "", err
		}
		note = leftThread
	}
	answer, err := d.post(ctx, out, p, "")
	if answer.Code == discordNeedsThread {
		p.ThreadName = shorten(message.Span{Text: out.message.FirstSentence(), Style: message.Code}, 50).Text // 100 UTF-16 units at most
		_, err = d.post(ctx, out, p, "")
	}
	if err != nil {
		return "", err
	}
	return note, nil
}

// discordThreads lists what a link may mean: a message within a thread,
// or the message that a thread began from, whose ID the thread shares.
func discordThreads(t thread) []string {
	if t.kind != discord {
		return nil
	}
	return slices.Compact(slices.DeleteFunc([]string{t.place, t.message}, func(id string) bool { return id == "" }))
}

// blamesThread leaves out a dead webhook, since calling one again earns a block.
func (r discordReply) blamesThread(err error) bool {
	return isPermanent(err) && r.Code != 0 && r.Code != discordWebhookGone && r.Code != discordBadToken
}

func (d *Discord) post(ctx context.Context, out outgoing, p discordPost, threadID string) (discordReply, error) {
	address, _ := url.Parse(reveal(d.Webhook)) // validated
	query := address.Query()
	query.Set("wait", "true") // otherwise a message that was not saved passes for sent
	if threadID != "" {
		query.Set("thread_id", threadID)
	}
	address.RawQuery = query.Encode()
	header := http.Header{"User-Agent": {"DiscordBot (afterword, 1)"}}
	r, err := request{url: address.String(), header: header, now: out.now}.postJSON(ctx, p)
	if err != nil {
		return discordReply{}, err
	}
	answer := decode[discordReply](r)
	if r.succeeded() && answer.ID != "" {
		return discordReply{}, nil
	}
	r.retryAfter = max(r.retryAfter, wait(answer.RetryAfter))
	f := r.failure(answer.Message)
	f.Permanent = f.Permanent && answer.RetryAfter == 0
	if answer.Code == discordWebhookGone || answer.Code == discordBadToken {
		f.advise("make a new webhook")
	}
	return answer, f
}
