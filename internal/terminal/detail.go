package terminal

import (
	"slices"
	"strconv"
	"strings"

	"afterword/internal/message"
	"afterword/internal/model"
	"afterword/internal/query"
)

var changeKinds = map[model.ChangeKind]string{
	model.KindTitle:       "show.kind.title",
	model.KindDescription: "show.kind.summary", // go-i18n keeps the key "description" for itself
	model.KindContent:     "show.kind.content",
}

// Detail writes one edit, explained page by page.
func (s Screen) Detail(d query.Detail) {
	title := s.say("show.edit", args{"id": message.Verbatim(d.ID), "site": message.Verbatim(d.Site)})
	if d.ID == "" {
		title = s.say("show.commit", args{"id": message.Verbatim(model.ShortHash(d.Commits[0])), "site": message.Verbatim(d.Site)})
	}
	s.verdict(title, d.Verdict)
	if d.Exploratory {
		s.tell("show.exploratory", nil)
	}
	s.Message(d.Text)
	s.Gap()
	s.origin(d)
	s.workings(d.Verdict, d.Evidence)
	if len(d.FollowUps) > 0 {
		s.heading(s.say("show.follow_ups", nil))
		s.FollowUps(d.FollowUps)
	}
}

// Measured writes a verdict that has no edit behind it.
func (s Screen) Measured(j model.Judgement) {
	s.verdict(s.say("show.pages", args{"pages": message.Count("count.pages", len(j.Verdict.Pages)), "date": message.Date(j.Evidence.Landing)}), j.Verdict)
	s.Gap()
	s.workings(j.Verdict, j.Evidence)
}

func (s Screen) verdict(title string, v model.Verdict) {
	r := message.OfVerdict(v)
	s.headline(title, s.verdictCell(r), r)
	s.paragraph("", r.Confidence())
	s.paragraph("", r.Explanation())
}

func (s Screen) origin(d query.Detail) {
	s.labelled("skill", skillTitle(d.Skill, d.DisplayName))
	s.field("", d.Description)
	if d.Audit {
		s.field("", s.say("show.audit", nil))
	}
	if d.Attribution != "" {
		s.labelled("found_by", s.say("show.by."+string(d.Attribution), nil))
	}
	s.field(s.say("plan.label", nil), s.text(message.Design(d.Design)))
	s.labelled("thread", d.Thread)
	if d.PullRequest != 0 {
		s.labelled("request", s.say("show.pull_request", args{"n": message.Verbatim(strconv.Itoa(d.PullRequest))}))
	}
	label := s.say("label.commits", nil)
	for _, hash := range d.Commits {
		s.field(label, model.ShortHash(hash)+" "+d.SubjectOf(hash))
		label = ""
	}
	s.labelled("landed", d.Landed.In(d.Zone).Format(minute))
	if kind, ok := changeKinds[d.ChangeKind]; ok {
		s.labelled("changed", s.say(kind, nil))
	}
	s.labelled("reverted", s.text(message.Reverted(d.Edit)))
	s.labelled("see_also", strings.Join(d.OtherEdits, ", "))
}

// workings writes the counts behind a verdict, the steps from them to its effect, and the other metrics.
func (s Screen) workings(v model.Verdict, e model.Evidence) {
	s.labelled("metric", s.text(message.MetricAndUnit(v.Metric)))
	switch {
	case v.Outcome == model.Waiting && v.NextLook != 0:
		s.labelled("next_look", v.NextLook.String())
	case v.WindowDays > 0:
		s.labelled("window", s.say("show.window", args{
			"days": message.Count("count.days", v.WindowDays), "from": message.Date(e.Landing + 1), "to": message.Date(e.Landing + model.Day(v.WindowDays)),
		}))
	}
	if e.MissingDays > 0 {
		s.field("", s.say("show.missing_days", args{"n": message.Number(e.MissingDays)}))
	}
	if !slices.ContainsFunc(e.Pages, func(p model.PageEvidence) bool { return p.Comparison != model.Comparison{} }) {
		s.labelled("pages", strings.Join(v.Pages, ", "))
	} else {
		s.heading(s.say("show.counts", nil))
		s.counts(v, e)
	}
	s.leftOut(v.LeftOut)
	if v.Measurement != nil {
		s.heading(s.say("show.steps", nil))
		s.steps(v, e)
	}
	s.others(v.Others)
}

// leftOut gives each explanation once, after the pages that share it.
func (s Screen) leftOut(pages []model.LeftOut) {
	var explanations []string
	sharing := map[string][]string{}
	for _, p := range pages {
		if sharing[p.Explanation] == nil {
			explanations = append(explanations, p.Explanation)
		}
		sharing[p.Explanation] = append(sharing[p.Explanation], p.Page)
	}
	if len(pages) > 0 {
		s.heading(s.say("show.left_out", nil))
	}
	for _, why := range explanations {
		s.wrap("", "  ", strings.Join(sharing[why], ", ")+": "+why)
	}
}

func (s Screen) others(others []model.Verdict) {
	if len(others) > 0 {
		s.heading(s.say("show.others", nil))
	}
	for _, v := range others {
		r := message.OfVerdict(v)
		verdict := s.verdictCell(r)
		var note message.Phrase
		switch {
		case !r.Measured():
			note = r.Explanation()
		case v.Outcome != model.NoChange && !v.StandsOut:
			verdict.style, note = plain, message.Say("show.by_chance", nil)
		}
		s.headline(s.text(message.Metric(v.Metric)), verdict, r)
		s.paragraph("  ", note)
	}
}
