package terminal

import (
	"slices"

	"afterword/internal/message"
	"afterword/internal/model"
)

// Scores writes the scorecard, and then other people's changes by each of its metrics.
func (s Screen) Scores(scores []model.Score) {
	var metrics []model.Metric
	for i, score := range scores {
		if i > 0 {
			s.Gap()
		}
		s.score(score)
		if !slices.Contains(metrics, score.Metric) {
			metrics = append(metrics, score.Metric)
		}
	}
	for _, m := range metrics {
		others := model.WidestYardstick(slices.DeleteFunc(slices.Clone(scores), func(s model.Score) bool { return s.Metric != m }))
		if others == nil {
			continue
		}
		r := message.OfYardstick(*others, m)
		s.Gap()
		s.headline(s.say("card.others", nil), s.verdictCell(r), r)
		s.scoreField("metric", s.text(message.MetricAndUnit(m)))
		s.scoreField("basis", s.say("card.others_basis", args{"days": message.Count("count.days", others.Edits)}))
	}
}

func (s Screen) score(score model.Score) {
	r := message.OfScore(score)
	s.headline(skillTitle(score.Skill, score.DisplayName), s.verdictCell(r), r)
	s.paragraph("  ", r.Explanation())
	s.scoreField("about", score.Description)
	if score.Outcome == model.Worsened {
		s.scoreField("warning", s.say("card.harmful", nil))
	}
	if score.Audit {
		s.scoreField("warning", s.say("show.audit", nil))
	}
	s.scoreField("metric", s.text(message.MetricAndUnit(score.Metric)))
	if score.Pooled > 0 {
		s.scoreField("basis", s.say("card.basis", args{"edits": message.Count("count.edits", score.Pooled), "visits": message.Sample(score.Metric, score.Visits)}))
	}
	s.scoreField("edits", s.outcomes(score.Edits))
	s.scoreField("proposals", s.text(message.Proposals(score.Proposals)))
}

func (s Screen) scoreField(label, text string) { s.field("  "+s.say("label."+label, nil), text) }
