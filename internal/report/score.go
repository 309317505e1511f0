package report

import (
	"cmp"
	"slices"

	"afterword/internal/message"
	"afterword/internal/model"
)

// A scoreRow is one skill's line of the scorecard.
type scoreRow struct {
	model.Score
	Name, MetricName string
	URL              string // that lists its edits
	Total            int    // of its edits
	Proposed         string // what became of its proposals
	Badge            badge
	Finding          string // or why there is none
	Range            *span  // nil unless the skill has a verdict
}

func (s *section) addScores() {
	for _, score := range s.Scores {
		s.ScoreRows = append(s.ScoreRows, s.newScoreRow(score))
	}
	widest := model.WidestYardstick(s.Scores)
	for _, score := range s.Scores {
		if widest != nil && score.Others == widest {
			s.ScoreRows = append(s.ScoreRows, s.newYardstickRow(*widest, score.Metric))
			break
		}
	}
	var spans []*span
	for _, row := range s.ScoreRows {
		spans = append(spans, row.Range)
	}
	s.ScoreAxis = s.fit(spans)
}

func (s *section) newScoreRow(score model.Score) scoreRow {
	w, result, n := s.words, message.OfScore(score), score.Edits
	row := scoreRow{
		Score: score, Name: cmp.Or(score.DisplayName, score.Skill), MetricName: w.metric(score.Metric),
		URL: s.Filter("skill", score.Skill), Total: n.Improved + n.Worsened + n.NoChange + n.CannotTell + n.Waiting,
		Badge: w.badge(result), Proposed: w.text(message.Proposals(score.Proposals)), Finding: w.text(result.Explanation()),
	}
	if result.Measured() {
		row.Finding, row.Range = w.text(result.Figures()), newSpan(score.Effect, score.Low, score.High, score.Metric)
	}
	if score.Outcome == model.Waiting && !slices.ContainsFunc(s.Within, func(e *editRow) bool { return e.Skill == score.Skill && e.Outcome == model.Waiting }) {
		row.Finding = w.text(message.Meaning(model.AwaitingTraffic)) // waiting alone will bring nothing
	}
	return row
}

// newYardstickRow shows other people's changes as if they were a skill's.
func (s *section) newYardstickRow(y model.Yardstick, m model.Metric) scoreRow {
	w, result := s.words, message.OfYardstick(y, m)
	row := scoreRow{
		Name: w.label("report.skills.others"), MetricName: w.metric(m),
		Badge: w.badge(result), Finding: w.text(result.Detail()),
	}
	row.Description = w.count("report.skills.others_about", y.Edits)
	if result.Measured() {
		row.Range = newSpan(y.Effect, y.Low, y.High, m)
	}
	return row
}
