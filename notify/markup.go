package notify

import (
	"strings"
	"unicode/utf16"

	"afterword/internal/message"
)

// A markup is how one destination writes spans, and how much of them it takes.
type markup struct {
	limit int // in UTF-16 units, markup included, which is the strictest way that any of them counts
	write func(message.Span) string
}

// render writes the message within the limit. It gives up links and the middles of
// literals to get there, never a figure, and it cuts text before it is escaped.
func (k markup) render(m message.Message) string {
	var out string
	for _, room := range []int{200, 80, 30} {
		var b strings.Builder
		for _, s := range m {
			b.WriteString(k.write(shorten(s, room)))
		}
		if out = b.String(); len(utf16.Encode([]rune(out))) <= k.limit {
			break
		}
	}
	return out
}

// shorten cuts users' part of a span to room characters.
func shorten(s message.Span, room int) message.Span {
	if s.Style == message.Link && len(s.URL) > room {
		return message.Span{Text: s.Text}
	}
	if runes := []rune(s.Text); s.Style == message.Code && len(runes) > room {
		s.Text = string(runes[:room/2]) + "…" + string(runes[len(runes)-room/2+1:])
	}
	return s
}

// markdown writes a span for Discord or Mattermost.
func markdown(s message.Span) string {
	switch s.Style {
	case message.Bold:
		return "**" + s.Text + "**"
	case message.Code:
		return backticks(s.Text)
	case message.Link:
		return "[" + s.Text + "](" + s.URL + ")"
	default:
		return s.Text
	}
}

// backticks makes a code span. A backtick within one cannot be escaped, so it becomes a look-alike.
func backticks(s string) string { return "`" + strings.ReplaceAll(s, "`", "ˋ") + "`" }
