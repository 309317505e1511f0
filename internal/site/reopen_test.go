package site_test

import (
	"testing"

	"afterword/internal/model"
	"afterword/internal/testing/passtest"
)

func TestWhatReopensAMeasurement(t *testing.T) {
	for name, c := range map[string]struct {
		change  func(*passtest.Site)
		reopens bool
	}{
		"newer traffic":             {func(*passtest.Site) {}, false},
		"a later change to a page":  {func(s *passtest.Site) { s.Edit(131, "By hand", 0, 1) }, false},
		"a new setting":             {func(s *passtest.Site) { s.Lines = []string{"max_margin: 6"} }, false},
		"a correction after it":     {func(s *passtest.Site) { s.Traffic.Cells[1][122].Bounces-- }, false},
		"a correction in its days":  {func(s *passtest.Site) { s.Traffic.Cells[1][95].Bounces-- }, true},
		"a correction before these": {func(s *passtest.Site) { s.Traffic.Cells[1][70].Bounces-- }, true},
	} {
		t.Run(name, func(t *testing.T) {
			s := winning(t)
			s.Pass(130)
			c.change(s)
			s.Export(0, 134)
			if e := current(t, s, 135).Edits[0]; e.Outcome != model.Improved || e.InDoubt(day(135)) != c.reopens {
				t.Errorf("got %+v", e)
			}
		})
	}
}

func TestANewSettingReopensARefusalAsHistory(t *testing.T) {
	s := winning(t, "min_visits: 1000000")
	if e := s.Pass(220)[0]; e.Outcome != model.CannotTell {
		t.Fatalf("got %+v", e)
	}
	if e := current(t, s, 221).Edits[0]; e.InDoubt(day(221)) {
		t.Errorf("with nothing new: %+v", e)
	}
	s.Lines = nil
	if e := current(t, s, 221).Edits[0]; !e.InDoubt(day(221)) || e.HistoryEnds != day(221) {
		t.Errorf("got %+v", e)
	}
}

func TestAGoalChosenLateChangesNoMeasurementAndMakesNoNews(t *testing.T) {
	s := winning(t)
	s.Edit(120, "Retitle more\n\nSkill: titles", 0, 4)
	s.Pass(125)
	s.Lines = []string{"goals: [{skill: titles, metric: visits}]"}
	found := current(t, s, 140)
	measured, waiting := found.Edits[0], found.Edits[1]
	if found.Goal(measured.Edit) != model.BounceRate || found.Goal(waiting.Edit) != model.Visits || waiting.HistoryEnds <= day(140) {
		t.Errorf("got %+v", found.Edits)
	}
}

func TestAnEditThatIsRewoundKeepsItsVerdictForItsReturn(t *testing.T) {
	s := winning(t)
	win := s.Pass(120)[0]
	s.Repo.Git("reset", "--hard", "HEAD~")
	if edits := s.Pass(121); len(edits) > 0 {
		t.Fatalf("got %+v", edits)
	}
	s.Repo.Git("reset", "--hard", win.Commits[0])
	if e := current(t, s, 122).Edits[0]; e.ID != win.ID || e.Outcome != model.Improved {
		t.Errorf("got %+v", e)
	}
}

func TestAnEditIsHistoryIfANewSettingMadeIt(t *testing.T) {
	t.Parallel()
	s := passtest.New(t)
	s.Pass(89)
	s.Edit(90, "By hand", 0, 1)
	s.Export(0, 119)
	s.Lines = []string{"attribute: [{message: By hand, skill: titles}]"}
	if e := current(t, s, 120).Edits[0]; e.HistoryEnds != day(120) {
		t.Errorf("got %+v", e)
	}
}
