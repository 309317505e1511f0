package notify

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/spf13/viper"

	"afterword/internal/model"
	"afterword/internal/testing/newstest"
)

// read decodes one entry of a notify list. KEY in it stands for a secret.
func read(t *testing.T, yaml string) Settings {
	t.Helper()
	v := viper.New()
	v.SetConfigType("yaml")
	if err := v.ReadConfig(strings.NewReader(strings.ReplaceAll(yaml, "KEY", key))); err != nil {
		t.Fatal(err)
	}
	var s Settings
	if err := v.UnmarshalExact(&s); err != nil {
		t.Fatal(err)
	}
	return s
}

func TestGoodSettings(t *testing.T) {
	for yaml, label := range map[string]string{
		`slack: {webhook: "https://chat.example/KEY\n"}`:                         "slack",
		`{name: team, slack: {token: xoxb-KEY, channel: "#docs"}}`:               "team",
		`telegram: {token: "1:KEY", chat_id: -1001234567890, topic: 7}`:          "telegram",
		`telegram: {token: "1:KEY", chat_id: "@docs"}`:                           "telegram",
		`discord: {webhook: "https://chat.example/KEY"}`:                         "discord",
		`mattermost: {webhook: "http://chat.example:8065/hooks/KEY"}`:            "mattermost",
		`webhook: {url: "https://user:KEY@hook.example"}`:                        "webhook",
		`webhook: {url: "https://hook.example", secret: "` + signingKey + `\n"}`: "webhook",
	} {
		s := read(t, yaml)
		if err := s.Validate(); err != nil || s.Label() != label {
			t.Errorf("%s: got %q (%v), want %q", yaml, s.Label(), err, label)
		}
		stored, err := json.Marshal(s)
		if shown := fmt.Sprintf("%s %+v %+v %#v", stored, s.Slack, s.Telegram, s.Webhook); err != nil || strings.Contains(shown, key) {
			t.Errorf("got %s (%v), want no secret", shown, err)
		}
	}
}

func TestBadSettings(t *testing.T) {
	for yaml, want := range map[string]string{
		`name: team`: "no destination",
		`{slack: {webhook: KEY}, discord: {webhook: KEY}}`:             "slack and discord are in one entry",
		`slack: {webhook: ""}`:                                         "slack.webhook is empty",
		`slack: {webhook: chat.example/KEY}`:                           "slack.webhook is not a URL",
		`slack: {webhook: "https://chat.example/KEY", channel: docs}`:  "slack.webhook has its own channel",
		`slack: {token: KEY}`:                                          "slack.channel is empty",
		`slack: {channel: docs}`:                                       "slack.token is empty",
		`slack: {token: Bearer KEY, channel: docs}`:                    "slack.token holds a space",
		`slack: {token: KEY, channel: docs, api_url: KEY}`:             "slack.api_url is not a URL",
		`telegram: {token: "bot1:KEY", chat_id: 1}`:                    "telegram.token is not",
		`telegram: {token: "1:KEY", chat_id: docs}`:                    "telegram.chat_id is not",
		`telegram: {token: "1:KEY", chat_id: 1, topic: -1}`:            "telegram.topic is negative",
		`discord: {webhook: "https://chat.example/KEY%zz"}`:            "discord.webhook is not a URL",
		`mattermost: {webhook: "https://chat.example/KEY\u200b"}`:      "mattermost.webhook holds a space or an invisible",
		`github: {token: KEY}`:                                         "github.repo is not a name",
		`github: {repo: "https://github.com/acme/docs", token: KEY}`:   "github.repo is not a name",
		`gitlab: {repo: acme/docs}`:                                    "gitlab.token is empty",
		`gitea: {repo: acme/docs, token: KEY}`:                         "gitea.api_url is empty",
		`webhook: {url: "ftp://hook.example/KEY"}`:                     "webhook.url is not a URL",
		`webhook: {url: "https://hook.example", secret: KEY}`:          "openssl rand -base64 32",
		`webhook: {url: "https://hook.example", secret: password1234}`: "webhook.secret is not whsec_",
	} {
		s := read(t, yaml)
		if err := s.Validate(); err == nil || !strings.Contains(err.Error(), want) {
			t.Fatalf("%s: got %v, want %q", yaml, err, want)
		}
		if _, err := Send(t.Context(), s, model.FollowUp{News: newstest.Win()}, sent); !failure(t, err).Permanent {
			t.Errorf("%s: got %v, want a permanent failure", yaml, err)
		}
	}
}
