package terminal

import (
	"strings"
	"testing"
	"time"

	"github.com/rivo/uniseg"

	"afterword/internal/model"
	"afterword/internal/query"
	"afterword/internal/store"
)

func sample() []model.Edit {
	landed := time.Date(2026, 3, 2, 10, 0, 0, 0, time.UTC)
	return []model.Edit{
		{ID: "3f9c2a1b07", Skill: "docs-title-rewriter-with-a-long-name", Landed: landed, Subject: strings.Repeat("文档 ", 40),
			Verdict: model.Verdict{Outcome: model.Improved, Measurement: &model.Measurement{Effect: -17, Low: -20.2, High: -13.8}}},
		{ID: "0000000001", Landed: landed.AddDate(-1, 0, 0), Subject: "red \x1b[31m",
			Verdict: model.Verdict{Outcome: model.CannotTell, Reason: model.NoBaseline}},
	}
}

func TestTablesAndProseFitTheTerminal(t *testing.T) {
	for _, width := range []int{80, 100, 132} {
		var out strings.Builder
		s := Screen{out: &out, width: width, isTerm: true}
		edits := query.List(sample(), store.Site{Zone: time.UTC}, nil)
		s.Edits(edits)
		s.Tally(edits)
		for line := range strings.Lines(out.String()) {
			if uniseg.StringWidth(line) > width {
				t.Errorf("wider than %d: %s", width, line)
			}
		}
		if !strings.Contains(out.String(), "17 points better (14 to 20)") || strings.Contains(out.String(), "\x1b") {
			t.Errorf("at %d columns:\n%s", width, out.String())
		}
	}
}

func TestColourIsOursAlone(t *testing.T) {
	var out strings.Builder
	Screen{out: &out, width: 200, colour: true}.Edits(query.List(sample(), store.Site{Zone: time.UTC}, nil))
	if !strings.Contains(out.String(), "\x1b[32mimproved") || strings.Contains(out.String(), "\x1b[31m") {
		t.Errorf("got %q", out.String())
	}
}

func TestAPossibleWinIsNotGreen(t *testing.T) {
	v := measured(model.Improved, model.BounceRate, -4, 3.5)
	v.Confidence = 0.6
	var out strings.Builder
	Screen{out: &out, width: 200, colour: true}.Edits(listOf(v))
	if strings.Contains(out.String(), "\x1b[32m") {
		t.Errorf("got %q", out.String())
	}
}

func TestNoTextCarriesAnEscapeCode(t *testing.T) {
	const red = "\x1b[31mred\u202e"
	var out strings.Builder
	s := New(&out)
	s.Say("%s", red)
	s.Code(red)
	s.Message(red)
	s.Finding(false, "traffic", red)
	s.FollowUps([]model.FollowUp{{Destination: red, Error: red}})
	s.Proposals([]model.Proposal{{Files: []string{red}}})
	s.Scores([]model.Score{{Skill: red, Description: red, Outcome: model.Waiting}})
	if strings.ContainsAny(out.String(), "\x1b\u202e") || strings.Count(out.String(), "[31mred") != 10 {
		t.Errorf("got %q", out.String())
	}
}

func TestAPassFoldsEditsThatTheTrafficDoesNotReach(t *testing.T) {
	var out strings.Builder
	since, _ := model.ParseDay("2026-01-01")
	New(&out).Verdicts(query.List(sample(), store.Site{Zone: time.UTC}, nil), nil, model.Days{Since: since, Until: since + 99})
	if got := out.String(); strings.Contains(got, "0000000001") || !strings.Contains(got, "1 edit from before") || !strings.Contains(got, "3f9c2a1b07") {
		t.Error(got)
	}
}

func TestAPassShowsASkillsEditWhereverItLies(t *testing.T) {
	var out strings.Builder
	New(&out).Verdicts(query.List(sample(), store.Site{Zone: time.UTC}, nil), nil, model.Days{Since: 1, Until: 99})
	if got := out.String(); !strings.Contains(got, "3f9c2a1b07") || !strings.Contains(got, "1 from after") {
		t.Error(got)
	}
}

func TestJSONCarriesNoControls(t *testing.T) {
	var out strings.Builder
	if err := WriteJSON(&out, "/é\x1b\u009b\u202e"); err != nil || out.String() != `"/é\u001b\u009b\u202e"`+"\n" {
		t.Errorf("got %q, %v", out.String(), err)
	}
}
