package model_test

import (
	"testing"

	"afterword/internal/model"
)

func TestOnlyAConfidentWinIsInformative(t *testing.T) {
	for confidence, want := range map[float64]bool{0.79: false, 0.8: true, 0: true} { // method 1 gave none
		v := model.Verdict{Outcome: model.Improved, Measurement: &model.Measurement{Low: -9, High: -1, Confidence: confidence}}
		if v.Informative() != want || v.Possible() == want {
			t.Errorf("a confidence of %g: got %v", confidence, !want)
		}
	}
}

func TestOnlyANarrowNoChangeIsInformative(t *testing.T) {
	for _, c := range []struct {
		outcome   model.Outcome
		low, high float64
		want      bool
	}{{model.Improved, -9, -1, true}, {model.NoChange, -5, 5, true}, {model.NoChange, -5.1, 1, false}, {model.NoChange, -1, 5.1, false}, {model.CannotTell, 0, 0, false}} {
		v := model.Verdict{Outcome: c.outcome, Measurement: &model.Measurement{Low: c.low, High: c.high}}
		if v.Informative() != c.want {
			t.Errorf("%+v: got %v", c, !c.want)
		}
	}
}

func TestWhatIsNegligibleFollowsTheMetric(t *testing.T) {
	v := model.Verdict{Outcome: model.NoChange, Measurement: &model.Measurement{Low: -0.5, High: 1.5}, Negligible: 0.7}
	if !v.Inconclusive() {
		t.Error("a range that holds half as many sign-ups again says that nothing happened")
	}
}

func TestOnlyAGuardThatStandsOutForTheWorseIsHarm(t *testing.T) {
	for _, c := range []struct {
		guard model.Verdict
		want  bool
	}{
		{model.Verdict{Outcome: model.Worsened, StandsOut: true}, true},
		{model.Verdict{Outcome: model.Worsened}, false},
		{model.Verdict{Outcome: model.Improved, StandsOut: true}, false},
	} {
		if got := (model.Verdict{Others: []model.Verdict{c.guard}}).Harmed(); got != c.want {
			t.Errorf("%s, standing out %v: got %v", c.guard.Outcome, c.guard.StandsOut, got)
		}
	}
}

func TestLostVisitsAreAFallOfAQuarter(t *testing.T) {
	for change, want := range map[float64]bool{-25: true, -24: false, 40: false} {
		if got := (model.Measurement{VisitsChange: change}).LostVisits(); got != want {
			t.Errorf("%+g%%: got %v", change, got)
		}
	}
}

func TestOnlyAWaitForTrafficIsRenewedByAPass(t *testing.T) {
	for reason, want := range map[model.Reason]model.Day{model.AwaitingTraffic: 12, model.WindowOpen: 10} {
		if got := (model.Verdict{Reason: reason, NextLook: 10}).AfterPass(12).NextLook; got != want {
			t.Errorf("%s: the next look is on %d, want %d", reason, got, want)
		}
	}
}

func TestPossibleResultsAreNotCountedAsWinsOrRegressions(t *testing.T) {
	var c model.OutcomeCounts
	for _, confidence := range []float64{0.5, 0.6, 0.9} {
		c.Add(model.Verdict{Outcome: model.Improved, Measurement: &model.Measurement{Confidence: confidence}})
	}
	c.Add(model.Verdict{Outcome: model.Worsened, Measurement: &model.Measurement{Confidence: 0.5}})
	if c.Improved != 3 || c.Wins() != 1 || c.Worsened != 1 || c.Regressions() != 0 {
		t.Errorf("got %+v", c)
	}
}
