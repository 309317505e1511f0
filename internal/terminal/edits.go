package terminal

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"afterword/internal/english"
	"afterword/internal/model"
	"afterword/internal/query"
)

// meanings says in a few words what each reason is.
var meanings = map[model.Reason]string{
	model.TooFewVisits:    "too few visits entered on the pages, even in the longest window",
	model.TooNoisy:        "the range was still too wide after the longest window",
	model.NoBaseline:      "the pages were new, or the traffic covers under 28 days before the edit",
	model.NoControl:       "too little of the site was left untouched to compare with",
	model.ChangedAgain:    "another change to the pages cannot be told from this one",
	model.Reverted:        "the change was undone",
	model.NoPages:         "no published page was changed",
	model.TrackingChanged: "the analytics began to count differently",
	model.AudienceChanged: "a different crowd, or a bot, came to the pages",
	model.AlreadyMoving:   "the rate was moving before the edit",
	model.WindowOpen:      "the window has not closed",
	model.NotJudged:       "no pass has got to it; `afterword backfill` with no range does",
	model.AwaitingTraffic: "the traffic does not yet reach past the window",
}

// Edits writes a table of edits.
func (s Screen) Edits(edits []query.Listed) {
	several := slices.ContainsFunc(edits, func(e query.Listed) bool { return e.Site != edits[0].Site })
	rows := make([][]cell, len(edits))
	for i, e := range edits {
		skill := cmp.Or(e.DisplayName, e.Skill)
		if e.Audit {
			skill = "[audit] " + skill
		}
		rows[i] = cells(e.ID, "", e.Day.String(), skill, english.Number(len(e.Pages)), "", result(e.Verdict), e.Subject)
		rows[i][5] = outcomeCell(e.Outcome, e.Inconclusive(), e.Possible())
		if several {
			rows[i][1].text = e.Site
		}
	}
	s.table([]column{{title: "EDIT"}, {title: "SITE", shrinks: true}, {title: "LANDED"}, {title: "SKILL", shrinks: true},
		{title: "PAGES", right: true, optional: true}, {title: "VERDICT"}, {title: "POINTS (95% RANGE)"},
		{title: "COMMIT", shrinks: true, optional: true}}, rows)
}

// Tally writes how many edits have each verdict, and what each reason means.
func (s Screen) Tally(edits []query.Listed) {
	var counts model.OutcomeCounts
	reasons := map[model.Reason]int{}
	for _, e := range edits {
		counts.Add(e.Verdict)
		reasons[e.Reason]++
	}
	s.Say("%s: %s.", english.Count(len(edits), "edit"), outcomes(counts))
	delete(reasons, "")
	for _, r := range slices.SortedFunc(maps.Keys(reasons), func(a, b model.Reason) int {
		return cmp.Or(reasons[b]-reasons[a], cmp.Compare(a, b))
	}) {
		label := fmt.Sprintf("%5s %-18s", english.Number(reasons[r]), r)
		s.wrap(label, strings.Repeat(" ", len(label)), meanings[r])
	}
}

func outcomes(c model.OutcomeCounts) string {
	var parts []string
	add := func(n int, o model.Outcome) {
		if n > 0 {
			parts = append(parts, english.Number(n)+" "+string(o))
		}
	}
	add(c.Improved, model.Improved)
	add(c.Worsened, model.Worsened)
	add(c.NoChange-c.Inconclusive, model.NoChange)
	add(c.Inconclusive, "inconclusive")
	add(c.CannotTell, model.CannotTell)
	add(c.Waiting, model.Waiting)
	return strings.Join(parts, ", ")
}

func result(v model.Verdict) string {
	if v.Measurement == nil {
		return string(v.Reason)
	}
	return fmt.Sprintf("%+.1f (%+.1f to %+.1f)", v.Effect, v.Low, v.High)
}

func outcomeCell(o model.Outcome, inconclusive, possible bool) cell {
	styles := map[model.Outcome]style{model.Improved: green, model.Worsened: red, model.CannotTell: faint, model.Waiting: yellow}
	if possible {
		styles[o] = plain
	}
	return cell{o.Label(inconclusive, possible), styles[o]}
}
