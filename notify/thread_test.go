package notify

import (
	"slices"
	"strings"
	"testing"

	"afterword/internal/model"
	"afterword/internal/testing/newstest"
)

const (
	ts     = "1772356502.000200"
	postID = "8xk3nq7c1jf9zr5tyb6wmhd4ge"
)

var threadCases = map[string]thread{
	ts:                      {slack, "", "", ts},
	" slack:C0DOCS/" + ts:   {slack, "C0DOCS", "", ts},
	"C0DOCS:" + ts + "\n":   {slack, "C0DOCS", "", ts},
	"telegram:41":           {telegram, "", "", "41"},
	"telegram:@docs/41":     {telegram, "@docs", "", "41"},
	"https://t.me/docs/41":  {telegram, "docs", "", "41"},
	"1300000000000000001":   {discord, "1300000000000000001", "", ""},
	"mattermost:" + postID:  {mattermost, "", "", postID},
	"":                      {},
	"41":                    {},
	"https://git.example/1": {},

	"https://acme.slack.com/archives/C0DOCS/p1772356502000200":                                 {slack, "C0DOCS", "", "1772356502000200"},
	"https://acme.slack.com/archives/C0DOCS/p1772356999000300?thread_ts=" + ts + "&cid=C0DOCS": {slack, "C0DOCS", "", ts},
	"https://t.me/c/1234567890/41?single":                                                      {telegram, "c/1234567890", "", "41"},
	"https://t.me/c/1234567890/7/41":                                                           {telegram, "c/1234567890", "7", "41"},
	"https://discord.com/channels/1100/1200/1300":                                              {discord, "1200", "", "1300"},
	"https://chat.example/team/pl/" + postID:                                                   {mattermost, "chat.example", "", postID},
}

func TestParseThread(t *testing.T) {
	for s, want := range threadCases {
		if got := parseThread(s); got != want {
			t.Errorf("%q: got %+v, want %+v", s, got, want)
		}
	}
}

func FuzzParseThread(f *testing.F) {
	for s := range threadCases {
		f.Add(s)
	}
	f.Fuzz(func(t *testing.T, s string) {
		th := parseThread(s)
		if ids := th.message + th.topic; strings.Trim(ids, "0123456789.abcdefghijklmnopqrstuvwxyz") != "" {
			t.Errorf("%q gives the IDs %q", s, ids)
		}
		if got := new(Slack).threadTS(th); (th.kind == slack) != (len(got) == len(ts)) {
			t.Errorf("%q gives the ts %q", s, got)
		}
	})
}

func inThread(s string) model.News { return newstest.Win(func(e *model.Edit) { e.Thread = s }) }

// threadOf returns whichever of the services' thread fields a request has.
func threadOf(c call) string {
	return c.field("thread_ts") + c.field("message_thread_id") + c.field("reply_parameters", "message_id") +
		c.url.Query().Get("thread_id") + c.field("root_id")
}

func TestThreads(t *testing.T) {
	const discordLink = "https://discord.com/channels/1100/1200/1300"
	noChannel := discordError(400, 10003, "Unknown Channel")
	for _, c := range []struct {
		name    string
		service service
		thread  string
		script  []answer
		want    []string // each request's thread
		note    string
		fails   bool
	}{
		{"id", slackHook, ts, nil, []string{ts}, "", false},
		{"link", slackBot, "https://acme.slack.com/archives/C0DOCS/p1772356502000200", nil, []string{ts}, "", false},
		{"another channel", slackBot, "slack:C0OTHER/" + ts, nil, []string{""}, "", false},
		{"locked", slackBot, ts, []answer{slackError("restricted_action_thread_locked")}, []string{ts, ""}, leftThread, false},
		{"gone", slackHook, ts, []answer{{400, "invalid_thread_ts", ""}}, []string{ts, ""}, leftThread, false},
		{"not invited", slackBot, ts, []answer{slackError("not_in_channel")}, []string{ts}, "", true},
		{"busy", slackBot, ts, []answer{slackError("ratelimited")}, []string{ts}, "", true},
		{"gone, then down", slackBot, ts, []answer{slackError("cannot_reply_to_message"), {status: 503}}, []string{ts, ""}, "", true},

		{"topic and message", telegramBot, "https://t.me/c/1234567890/7/41", nil, []string{"741"}, "", false},
		{"another chat", telegramBot, "https://t.me/c/999/41", nil, []string{""}, "", false},
		{"gone", telegramBot, "telegram:41", []answer{telegramError(400, "thread not found")}, []string{"41", ""}, leftThread, false},
		{"down", telegramBot, "telegram:41", []answer{telegramError(500, "oops")}, []string{"41"}, "", true},

		{"within a thread", discordHook, discordLink, nil, []string{"1200"}, "", false},
		{"the start of a thread", discordHook, discordLink, []answer{noChannel}, []string{"1200", "1300"}, "", false},
		{"gone", discordHook, discordLink, []answer{noChannel, noChannel}, []string{"1200", "1300", ""}, leftThread, false},
		{"dead webhook", discordHook, discordLink, []answer{discordError(404, 10015, "Unknown Webhook")}, []string{"1200"}, "", true},

		{"id", mattermostHook, "mattermost:" + postID, nil, []string{postID}, "", false},
		{"another server", mattermostHook, "https://chat.example/team/pl/" + postID, nil, []string{""}, "", false},
		{"gone", mattermostHook, "mattermost:" + postID, []answer{{status: 400}}, []string{postID, ""}, leftThread, false},
		{"down", mattermostHook, "mattermost:" + postID, []answer{{status: 500}}, []string{postID}, "", true},
	} {
		t.Run(c.service.name+"/"+c.name, func(t *testing.T) {
			f := serve(t, c.service, c.script...)
			if note, err := f.send(inThread(c.thread)); note != c.note || (err != nil) != c.fails {
				t.Errorf("got the note %q and the error %v", note, err)
			}
			var got []string
			for _, request := range f.wantCalls(len(c.want)) {
				got = append(got, threadOf(request))
			}
			if !slices.Equal(got, c.want) {
				t.Errorf("posted in %q, want %q", got, c.want)
			}
		})
	}
}

func TestAnotherKindsThreadIsIgnored(t *testing.T) {
	eachService(t, func(t *testing.T, s service) {
		for text, th := range threadCases {
			if f := serve(t, s); string(th.kind) != f.settings.Label() {
				f.post(inThread(text))
				if got := threadOf(f.wantCalls(1)[0]); got != "" {
					t.Errorf("%q became the thread %q", text, got)
				}
			}
		}
	})
}

func TestMattermostLink(t *testing.T) {
	f := serve(t, mattermostHook)
	f.post(inThread("http://" + f.host + "/team/pl/" + postID))
	if got := threadOf(f.wantCalls(1)[0]); got != postID {
		t.Errorf("posted in %q", got)
	}
}

func TestTelegramReplyOutlivesItsParent(t *testing.T) {
	f := serve(t, telegramBot)
	f.settings.Telegram.Topic = 3
	f.post(inThread("telegram:41"))
	if c := f.wantCalls(1)[0]; c.field("reply_parameters", "allow_sending_without_reply") != "true" || c.field("message_thread_id") != "3" {
		t.Errorf("got %s", c.body)
	}
}

func TestTelegramChatByName(t *testing.T) {
	f := serve(t, telegramBot)
	f.settings.Telegram.ChatID = "@Docs"
	f.post(inThread("https://t.me/docs/41"))
	if c := f.wantCalls(1)[0]; c.field("chat_id") != "@Docs" || threadOf(c) != "41" {
		t.Errorf("got %s", c.body)
	}
}

func TestTelegramGroupMigrates(t *testing.T) {
	f := serve(t, telegramBot, answer{status: 400, body: `{"ok":false,"error_code":400,"parameters":{"migrate_to_chat_id":-1009876543210}}`})
	note := f.post(inThread("telegram:41"))
	if c := f.wantCalls(2)[1]; c.field("chat_id") != "-1009876543210" || threadOf(c) != "" || !strings.Contains(note, "-1009876543210") {
		t.Errorf("resent %s, with the note %q", c.body, note)
	}
}

func TestDiscordForumGetsANewThread(t *testing.T) {
	f := serve(t, discordHook, discordError(400, 220001, "Webhooks posted to forum channels must have a thread_name or thread_id"))
	f.post(newstest.Win())
	if got, want := f.wantCalls(2)[1].field("thread_name"), "docs-title-rewriter rewrote 6 titles two weeks ago"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestDiscordKeepsTheWebhooksOwnThread(t *testing.T) {
	f := serve(t, discordHook, discordError(400, 10003, "Unknown Channel"))
	f.settings.Discord.Webhook += "?thread_id=77&wait=false"
	f.post(inThread("1300000000000000001"))
	if calls := f.wantCalls(2); threadOf(calls[0]) != "1300000000000000001" || threadOf(calls[1]) != "77" {
		t.Errorf("posted to %v, then %v", calls[0].url, calls[1].url)
	}
}
