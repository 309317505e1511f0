package message

import (
	"math"
	"strconv"
	"time"

	"afterword/internal/model"
)

// listed is how many commits or pages a message names.
const listed = 3

// edit tells of one edit's measurement: what happened, on which pages, any warnings, and the next step.
func (w words) edit(n model.News, r Result) Message {
	e := *n.Edit
	story := join(" ", w.deed(e, n.At), w.result(e, r))
	change, step := w.change("edit.commits", e, n.CommitURL), w.nextPages(e)
	if e.Outcome == model.Worsened && advisable(e) {
		change, step = nil, w.change("step.review", e, n.CommitURL)
	}
	pages := w.say("edit.pages", args{"pages": w.list(e.CountedPages(), literal)})
	return join("\n", story, join(" ", pages, change), w.deviation(e.Design), w.warn("audit", e.Audit), w.reverted(e), w.guards(e), step)
}

// deviation says that an edit's plan was not followed, if so.
func (w words) deviation(d model.Design) Message {
	if d.Deviation == "" {
		return nil
	}
	return w.say("plan.not_followed", args{"plan": literal(d.Plan)})
}

// advisable reports whether a next step can rest on the verdict.
func advisable(e model.Edit) bool {
	return !LostSample(e.Verdict) && !e.Harmed() && !e.Reverted && !e.Possible()
}

// reverted says how much of the edit has since been undone, if any has.
func (w words) reverted(e model.Edit) Message {
	if u := e.Undone; u.Files < u.Of {
		return w.say("warning.partly_reverted", args{"some": w.number(float64(u.Files)), "all": w.number(float64(u.Of))})
	}
	return w.warn("reverted", e.Reverted)
}

// deed says who changed what, and when.
func (w words) deed(e model.Edit, at time.Time) Message {
	did := "did.content"
	switch e.ChangeKind {
	case model.KindTitle:
		did = "did.title"
	case model.KindDescription:
		did = "did.summary" // go-i18n keeps the key "description" for itself
	}
	return w.say("edit.deed", args{"who": w.who(e.Skill), "did": w.count(did, float64(len(e.Pages))), "ago": w.ago(e.Landed, at)})
}

func (w words) who(skill string) Message {
	if skill == "" {
		return w.say("who.nobody", nil)
	}
	return w.say("who.skill", args{"skill": named(skill, Bold)})
}

// ago counts in whole units, as people say their age.
func (w words) ago(then, now time.Time) Message {
	switch days := int(now.Sub(then).Hours() / 24); {
	case days < 1:
		return w.say("ago.date", args{"date": text(then.Format(time.DateOnly))})
	case days < 14:
		return w.count("ago.days", float64(days))
	case days < 70:
		return w.say("ago.weeks"+strconv.Itoa(days/7), nil)
	case days < 730:
		return w.count("ago.months", math.Floor(float64(days)/30.4))
	default:
		return w.count("ago.years", float64(days/365))
	}
}

// result gives both changes, and the verdict that follows from them.
func (w words) result(e model.Edit, r Result) Message {
	edited, site := roundChanges(*e.Measurement, r.gain.decimals)
	if e.Metric.Count { // percentages do not subtract
		edited, site = round(e.EditedChange, r.gain.decimals), round(e.SiteChange, r.gain.decimals)
	}
	return w.say("edit.result", args{
		"rate":    w.metric(e.Metric),
		"pages":   w.measuredPages(e.Verdict),
		"edited":  w.move(edited, e.Metric),
		"site":    w.siteMove(site, edited, e.Verdict),
		"verdict": w.verdict(r),
	})
}

func (w words) measuredPages(v model.Verdict) Message {
	switch measured := len(v.Pages) - len(v.LeftOut); {
	case len(v.LeftOut) > 0:
		return w.count("pages.measured", float64(measured))
	case measured == 1:
		return w.say("pages.that", nil)
	default:
		return w.say("pages.those", nil)
	}
}

func (w words) move(points float64, m model.Metric) Message {
	return w.say("move."+direction(points), args{"points": w.amount(points, m)})
}

// siteMove names the site's direction only where it is not the edited pages'.
func (w words) siteMove(site, edited float64, v model.Verdict) Message {
	id := "site." + direction(site)
	if v.Randomised {
		id = "held_out." + direction(site)
	}
	if direction(site) == direction(edited) {
		id += "_too"
	}
	return w.say(id, args{"n": w.figure(math.Abs(site), v.Metric)})
}

func direction(points float64) string {
	switch {
	case points < 0:
		return "fell"
	case points > 0:
		return "rose"
	default:
		return "held"
	}
}

// change names what touched the measured pages, in the phrase of that id: the commits with their subjects, and the pull request.
func (w words) change(id string, e model.Edit, commitURL string) Message {
	commits := measuredCommits(e)
	if len(commits) == 0 {
		return nil
	}
	if len(commits) > 1 { // not a plural form: with no number beside it, Russian's 21 is as plural as its 2
		id += "_several"
	}
	list := w.list(commits, func(hash string) Message {
		link := linked(model.ShortHash(hash), commitURL+hash)
		if subject := literal(e.SubjectOf(hash)); len(subject) > 0 {
			return join("", link, text(" ("), subject, text(")"))
		}
		return link
	})
	if e.PullRequest != 0 {
		list = w.say("edit.pull_request", args{"commits": list, "n": text(strconv.Itoa(e.PullRequest))})
	}
	return w.say(id, args{"commits": list})
}

func measuredCommits(e model.Edit) []string {
	if len(e.MeasuredCommits) > 0 {
		return e.MeasuredCommits
	}
	return e.Commits
}

// list names the first few items, and counts the rest.
func (w words) list(items []string, name func(string) Message) Message {
	var list Message
	for _, item := range items[:min(len(items), listed)] {
		list = join(", ", list, name(item))
	}
	if more := len(items) - listed; more > 0 {
		return w.say("edit.more", args{"list": list, "n": w.number(float64(more))})
	}
	return list
}

// nextPages follows a win, unless the skill should not be editing at all.
func (w words) nextPages(e model.Edit) Message {
	if e.Outcome != model.Improved || !advisable(e) || e.Audit || len(e.NextPages) == 0 {
		return nil
	}
	list := w.list(e.NextPages, literal)
	if e.Skill == "" {
		return w.say("step.try_same", args{"pages": list})
	}
	return w.say("step.try_skill", args{"pages": list})
}
