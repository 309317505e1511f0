package sheet

import (
	"cmp"
	"fmt"
	"strconv"

	"afterword/internal/model"
)

type score = model.Score

// Scores returns the scorecard.
func Scores(scores []model.Score) Sheet { return newSheet(scores, scoreData, scoreSummary) }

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

var scoreSummary = []column[score]{
	{"Skill", func(s score) string { return code(cmp.Or(s.DisplayName, s.Skill)) }},
	{"Verdict", func(s score) string { return verdict(s.Outcome.Label(s.Inconclusive(), false), s.Reason) }},
	{"Metric", func(s score) string { return code(words(s.Metric.String())) }},
	{"Average effect", func(s score) string {
		if s.PooledEffect == nil {
			return ""
		}
		return fmt.Sprintf("%+.1f %s (%.4g%% range %+.1f to %+.1f)", s.Effect, s.Metric.Unit(), s.Level, s.Low, s.High)
	}},
	count("From edits", func(s score) int { return s.Pooled }),
	count("Improved", func(s score) int { return s.Edits.Improved }),
	count("Worsened", func(s score) int { return s.Edits.Worsened }),
	count("Waiting", func(s score) int { return s.Edits.Waiting }),
}
