package notify

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"afterword/internal/model"
)

// Settings is one entry of a site's notify list. Exactly one destination is set.
type Settings struct {
	// Name tells two destinations of a kind apart. Follow-ups are remembered by it.
	Name string `mapstructure:"name"`
	// Digest is "weekly" where results are gathered into one message, and otherwise empty.
	Digest     string      `mapstructure:"digest"`
	Slack      *Slack      `mapstructure:"slack"`
	Telegram   *Telegram   `mapstructure:"telegram"`
	Discord    *Discord    `mapstructure:"discord"`
	Mattermost *Mattermost `mapstructure:"mattermost"`
	Webhook    *Webhook    `mapstructure:"webhook"`
	GitHub     *Repository `mapstructure:"github"`
	GitLab     *Repository `mapstructure:"gitlab"`
	Gitea      *Repository `mapstructure:"gitea"`
}

// A kind is a type of destination, spelt as its key in the settings.
type kind string

const (
	slack      kind = "slack"
	telegram   kind = "telegram"
	discord    kind = "discord"
	mattermost kind = "mattermost"
	webhook    kind = "webhook"
	github     kind = "github"
	gitlab     kind = "gitlab"
	gitea      kind = "gitea"
)

// Label returns the entry's name, or else its kind.
func (s Settings) Label() string {
	if set := s.destinations(); s.Name == "" && len(set) > 0 {
		return string(set[0].kind)
	}
	return s.Name
}

// IsChat reports whether the destination is a channel that people read, rather than a program or a pull request.
func (s Settings) IsChat() bool { return s.Webhook == nil && s.Forge() == nil }

// Wants reports whether the destination has asked for an event, which only a generic webhook can.
func (s Settings) Wants(event model.Event) bool {
	return s.Webhook != nil && slices.Contains(s.Webhook.Events, event)
}

// Forge returns the destination if it comments on pull requests, and otherwise nil.
func (s Settings) Forge() *Forge {
	for _, d := range s.destinations() {
		if f, ok := d.destination.(*Forge); ok {
			return f
		}
	}
	return nil
}

// CanReplyIn reports whether a proposal's thread is one that the destination can reply in.
func (s Settings) CanReplyIn(thread string) bool {
	set := s.destinations()
	return len(set) > 0 && parseThread(thread).kind == set[0].kind
}

// Validate reports the first key that is missing or wrong. It never quotes a value.
func (s Settings) Validate() error {
	set := s.destinations()
	switch {
	case len(set) == 0:
		return errors.New("no destination: set one of slack, telegram, discord, mattermost, webhook, github, gitlab or gitea")
	case len(set) > 1:
		return fmt.Errorf("%s and %s are in one entry: start each destination with its own \"- \"", set[0].kind, set[1].kind)
	case s.Digest != "" && s.Digest != "weekly":
		return errors.New("digest: want weekly, or leave it out")
	case s.Digest != "" && s.Forge() != nil:
		return errors.New("digest: a comment belongs on one pull request, so a forge takes no digest")
	}
	if err := set[0].validate(); err != nil {
		return fmt.Errorf("%s.%w", set[0].kind, err)
	}
	return nil
}

type configured struct {
	kind kind
	destination
}

func (s Settings) destinations() []configured {
	var set []configured
	add := func(k kind, d destination, present bool) {
		if present {
			set = append(set, configured{k, d})
		}
	}
	add(slack, s.Slack, s.Slack != nil)
	add(telegram, s.Telegram, s.Telegram != nil)
	add(discord, s.Discord, s.Discord != nil)
	add(mattermost, s.Mattermost, s.Mattermost != nil)
	add(webhook, s.Webhook, s.Webhook != nil)
	add(github, &Forge{s.GitHub, gitHubAPI}, s.GitHub != nil)
	add(gitlab, &Forge{s.GitLab, gitLabAPI}, s.GitLab != nil)
	add(gitea, &Forge{s.Gitea, giteaAPI}, s.Gitea != nil)
	return set
}

// reveal returns a secret as it is sent, without the newline that a file of secrets leaves on it.
func reveal(s model.Secret) string { return strings.TrimSpace(string(s)) }

// checkWord checks a value that is needed and can hold no spaces.
func checkWord(key, value string) error {
	if value == "" {
		return fmt.Errorf("%s is empty: set it, or the environment variable that it reads", key)
	}
	if strings.ContainsFunc(value, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }) {
		return fmt.Errorf("%s holds a space or an invisible character: paste it again", key)
	}
	return nil
}

func checkURL(key, address string) error {
	if err := checkWord(key, address); err != nil {
		return err
	}
	u, err := url.Parse(address) // its error would quote the address
	if err != nil || u.Hostname() == "" || (u.Scheme != "https" && u.Scheme != "http") {
		return fmt.Errorf("%s is not a URL: give the whole address, from https:// on", key)
	}
	return nil
}

// apiBase returns a bot API's address without a final slash.
func apiBase(setting model.Secret, standard string) string {
	if reveal(setting) == "" {
		return standard
	}
	return strings.TrimRight(reveal(setting), "/")
}
