package notify

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"afterword/internal/message"
	"afterword/internal/model"
	"afterword/internal/testing/golden"
	"afterword/internal/testing/newstest"
)

func eachService(t *testing.T, test func(*testing.T, service)) {
	for _, s := range services {
		t.Run(s.name, func(t *testing.T) { test(t, s) })
	}
}

// Each golden file holds one whole request, and then the text of every form in every language.
func TestMessages(t *testing.T) {
	eachService(t, func(t *testing.T, s service) {
		var all bytes.Buffer
		for _, language := range message.Languages() {
			for _, e := range newstest.Forms() {
				f := serve(t, s)
				e.News.Language = language
				f.post(e.News)
				c := f.wantCalls(1)[0]
				if all.Len() == 0 {
					if err := json.Indent(&all, []byte(c.body), "", "  "); err != nil {
						t.Fatal(err)
					}
				}
				fmt.Fprintf(&all, "\n\n# %s: %s\n%s", language, e.Name, c.field(s.text...))
			}
		}
		golden.Check(t, s.name, all.String()+"\n")
	})
}

func TestTestMessage(t *testing.T) {
	eachService(t, func(t *testing.T, s service) {
		f := serve(t, s)
		if err := Test(t.Context(), f.settings, "handbook", "ru", sent); err != nil {
			t.Fatal(err)
		}
		if got := f.wantCalls(1)[0].field(s.text...); !strings.Contains(got, "handbook") || !strings.Contains(got, "проверка") {
			t.Errorf("got %q, want a test message in Russian about the site", got)
		}
	})
}

// everywhere puts text in each place that users control.
func everywhere(s string) model.News {
	n := newstest.Win(func(e *model.Edit) {
		e.Skill, e.Subject, e.Metric.Name = s, s, s
		e.NextPages, e.Commits = []string{s, s, s, s}, []string{s, "a1b2c3d4", "b2c3d4e5", "c3d4e5f6"}
		e.Pages, e.Subjects = e.NextPages, e.NextPages
	})
	n.Language, n.CommitURL = "ru", "https://git.example/"+s
	return n
}

// ours removes from a rendered message the markup that is well formed, and with it all that a code span holds.
var ours = map[string]*regexp.Regexp{
	"slack":    regexp.MustCompile("`[^`<>\n]+`" + `|\*[^*_@<>\n]+\*|<https://[^|<>\s]+\|[^|<>@]+>`),
	"markdown": regexp.MustCompile("`[^`\n]+`" + `|\*\*[^*_@<>\n]+\*\*|\[[^][@]+\]\(https://[^()\s]+\)`),
	"html":     regexp.MustCompile(`<code>[^<>\n]+</code>|<b>[^<>@/]+</b>|<a href="https://[^"<>]+">[^<>@/]+</a>`),
}

func checkRendering(t *testing.T, n model.News) {
	t.Helper()
	m := message.Compose(n)
	for name, c := range map[string]struct {
		markup markup
		syntax string
	}{
		"slack": {slackMarkup, "slack"}, "telegram": {telegramMarkup, "html"},
		"discord": {discordMarkup, "markdown"}, "mattermost": {mattermostMarkup, "markdown"},
	} {
		got := c.markup.render(m)
		if rest := ours[c.syntax].ReplaceAllString(got, ""); strings.ContainsAny(rest, "@*_`[]<>&/~|#\\") {
			t.Errorf("%s: markup or a mention is loose in %q", name, got)
		}
		if name == "mattermost" && strings.Contains(got, "<") {
			t.Errorf("mattermost would rewrite part of %q", got)
		}
		if units(got) > c.markup.limit || !strings.Contains(got, "7 пунктов лучше") {
			t.Errorf("%s: the message is too long, or lost its verdict: %q", name, got)
		}
	}
	if got := strings.ReplaceAll(message.Text(n), "\n", ""); got != model.OneLine(got) || strings.Count(message.Text(n), "\n") > 2 {
		t.Errorf("the plain text is not safe for a terminal: %q", message.Text(n))
	}
}

func FuzzUsersText(f *testing.F) {
	for _, s := range []string{newstest.Pinger, "", " ", "`", "``@all``", "a\n# b", `a\`, "<@U123>", "{pages}", "\x1b[2J\xff", "</code>", "a) @here ("} {
		f.Add(s)
	}
	f.Fuzz(func(t *testing.T, s string) { checkRendering(t, everywhere(s)) })
}

func TestLongTextFits(t *testing.T) {
	for _, s := range []string{"a", "&", "😀", `"`} {
		for _, length := range []int{60, 170, 5000} {
			n := everywhere(strings.Repeat(s, length))
			checkRendering(t, n)
			eachService(t, func(t *testing.T, s service) { serve(t, s).post(n) })
		}
	}
}

func TestDiscordPingsNobody(t *testing.T) {
	f := serve(t, discordHook)
	f.post(everywhere("@everyone"))
	if got := f.wantCalls(1)[0].field("allowed_mentions", "parse"); got != "[]" {
		t.Errorf("allowed_mentions.parse is %q, want an empty list", got)
	}
}

func TestCommitIsNotLinkedWhereTheHostIsUnknown(t *testing.T) {
	n := newstest.Win()
	n.CommitURL = ""
	if got := discordMarkup.render(message.Compose(n)); !strings.Contains(got, "Commit a1b2c3d (") {
		t.Errorf("got %q", got)
	}
}

func TestOnlyMeasurementsAreSent(t *testing.T) {
	server := serve(t, slackHook)
	for _, n := range []model.News{{}, newstest.Win(newstest.Refused), newstest.Pooled(model.CannotTell, -4, 1)} {
		if _, err := server.send(n); !isPermanent(err) {
			t.Errorf("got %v, want a permanent failure", err)
		}
	}
	server.wantCalls(0)
}

func TestALongSummaryFits(t *testing.T) {
	n := everywhere(strings.Repeat("\U0001F600", 5000))
	n.Language = "ru"
	if got := discordMarkup.render(message.Summary(slices.Repeat([]model.News{n}, 1000))); units(got) > discordMarkup.limit {
		t.Errorf("it is %d units long", units(got))
	}
}
