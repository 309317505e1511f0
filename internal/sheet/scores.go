package sheet

import (
	"cmp"
	"strconv"

	"afterword/internal/message"
	"afterword/internal/model"
)

type score = model.Score

// Scores returns the scorecard.
func Scores(scores []model.Score, lang string) Sheet {
	return newSheet(scores, scoreData, scoreSummary(language(lang)))
}

func pooled(s score) *model.PooledEffect { return s.PooledEffect }

func count(heading string, n func(score) int) column[score] {
	return column[score]{heading, func(s score) string { return strconv.Itoa(n(s)) }}
}

var scoreData = []column[score]{
	{"skill", func(s score) string { return inert(s.Skill) }},
	{"display_name", func(s score) string { return inert(s.DisplayName) }},
	{"site", func(s score) string { return inert(s.Site) }},
	{"verdict", func(s score) string { return string(s.Outcome) }},
	{"inconclusive", func(s score) string { return strconv.FormatBool(s.Inconclusive()) }},
	{"reason", func(s score) string { return string(s.Reason) }},
	{"metric", func(s score) string { return inert(s.Metric.String()) }},
	{"unit", func(s score) string { return s.Metric.Unit() }},
	figure("effect", pooled, func(p model.PooledEffect) string { return number(p.Effect) }),
	figure("low", pooled, func(p model.PooledEffect) string { return number(p.Low) }),
	figure("high", pooled, func(p model.PooledEffect) string { return number(p.High) }),
	figure("level", pooled, func(p model.PooledEffect) string { return number(p.Level) }),
	figure("p", pooled, func(p model.PooledEffect) string { return number(p.P) }),
	count("pooled_edits", func(s score) int { return s.Pooled }),
	count("visits", func(s score) int { return s.Visits }),
	count("edits.improved", func(s score) int { return s.Edits.Improved }),
	count("edits.worsened", func(s score) int { return s.Edits.Worsened }),
	count("edits.no_change", func(s score) int { return s.Edits.NoChange }),
	count("edits.cannot_tell", func(s score) int { return s.Edits.CannotTell }),
	count("edits.waiting", func(s score) int { return s.Edits.Waiting }),
	count("proposals.open", func(s score) int { return s.Proposals.Open }),
	count("proposals.landed", func(s score) int { return s.Proposals.Landed }),
	count("proposals.reverted", func(s score) int { return s.Proposals.Reverted }),
	count("proposals.expired", func(s score) int { return s.Proposals.Expired }),
	{"explanation", func(s score) string { return inert(s.Explanation) }},
}

func scoreSummary(in language) []column[score] {
	return []column[score]{
		{in.heading("skill"), func(s score) string { return code(cmp.Or(s.DisplayName, s.Skill)) }},
		{in.heading("verdict"), func(s score) string { return in.verdict(message.OfScore(s)) }},
		{in.heading("metric"), func(s score) string { return code(in.say(message.Metric(s.Metric))) }},
		{in.heading("average"), func(s score) string { return in.say(message.OfScore(s).Figures()) }},
		count(in.heading("edits"), func(s score) int { return s.Pooled }),
		count(in.heading("improved"), func(s score) int { return s.Edits.Wins() }),
		count(in.heading("worsened"), func(s score) int { return s.Edits.Regressions() }),
		count(in.heading("waiting"), func(s score) int { return s.Edits.Waiting }),
	}
}
