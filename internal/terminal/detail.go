package terminal

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"afterword/internal/english"
	"afterword/internal/model"
	"afterword/internal/query"
)

const auditWarning = "This is an audit skill, meant only to read. Its host let it edit."

var attributions = map[model.Attribution]string{
	model.ByHost:       "the platform that made the commit named its skill",
	model.ByProposal:   "the changed lines of a recorded proposal landed",
	model.BySkillLine:  "a Skill: line in the commit message, or in its pull request's description",
	model.ByMention:    "the commit message calls a skill in the catalog",
	model.ByRule:       "one of the site's attribute rules",
	model.ByAgent:      "a known AI agent is the commit's author or co-author",
	model.ByAllCommits: "all_commits: that day's material changes that name no skill",
}

// Detail writes one edit, explained page by page.
func (s Screen) Detail(d query.Detail) {
	title := "Edit " + d.ID
	if d.ID == "" {
		title = "Commit " + model.ShortHash(d.Commits[0])
	}
	s.headline(title+" on "+d.Site, d.Verdict)
	if d.Exploratory {
		s.Say("Exploratory: this window was chosen by hand. Trying windows until one shows an effect manufactures findings.")
	}
	s.Message(d.Text)
	s.Gap()
	s.origin(d)
	s.workings(d.Verdict, d.Evidence)
	if len(d.FollowUps) > 0 {
		s.heading("Follow-ups")
		s.FollowUps(d.FollowUps)
	}
}

// Measured writes a verdict that has no edit behind it.
func (s Screen) Measured(j model.Judgement) {
	s.headline(english.Count(len(j.Verdict.Pages), "page")+" changed on "+j.Evidence.Landing.String(), j.Verdict)
	s.Gap()
	s.workings(j.Verdict, j.Evidence)
}

func (s Screen) headline(title string, v model.Verdict) {
	outcome, detail := outcomeCell(v.Outcome, v.Inconclusive(), v.Possible()), "("+string(v.Reason)+")"
	if v.Measurement != nil {
		detail = fmt.Sprintf("%+.1f points (95%% range %+.1f to %+.1f)", v.Effect, v.Low, v.High)
	}
	fmt.Fprintf(s.out, "%s: %s %s\n", s.paint(bold, model.OneLine(title)), s.paint(outcome.style, outcome.text), detail)
	if v.Explanation != "" {
		s.Say("%s", v.Explanation)
	}
	if v.Measurement != nil && v.Confidence > 0 {
		s.Say("Given how often this site's earlier changes did anything, it is %.0f%% likely to be real.", min(math.Floor(100*v.Confidence), 99))
	}
}

func (s Screen) origin(d query.Detail) {
	s.field("Skill", skillTitle(d.Skill, d.DisplayName))
	s.field("", d.Description)
	if d.Audit {
		s.field("", auditWarning)
	}
	s.field("Found by", attributions[d.Attribution])
	s.field("Thread", d.Thread)
	if d.PullRequest != 0 {
		s.field("Request", fmt.Sprintf("pull request %d", d.PullRequest))
	}
	label := "Commits"
	for _, hash := range d.Commits {
		s.field(label, model.ShortHash(hash)+" "+d.SubjectOf(hash))
		label = ""
	}
	s.field("Landed", d.Landed.In(d.Zone).Format(minute))
	s.field("Changed", string(d.ChangeKind))
	if d.Reverted {
		s.field("Reverted", "yes, in whole or part")
	}
	s.field("See also", strings.Join(d.OtherEdits, ", "))
}

// workings writes the counts behind a verdict, and the steps from them to its effect.
func (s Screen) workings(v model.Verdict, e model.Evidence) {
	switch {
	case v.Outcome == model.Waiting && v.NextLook != 0:
		s.field("Next look", v.NextLook.String())
	case v.WindowDays > 0:
		s.field("Window", fmt.Sprintf("%d days, %s to %s", v.WindowDays, e.Landing+1, e.Landing+model.Day(v.WindowDays)))
	}
	if e.MissingDays > 0 {
		s.field("", fmt.Sprintf("The traffic lacks %d of those days.", e.MissingDays))
	}
	if len(e.Pages) == 0 {
		s.field("Pages", strings.Join(v.Pages, ", "))
	} else {
		s.heading("Raw counts by entry page, without the landing day")
		s.counts(v, e)
	}
	if len(v.LeftOut) > 0 {
		s.heading("Left out")
	}
	for _, page := range v.LeftOut {
		s.wrap("", "  ", fmt.Sprintf("%s (%s): %s", page.Page, page.Reason, page.Explanation))
	}
	if v.Measurement != nil {
		s.heading("From raw rates to the effect")
		s.steps(v, e)
	}
}

func (s Screen) counts(v model.Verdict, e model.Evidence) {
	// Rates after the landing are shown only with a measurement, lest they pass for one.
	row := func(page string, c model.Comparison) []cell {
		r := cells(page, "", "", tally(c.Before), percent(c.Before), "", "", "")
		if v.Outcome != model.Waiting {
			r[5].text = tally(c.After)
		}
		if v.Measurement != nil {
			r[6].text = percent(c.After)
		}
		return r
	}
	var rows [][]cell
	for _, p := range e.Pages {
		r := row(p.Page, p.Comparison)
		if p.From != 0 {
			r[1].text, r[2].text = p.From.String(), p.Through.String()
		}
		if p.Weight > 0 {
			r[7].text = fmt.Sprintf("%.0f%%", 100*p.Weight)
		}
		rows = append(rows, r)
	}
	if e.Controls > 0 {
		rows = append(rows, row(english.Count(e.Controls, "untouched page"), e.Untouched))
	}
	s.table([]column{{title: "PAGE", shrinks: true, path: true}, {title: "FROM"}, {title: "TO"},
		{title: "BEFORE", right: true}, {title: "RATE", right: true, optional: true},
		{title: "AFTER", right: true}, {title: "RATE", right: true, optional: true}, {title: "WEIGHT", right: true, optional: true}}, rows)
	s.Say("Before and after are the %s as counts: so many out of so many visits.", cmp.Or(v.Metric.Name, "bounce rate"))
}

func (s Screen) steps(v model.Verdict, e model.Evidence) {
	var raw model.Comparison
	for _, p := range e.Pages {
		if p.Weight > 0 {
			raw.Before, raw.After = raw.Before.Add(p.Before), raw.After.Add(p.After)
		}
	}
	step := func(points float64, format string, args ...any) {
		s.wrap(fmt.Sprintf("%+7.1f  ", points), "         ", fmt.Sprintf(format, args...))
	}
	rawChange := raw.After.Percent() - raw.Before.Percent()
	step(rawChange, "the raw change on the measured pages, from %s to %s", percent(raw.Before), percent(raw.After))
	step(v.EditedChange-rawChange, "from weighting pages and days by their precision, starting from each page's usual level, and allowing for its other changes")
	step(v.EditedChange, "= the edited pages' change")
	step(-v.SiteChange, "from taking out what the whole site did to such pages (%+.1f)", v.SiteChange)
	step(v.Effect, "= the effect (95%% range %+.1f to %+.1f, p = %.2g)", v.Low, v.High, v.P)
	s.Say("Visits to these pages changed by %+.0f%% against the untouched ones.", v.VisitsChange)
}

func tally(t model.Tally) string { return english.Number(t.Bounces) + "/" + english.Number(t.Visits) }

func percent(t model.Tally) string {
	if t.Visits == 0 {
		return ""
	}
	return fmt.Sprintf("%.1f%%", t.Percent())
}

func skillTitle(name, displayName string) string {
	if displayName == "" || displayName == name {
		return name
	}
	return fmt.Sprintf("%s (%s)", displayName, name)
}
