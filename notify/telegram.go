package notify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"html"
	"net/http"
	"regexp"
	"strconv"
	"strings"

	"afterword/internal/message"
	"afterword/internal/model"
)

// Telegram is a chat that a bot belongs to.
type Telegram struct {
	Token  model.Secret `mapstructure:"token"`
	ChatID string       `mapstructure:"chat_id"` // a number, or @name
	Topic  int          `mapstructure:"topic"`   // in a forum
	APIURL model.Secret `mapstructure:"api_url"`
}

type telegramPost struct {
	ChatID    any            `json:"chat_id"` // a number, or a name
	Text      string         `json:"text"`
	ParseMode string         `json:"parse_mode"`
	Topic     int            `json:"message_thread_id,omitempty"`
	ReplyTo   telegramParent `json:"reply_parameters,omitzero"`
	Preview   struct {
		Disabled bool `json:"is_disabled"`
	} `json:"link_preview_options"`
}

type telegramParent struct {
	MessageID int  `json:"message_id"`
	Optional  bool `json:"allow_sending_without_reply"`
}

type telegramReply struct {
	OK          bool   `json:"ok"`
	Code        int    `json:"error_code"`
	Description string `json:"description"`
	Parameters  struct {
		RetryAfter float64 `json:"retry_after"`
		MigrateTo  int64   `json:"migrate_to_chat_id"`
	} `json:"parameters"`
}

var (
	telegramMarkup = markup{limit: 4096, write: func(s message.Span) string {
		switch escaped := html.EscapeString(s.Text); s.Style {
		case message.Bold:
			return "<b>" + escaped + "</b>"
		case message.Code:
			return "<code>" + escaped + "</code>"
		case message.Link:
			return `<a href="` + s.URL + `">` + escaped + "</a>"
		default:
			return escaped
		}
	}}

	telegramToken = regexp.MustCompile(`^\d+:[\w-]+$`)
	telegramChat  = regexp.MustCompile(`^(-?\d+|@\w+)$`)
	telegramHints = map[int]string{
		http.StatusUnauthorized: "check telegram.token",
		http.StatusNotFound:     "check telegram.token and telegram.api_url",
		http.StatusForbidden:    "add the bot to the chat, and let it post",
	}
)

func (t *Telegram) api() string { return apiBase(t.APIURL, "https://api.telegram.org") }

func (t *Telegram) chat() any {
	if id, err := strconv.ParseInt(t.ChatID, 10, 64); err == nil {
		return id
	}
	return t.ChatID
}

func (t *Telegram) validate() error {
	switch {
	case !telegramToken.MatchString(reveal(t.Token)):
		return errors.New("token is not a bot's token: set the one from @BotFather, which looks like 123456:ABC-DEF")
	case !telegramChat.MatchString(t.ChatID):
		return errors.New(`chat_id is not a chat: set a number such as -1001234567890, or a name in quotes such as "@docs"`)
	case t.Topic < 0:
		return errors.New("topic is negative: set the number of a forum's topic, or leave it out")
	}
	return checkURL("api_url", t.api())
}

func (t *Telegram) send(ctx context.Context, out outgoing) (note string, err error) {
	p := telegramPost{ChatID: t.chat(), Text: telegramMarkup.render(out.message), ParseMode: "HTML", Topic: t.Topic}
	p.Preview.Disabled = true
	inThread := t.holds(out.thread)
	if inThread {
		parent, _ := strconv.Atoi(out.thread.message) // the forms allow only digits
		topic, _ := strconv.Atoi(out.thread.topic)
		p.ReplyTo, p.Topic = telegramParent{parent, true}, cmp.Or(topic, t.Topic)
	}
	answer, err := t.post(ctx, out, p)
	if inThread && answer.Code == http.StatusBadRequest && answer.Parameters.MigrateTo == 0 {
		p.ReplyTo, p.Topic, note = telegramParent{}, t.Topic, leftThread
		answer, err = t.post(ctx, out, p)
	}
	if moved := answer.Parameters.MigrateTo; moved != 0 {
		// Messages are numbered afresh in the new chat, so the thread stays behind.
		p.ChatID, p.ReplyTo, p.Topic = moved, telegramParent{}, t.Topic
		note = fmt.Sprintf("the group became a supergroup: set telegram.chat_id to %d", moved)
		_, err = t.post(ctx, out, p)
	} else if err != nil {
		note = ""
	}
	return note, err
}

// holds reports whether a thread is in this chat. Elsewhere, its number is some other message's.
func (t *Telegram) holds(th thread) bool {
	chat := strings.Replace(th.place, "c/", "-100", 1) // as a link writes a private chat
	return th.kind == telegram && (chat == "" || strings.EqualFold(strings.TrimPrefix(chat, "@"), strings.TrimPrefix(t.ChatID, "@")))
}

func (t *Telegram) post(ctx context.Context, out outgoing, p telegramPost) (telegramReply, error) {
	r, err := request{url: t.api() + "/bot" + reveal(t.Token) + "/sendMessage", now: out.now}.postJSON(ctx, p)
	if err != nil {
		return telegramReply{}, err
	}
	answer := decode[telegramReply](r)
	if r.succeeded() && answer.OK {
		return telegramReply{}, nil
	}
	r.status = cmp.Or(answer.Code, r.status) // a proxy may wrap the error in a 200
	r.retryAfter = max(r.retryAfter, wait(answer.Parameters.RetryAfter))
	f := r.failure(answer.Description)
	f.advise(telegramHints[r.status])
	return answer, f
}
