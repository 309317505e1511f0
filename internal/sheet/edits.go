package sheet

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"afterword/internal/message"
	"afterword/internal/model"
	"afterword/internal/query"
)

// listedPages is how many of an edit's pages the table for people names.
const listedPages = 3

type edit = query.Listed

// Edits returns a list of edits, whose table for people is in a language.
func Edits(edits []query.Listed, lang string) Sheet {
	in := language(lang)
	several := slices.ContainsFunc(edits, func(e edit) bool { return e.Site != edits[0].Site })
	return newSheet(edits, editData, []column[edit]{
		{in.heading("edit"), func(e edit) string { return link(code(e.ID), e.Links.Edit(e.ID)) }},
		{in.heading("site"), func(e edit) string {
			if !several {
				return ""
			}
			return code(e.Site)
		}},
		{in.heading("landed"), func(e edit) string { return e.Day.String() }},
		{in.heading("skill"), func(e edit) string { return code(cmp.Or(e.DisplayName, e.Skill)) }},
		{in.heading("change"), func(e edit) string { return code(e.Subject) }},
		{in.heading("pages"), in.somePages},
		{in.heading("verdict"), func(e edit) string { return in.verdict(message.OfVerdict(e.Verdict)) }},
		{in.heading("metric"), func(e edit) string { return code(in.say(message.Metric(e.Metric))) }},
		{in.heading("effect"), func(e edit) string {
			if e.Measurement == nil {
				return ""
			}
			return in.say(message.OfVerdict(e.Verdict).Brief())
		}},
	})
}

func measurement(e edit) *model.Measurement { return e.Measurement }

var editData = []column[edit]{
	{"id", func(e edit) string { return e.ID }},
	{"site", func(e edit) string { return inert(e.Site) }},
	{"skill", func(e edit) string { return inert(e.Skill) }},
	{"landed", func(e edit) string { return e.Landed.Format(time.RFC3339) }},
	{"subject", func(e edit) string { return inert(e.Subject) }},
	{"verdict", func(e edit) string { return string(e.Outcome) }},
	{"inconclusive", func(e edit) string { return strconv.FormatBool(e.Inconclusive()) }},
	figure("confidence", measurement, func(m model.Measurement) string { return unlessZero(m.Confidence) }),
	{"reason", func(e edit) string { return string(e.Reason) }},
	{"metric", func(e edit) string { return inert(e.Metric.String()) }},
	{"unit", func(e edit) string { return e.Metric.Unit() }},
	figure("effect", measurement, func(m model.Measurement) string { return number(m.Effect) }),
	figure("low", measurement, func(m model.Measurement) string { return number(m.Low) }),
	figure("high", measurement, func(m model.Measurement) string { return number(m.High) }),
	figure("p", measurement, func(m model.Measurement) string { return number(m.P) }),
	figure("edited_change", measurement, func(m model.Measurement) string { return number(m.EditedChange) }),
	figure("site_change", measurement, func(m model.Measurement) string { return number(m.SiteChange) }),
	figure("visits_change", measurement, func(m model.Measurement) string { return number(m.VisitsChange) }),
	{"window_days", func(e edit) string { return unlessZero(e.WindowDays) }},
	{"visits", func(e edit) string { return strconv.Itoa(e.Visits) }},
	{"visits_before", func(e edit) string { return strconv.Itoa(e.VisitsBefore) }},
	{"pages", func(e edit) string { return inert(strings.Join(e.Pages, " ")) }},
	{"commits", func(e edit) string { return strings.Join(e.Commits, " ") }},
	{"pull_request", func(e edit) string { return unlessZero(e.PullRequest) }},
	{"proposal", func(e edit) string { return e.Proposal }},
	{"thread", func(e edit) string { return inert(e.Thread) }},
	{"reverted", func(e edit) string { return strconv.FormatBool(e.Reverted) }},
	{"randomised", func(e edit) string { return strconv.FormatBool(e.Randomised) }},
	{"report_url", func(e edit) string { return e.Links.Edit(e.ID) }},
	{"explanation", func(e edit) string { return inert(e.Explanation) }},
}

func (in language) somePages(e edit) string {
	var names []string
	for _, page := range e.Pages[:min(len(e.Pages), listedPages)] {
		names = append(names, link(code(page), e.Links.Page(cmp.Or(e.Served[page], page))))
	}
	list := strings.Join(names, ", ")
	if more := len(e.Pages) - listedPages; more > 0 {
		return in.say(message.Say("edit.more", message.Args{"list": message.Verbatim(list), "n": message.Number(more)}))
	}
	return list
}
