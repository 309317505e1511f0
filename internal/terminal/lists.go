package terminal

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"afterword/internal/english"
	"afterword/internal/model"
	"afterword/internal/wire"
)

const minute = "2006-01-02 15:04 MST"

// Scores writes the scorecard.
func (s Screen) Scores(scores []model.Score) {
	for i, score := range scores {
		if i > 0 {
			s.Gap()
		}
		s.score(score)
	}
	if others := model.WidestYardstick(scores); others != nil {
		s.Gap()
		s.scoreLine("Other people's changes", others.Outcome, others.Inconclusive(), others.PooledEffect, model.TooNoisy)
		s.field("  Pooled", "The material changes of "+english.Count(others.Edits, "day")+" that no skill made, for comparison.")
	}
}

func (s Screen) scoreLine(title string, o model.Outcome, inconclusive bool, p *model.PooledEffect, reason model.Reason) {
	outcome, detail := outcomeCell(o, inconclusive, false), "("+string(reason)+")"
	if p != nil {
		detail = fmt.Sprintf("%+.1f points (%.4g%% range %+.1f to %+.1f)", p.Effect, p.Level, p.Low, p.High)
	}
	fmt.Fprintf(s.out, "%s: %s %s\n", s.paint(bold, model.OneLine(title)), s.paint(outcome.style, outcome.text), detail)
}

func (s Screen) score(score model.Score) {
	s.scoreLine(skillTitle(score.Skill, score.DisplayName), score.Outcome, score.Inconclusive(), score.PooledEffect, score.Reason)
	s.field("  About", score.Description)
	s.field("  Rate", score.Metric.Name)
	if score.Outcome == model.Worsened {
		s.field("  Warning", "This skill makes pages worse. Review it before it edits more.")
	}
	if score.Audit {
		s.field("  Warning", auditWarning)
	}
	s.field("  Pooled", fmt.Sprintf("%s, with %s. %s", english.Count(score.Pooled, "edit"), english.Count(score.Visits, "visit"), score.Explanation))
	s.field("  Edits", outcomes(score.Edits))
	if p := score.Proposals; p != (model.ProposalCounts{}) {
		s.field("  Proposals", fmt.Sprintf("%d landed (%d reverted), %d open, %d expired", p.Landed, p.Reverted, p.Open, p.Expired))
	}
}

// Proposals writes a table of proposals.
func (s Screen) Proposals(proposals []model.Proposal) {
	rows := make([][]cell, len(proposals))
	for i, p := range proposals {
		state := string(p.State)
		if p.Reverted {
			state += ", reverted"
		}
		rows[i] = cells(p.ID, p.Site, p.Recorded.Format(time.DateOnly), p.Skill, state, cmp.Or(p.Commit, strings.Join(p.Files, ", ")))
	}
	s.table([]column{{title: "PROPOSAL"}, {title: "SITE", shrinks: true}, {title: "RECORDED"}, {title: "SKILL", shrinks: true},
		{title: "STATE"}, {title: "CHANGES", shrinks: true, optional: true}}, rows)
}

// FollowUps writes a table of follow-ups, then the errors of those unsent.
func (s Screen) FollowUps(followUps []model.FollowUp) {
	rows := make([][]cell, len(followUps))
	for i, f := range followUps {
		rows[i] = cells(f.Subject, f.Site, f.Destination, string(f.State), english.Number(f.Attempts), "")
		if f.Revision > 0 {
			rows[i][0].text += " (correction)"
		}
		switch {
		case f.State == model.Failed:
			rows[i][3].style = red
		case f.State == model.Sent:
			rows[i][5].text = f.Sent.Format(minute)
		case !f.NextAttempt.IsZero():
			rows[i][5].text = "after " + f.NextAttempt.Format(minute)
		}
	}
	s.table([]column{{title: "ABOUT"}, {title: "SITE", shrinks: true}, {title: "TO", shrinks: true}, {title: "STATE"},
		{title: "TRIES", right: true}, {title: "WHEN", optional: true}}, rows)
	for _, f := range followUps {
		if f.Error != "" {
			s.wrap("", "  ", fmt.Sprintf("%s to %s: %s", f.Subject, f.Destination, f.Error))
		}
	}
}

// Candidates writes a table of commits that can be measured.
func (s Screen) Candidates(commits []wire.Candidate) {
	rows := make([][]cell, len(commits))
	for i, c := range commits {
		rows[i] = cells(model.ShortHash(c.SHA), c.Landed.Format(time.DateOnly), c.Skill, english.Number(c.Pages), c.Subject)
	}
	s.table([]column{{title: "COMMIT"}, {title: "LANDED"}, {title: "SKILL", shrinks: true}, {title: "PAGES", right: true},
		{title: "SUBJECT", shrinks: true}}, rows)
}

// Finding writes one line of a check: whether a part works, and what was seen or how to mend it.
func (s Screen) Finding(ok bool, part, text string) {
	mark := s.paint(green, "ok  ")
	if !ok {
		mark = s.paint(red, "FAIL")
	}
	fmt.Fprint(s.out, mark)
	s.width -= len("FAIL")
	s.wrap(fmt.Sprintf("  %-12s", part), strings.Repeat(" ", 18), text)
}
