package terminal

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rivo/uniseg"

	"afterword/internal/message"
	"afterword/internal/model"
	"afterword/internal/query"
)

// Edits writes a table of edits. Their metric heads the effects or, if they have several, has a column.
func (s Screen) Edits(edits []query.Listed) {
	severalSites := slices.ContainsFunc(edits, func(e query.Listed) bool { return e.Site != edits[0].Site })
	severalMetrics := slices.ContainsFunc(edits, func(e query.Listed) bool { return e.Metric != edits[0].Metric })
	rows, effectTitle := make([][]cell, len(edits)), s.title("effect")
	for i, e := range edits {
		var site, metric string
		if severalSites {
			site = e.Site
		}
		if severalMetrics {
			metric = s.text(message.Metric(e.Metric))
		}
		skill := cmp.Or(e.DisplayName, e.Skill)
		if e.Audit {
			skill = s.say("list.audit", args{"skill": message.Verbatim(skill)})
		}
		rows[i] = []cell{{text: e.ID}, {text: site}, {text: e.Day.String()}, {text: skill}, {text: s.number(len(e.Pages))}, {text: metric},
			s.verdictCell(message.OfVerdict(e.Verdict)), {text: s.effect(e.Verdict)}, {text: e.Subject}}
	}
	if len(edits) > 0 && !severalMetrics {
		effectTitle = strings.ToUpper(s.say("column.effect_on", args{"metric": message.Metric(edits[0].Metric)}))
	}
	s.table([]column{{title: s.title("edit")}, {title: s.title("site"), shrinks: true}, {title: s.title("landed"), optional: true},
		{title: s.title("skill"), shrinks: true}, {title: s.title("pages"), right: true, optional: true}, {title: s.title("metric"), shrinks: true},
		{title: s.title("verdict")}, {title: effectTitle}, {title: s.title("commit"), shrinks: true, optional: true}}, rows)
}

// effect gives a verdict's figures or its reason, and names the other metrics that got worse.
func (s Screen) effect(v model.Verdict) string {
	var worse []string
	for _, other := range v.Others {
		if other.StandsOut && other.Outcome == model.Worsened {
			worse = append(worse, s.text(message.Metric(other.Metric)))
		}
	}
	brief := message.OfVerdict(v).Brief()
	if len(worse) == 0 {
		return s.text(brief)
	}
	return s.say("list.harmed", args{"effect": brief, "metrics": message.Verbatim(strings.Join(worse, ", "))})
}

// Tally writes how many edits have each verdict, and what each reason means.
func (s Screen) Tally(edits []query.Listed) {
	var counts model.OutcomeCounts
	for _, e := range edits {
		counts.Add(e.Verdict)
	}
	s.tell("list.tally", args{"edits": message.Count("count.edits", len(edits)), "outcomes": message.Verbatim(s.outcomes(counts))})
	s.reasons(edits)
}

// reasons writes how many edits have each reason and what it means, the commonest first.
func (s Screen) reasons(edits []query.Listed) {
	counts, meanings, width := map[string]int{}, map[string]message.Phrase{}, 0
	for _, e := range edits {
		if e.Reason != "" {
			name := s.text(message.Reason(e.Reason, e.Metric))
			counts[name]++
			meanings[name], width = message.Meaning(e.Reason), max(width, uniseg.StringWidth(name))
		}
	}
	for _, name := range slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) }) {
		label := fmt.Sprintf("%5s %-*s", s.number(counts[name]), width+gutter, name)
		s.wrap(label, strings.Repeat(" ", uniseg.StringWidth(label)), s.text(meanings[name]))
	}
}

func (s Screen) outcomes(c model.OutcomeCounts) string {
	var parts []string
	add := func(n int, outcome string) {
		if n > 0 {
			parts = append(parts, s.say("list.outcome", args{"n": message.Number(n), "outcome": message.Say("outcome."+outcome, nil)}))
		}
	}
	add(c.Wins(), "improved")
	add(c.PossiblyImproved, "possibly_improved")
	add(c.Regressions(), "worsened")
	add(c.PossiblyWorsened, "possibly_worsened")
	add(c.NoChange-c.Inconclusive, "no_change")
	add(c.Inconclusive, "inconclusive")
	add(c.CannotTell, "cannot_tell")
	add(c.Waiting, "waiting")
	return strings.Join(parts, ", ")
}
