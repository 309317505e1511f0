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
	s.wrap(fmt.Sprintf("  %-11s ", part), strings.Repeat(" ", 18), text)
}
