package report

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"afterword/internal/model"
)

func rated(start model.Day, visits, bounces int) model.Week {
	return model.Week{Start: start, Edited: model.Tally{Visits: visits, Bounces: bounces}, Untouched: model.Tally{Visits: 100, Bounces: 50}}
}

func TestChart(t *testing.T) {
	// Five weeks and the landing day make 36 days, so a week's middle is at 600 × (start + 3.5) / 36.
	// 60% is the top of the chart, and 40% is its bottom, at 200.
	weeks := []model.Week{rated(0, 100, 60), rated(7, 0, 0), rated(14, 100, 55), rated(22, 100, 40), rated(29, 100, 45)}
	want := &chart{
		Title:     "Bounce rate by week",
		Summary:   "Before the landing: 58% on edited pages, 50% on untouched. After it: 42% on edited pages, 50% on untouched.",
		Edited:    "M58 0h0M292 50h0L425 200L542 150",
		Untouched: "M58 100h0L175 100L292 100L425 100L542 100",
		Levels:    []level{{40, 100}, {50, 50}, {60, 0}},
		First:     "1 Jan 1970", Last: "5 Feb 1970",
		Landing: 59.7, Window: 40.3,
	}
	if diff := cmp.Diff(want, newChart(weeks, 21, model.Verdict{WindowDays: 14}, true)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestMissingWeekIsAGap(t *testing.T) {
	c := newChart([]model.Week{rated(0, 10, 5), rated(14, 10, 5)}, 21, model.Verdict{}, false)
	if want := "M95 200h0M477 200h0"; c.Edited != want {
		t.Errorf("got %q, want %q", c.Edited, want)
	}
}

func TestWeekThatHoldsTheLandingIsNotDrawnEarly(t *testing.T) {
	if c := newChart([]model.Week{rated(0, 10, 5)}, 6, model.Verdict{}, false); c != nil {
		t.Errorf("got %+v, want no chart", c)
	}
}

func TestFrameStaysWithinRealRates(t *testing.T) {
	for bounces, want := range map[int][2]float64{0: {0, 20}, 10: {80, 100}} {
		f := newFrame([]model.Week{{Edited: model.Tally{Visits: 10, Bounces: bounces}}}, 7)
		if got := [2]float64{f.low, f.high}; got != want {
			t.Errorf("%d bounces of 10: the axis is %v, want %v", bounces, got, want)
		}
	}
}

func TestBetterIsToTheRight(t *testing.T) {
	bounce, signUps := newSpan(-6, -9, -3, model.Metric{}), newSpan(-6, -9, -3, model.Metric{HigherIsBetter: true})
	if got := fit([]*span{bounce, nil, signUps}); got != 10 {
		t.Errorf("the axis runs to %d, want 10", got)
	}
	got := [][3]float64{{bounce.From, bounce.At, bounce.To}, {signUps.From, signUps.At, signUps.To}}
	if diff := cmp.Diff([][3]float64{{65, 80, 95}, {5, 20, 35}}, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
