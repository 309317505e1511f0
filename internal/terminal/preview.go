package terminal

import (
	"io"
	"strings"

	"afterword/internal/message"
	"afterword/internal/model"
	"afterword/internal/wire"
)

// A passage is a sentence or two, and the list that they introduce.
type passage struct {
	text  string
	items []string
}

// Preview writes what would follow from a change.
func (s Screen) Preview(p wire.Preview) {
	for _, part := range s.previewParts(p, message.Verbatim(p.Explanation)) {
		s.wrap("", "", part.text)
		s.Code(part.items...)
	}
}

// PreviewMarkdown is Preview for a pull request. Anyone may read that, so a refusal
// is explained in general terms, without the site's counts.
func (s Screen) PreviewMarkdown(p wire.Preview) error {
	const most = 20 // items of a list
	var text strings.Builder
	text.WriteString("### afterword preview\n")
	for _, part := range s.previewParts(p, message.Meaning(p.Reason)) {
		text.WriteString("\n" + markdownText.Replace(model.OneLine(part.text)) + "\n")
		if len(part.items) > 0 {
			text.WriteString("\n")
		}
		for _, item := range part.items[:min(len(part.items), most)] {
			text.WriteString("- `" + strings.ReplaceAll(model.OneLine(item), "`", "ˋ") + "`\n") // a backtick cannot be escaped in a code span
		}
		if more := len(part.items) - most; more > 0 {
			text.WriteString("- " + s.say("preview.more", args{"n": message.Number(more)}) + "\n")
		}
	}
	_, err := io.WriteString(s.out, text.String())
	return err
}

// markdownText keeps a page's address within a sentence from becoming markup, a link or a mention.
var markdownText = strings.NewReplacer(`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`, "~", `\~`, "$", `\$`,
	"<", "&lt;", "&", "&amp;", "@", "@\u200b", "#", "#\u200b", ":/", ":\u200b/", "www.", "www\u200b.")

// previewParts explains a refusal, if one is forecast, in the words of why.
func (s Screen) previewParts(p wire.Preview, why message.Phrase) []passage {
	site := message.Verbatim(p.Site)
	if len(p.Pages) == 0 {
		return []passage{{text: s.say("preview.no_pages", args{"site": site})}}
	}
	parts := []passage{
		{s.say("preview.pages", args{"pages": message.Count("count.pages", len(p.Pages)), "site": site}), p.Pages},
		{text: s.forecast(p.Forecast, why)},
	}
	if p.Measurable && len(p.LeftOut) > 0 {
		left := wire.List(p.LeftOut, func(l wire.LeftOut) string { return l.Page + " (" + s.text(message.Reason(l.Reason, p.Model())) + ")" })
		parts = append(parts, passage{s.say("preview.left_out", nil), left})
	}
	if p.Deviation != "" {
		parts = append(parts, passage{text: s.say("preview.deviates", args{"plan": message.Verbatim(p.Plan), "how": message.Verbatim(p.Deviation)})})
	}
	if len(p.HeldOut) > 0 {
		parts = append(parts, passage{s.say("preview.held_out", nil), p.HeldOut})
	}
	if len(p.Disturbs) > 0 {
		parts = append(parts, passage{s.text(message.Count("preview.disturbs", len(p.Disturbs))), p.Disturbs})
	} else if len(p.HeldOut) == 0 {
		parts = append(parts, passage{text: s.say("preview.harmless", nil)})
	}
	return parts
}
