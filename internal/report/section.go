package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"afterword/internal/english"
	"afterword/internal/message"
	"afterword/internal/model"
)

// opened is how many of a site's newest measurements start with their charts showing.
const opened = 2

// A section is a site as the template shows it.
type section struct {
	ID, Name, Language string

	Scores    []scoreRow
	ScoreAxis axis
	Edits     []editRow
	EditAxis  axis
	Tallies   []tally
}

// A scoreRow is one skill's line of the scorecard.
type scoreRow struct {
	model.Score
	Name    string
	Badge   badge
	Finding string
	Range   *span // nil unless the skill has a verdict
	Tallies []tally
}

// A badge is an outcome as people read it. The class picks its colour and its sign.
type badge struct {
	Class string
	Label string
}

// A tally is how many edits have one outcome.
type tally struct {
	badge
	N int
}

func newSection(s Site, index int, now time.Time) section {
	sec := section{ID: fmt.Sprint("site-", index+1), Name: s.Name, Language: cmp.Or(s.Language, "en")}
	var scoreRanges, editRanges []*span
	for _, score := range s.Scores {
		row := newScoreRow(score)
		sec.Scores, scoreRanges = append(sec.Scores, row), append(scoreRanges, row.Range)
	}
	if others := model.WidestYardstick(s.Scores); others != nil {
		row := newYardstickRow(*others, s.Scores[len(s.Scores)-1].Metric)
		sec.Scores, scoreRanges = append(sec.Scores, row), append(scoreRanges, row.Range)
	}
	var counts model.OutcomeCounts
	open := 0
	for _, entry := range newestFirst(s.Edits) {
		row := newEditRow(entry, sec.Language, now)
		if row.Range != nil && open < opened {
			row.Open = true
			open++
		}
		sec.Edits, editRanges = append(sec.Edits, row), append(editRanges, row.Range)
		counts.Add(entry.Edit.Verdict)
	}
	sec.ScoreAxis, sec.EditAxis, sec.Tallies = fit(scoreRanges), fit(editRanges), tallies(counts)
	return sec
}

func newestFirst(entries []Entry) []Entry {
	return slices.SortedStableFunc(slices.Values(entries), func(a, b Entry) int { return b.Edit.Landed.Compare(a.Edit.Landed) })
}

func newScoreRow(s model.Score) scoreRow {
	row := scoreRow{
		Score:   s,
		Name:    cmp.Or(s.DisplayName, s.Skill),
		Badge:   newBadge(s.Outcome, s.Inconclusive(), false),
		Finding: message.Finding(model.News{Score: &s}),
		Tallies: tallies(s.Edits),
	}
	if row.Finding != "" {
		row.Range = newSpan(s.Effect, s.Low, s.High, s.Metric)
	}
	return row
}

// newYardstickRow shows other people's changes as if they were a skill's.
func newYardstickRow(y model.Yardstick, rate model.Metric) scoreRow {
	row := scoreRow{Name: "Other people's changes", Badge: newBadge(y.Outcome, y.Inconclusive(), false), Finding: "too few to tell"}
	row.Description = "The material changes of " + english.Count(y.Edits, "day") + " that no skill made, for comparison."
	if y.PooledEffect != nil {
		gain, least, most := rate.Gain(y.Effect, y.Low, y.High)
		row.Finding = fmt.Sprintf("%+.1f points on average, where more is better (95%% range %+.1f to %+.1f)", gain, least, most)
		row.Range = newSpan(y.Effect, y.Low, y.High, rate)
	}
	return row
}

func newBadge(o model.Outcome, inconclusive, possible bool) badge {
	return badge{o.Label(inconclusive, false), strings.ReplaceAll(o.Label(inconclusive, possible), "_", " ")}
}

// tallies leaves out the outcomes that no edit has.
func tallies(c model.OutcomeCounts) []tally {
	return slices.DeleteFunc([]tally{
		{newBadge(model.Improved, false, false), c.Improved},
		{newBadge(model.Worsened, false, false), c.Worsened},
		{newBadge(model.NoChange, false, false), c.NoChange - c.Inconclusive},
		{newBadge(model.NoChange, true, false), c.Inconclusive},
		{newBadge(model.CannotTell, false, false), c.CannotTell},
		{newBadge(model.Waiting, false, false), c.Waiting},
	}, func(t tally) bool { return t.N == 0 })
}

// words turns a reason's key into a phrase.
func words(r model.Reason) string { return strings.ReplaceAll(string(r), "_", " ") }
