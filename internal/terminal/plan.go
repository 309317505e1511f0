package terminal

import (
	"fmt"
	"io"
	"strings"
	"time"

	"afterword/internal/english"
	"afterword/internal/message"
	"afterword/internal/model"
	"afterword/internal/wire"
)

// Plan writes which pages to edit, and what their verdict would be worth.
func (s Screen) Plan(p wire.Plan) {
	switch {
	case len(p.Edit) == 0:
	case p.Repeat:
		s.Say("Plan %s on %s still awaits its edit. Have %s edit these %s, and leave their pairs alone:", p.ID, p.Site, p.Skill, english.Count(len(p.Edit), "page"))
	case p.ID != "":
		s.Say("Stored plan %s on %s. Have %s edit these %s, and leave their pairs alone:", p.ID, p.Site, p.Skill, english.Count(len(p.Edit), "page"))
	default:
		s.Say("On %s, have %s edit %s:", p.Site, p.Skill, english.Count(len(p.Edit), "page"))
	}
	if len(p.Edit) == 0 {
		s.Say("%s", p.Explanation)
	} else {
		s.Gap()
		s.plannedPages(p)
		s.Gap()
		s.Say("%s", forecast(p.Forecast))
	}
	if p.Measurable && !p.Enough {
		s.Say("That is not enough to be sure of seeing %s. `afterword skills` pools many edits.", amount(p.Effect, p.Metric))
	}
	for _, page := range p.Skipped {
		s.Say("Skipped %s: %s.", page.Page, page.Why)
	}
	if p.ID != "" {
		s.Say("Land all of them as one edit before %s, or free the pages with `afterword plan --cancel %s`.", p.LandBy.Format(time.DateOnly), p.ID)
	}
}

func (s Screen) plannedPages(p wire.Plan) {
	rows := make([][]cell, len(p.Edit))
	for i, c := range p.Recent[:len(p.Edit)] {
		if rows[i] = cells(c.Page, english.Number(c.Visits), "", ""); c.Rate != nil {
			rows[i][2].text = fmt.Sprintf("%.3g%%", *c.Rate)
		}
		if i < len(p.HoldOut) {
			rows[i][3].text = p.HoldOut[i]
		}
	}
	s.table([]column{{title: "EDIT"}, {title: "LAST 4 WEEKS", right: true}, {title: strings.ToUpper(metricName(p.Metric)), right: true}, {title: "HOLD OUT"}}, rows)
}

// Preview writes what would follow from a change.
func (s Screen) Preview(p wire.Preview) {
	for _, part := range previewParts(p) {
		s.Say("%s", part.text)
		s.Code(part.items...)
	}
}

// WritePreviewMarkdown is Preview for a pull request.
func WritePreviewMarkdown(out io.Writer, p wire.Preview) error {
	const most = 20 // items of a list
	text := "### afterword preview\n"
	for _, part := range previewParts(p) {
		text += "\n" + markdownText.Replace(model.OneLine(part.text)) + "\n"
		if len(part.items) > 0 {
			text += "\n"
		}
		for _, item := range part.items[:min(len(part.items), most)] {
			text += "- `" + strings.ReplaceAll(model.OneLine(item), "`", "ˋ") + "`\n" // a backtick cannot be escaped in a code span
		}
		if more := len(part.items) - most; more > 0 {
			text += fmt.Sprintf("- and %d more\n", more)
		}
	}
	_, err := io.WriteString(out, text)
	return err
}

// markdownText keeps a page's address within a sentence from becoming markup, a link or a mention.
var markdownText = strings.NewReplacer(`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`, "~", `\~`, "$", `\$`,
	"<", "&lt;", "&", "&amp;", "@", "@\u200b", "#", "#\u200b", ":/", ":\u200b/", "www.", "www\u200b.")

// A paragraph is a sentence or two, and the list that they introduce.
type paragraph struct {
	text  string
	items []string
}

func previewParts(p wire.Preview) []paragraph {
	if len(p.Pages) == 0 {
		return []paragraph{{text: "The change touches no published page of " + p.Site + "."}}
	}
	parts := []paragraph{{fmt.Sprintf("The change touches %s of %s:", english.Count(len(p.Pages), "page"), p.Site), p.Pages}, {text: forecast(p.Forecast)}}
	if p.Measurable && len(p.LeftOut) > 0 {
		left := wire.List(p.LeftOut, func(l wire.LeftOut) string { return fmt.Sprintf("%s (%s)", l.Page, l.Reason) })
		parts = append(parts, paragraph{"The verdict would leave out:", left})
	}
	if p.Deviation != "" {
		parts = append(parts, paragraph{text: fmt.Sprintf("It does not follow plan %s, so it would be no randomised test. %s", p.Plan, p.Deviation)})
	}
	if len(p.HeldOut) > 0 {
		parts = append(parts, paragraph{"It changes pages that are held out for a test. Leave these alone until its verdict:", p.HeldOut})
	}
	if len(p.Disturbs) > 0 {
		parts = append(parts, paragraph{fmt.Sprintf("It would blur the measurement of %s:", english.Count(len(p.Disturbs), "earlier edit")), p.Disturbs})
	} else if len(p.HeldOut) == 0 {
		parts = append(parts, paragraph{text: "It disturbs no other measurement."})
	}
	return parts
}

// design says how an edit that had a plan is judged, and is otherwise empty.
func (s Screen) design(d model.Design) string {
	switch {
	case d.Randomised:
		return s.say("plan.randomised", args{"plan": message.Verbatim(d.Plan)})
	case d.Plan != "":
		return s.say("plan.not_followed", args{"plan": message.Verbatim(d.Plan)}) + " " + d.Deviation
	}
	return ""
}

func forecast(f wire.Forecast) string {
	lead := fmt.Sprintf("If it lands now, and visits go on as in the four weeks through %s, ", f.TrafficThrough)
	switch {
	case f.Reason == model.AwaitingTraffic:
		return f.Explanation
	case !f.Measurable:
		return lead + "it will get no verdict. The refusal would read: " + f.Explanation
	}
	against := ""
	if f.Randomised {
		against = " against the held-out pages"
	}
	return lead + fmt.Sprintf("its effect on %s%s will be known to about %s either way on %s, after %s. That finds an effect of %s four times in five.",
		metricName(f.Metric), against, amount(f.Margin, f.Metric), f.VerdictOn, english.Count(f.WindowDays, "day"), amount(f.SmallestEffect, f.Metric))
}

func metricName(m wire.Metric) string { return strings.ReplaceAll(m.Name, "_", " ") }

func amount(size float64, m wire.Metric) string {
	switch {
	case m.Unit == model.Visits.Unit():
		return fmt.Sprintf("%.0f%%", size)
	case size < 1:
		return fmt.Sprintf("%.2g points", size)
	}
	return fmt.Sprintf("%.1f points", size)
}
