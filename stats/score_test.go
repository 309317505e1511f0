package stats

import (
	"math"
	"strconv"
	"testing"
)

func TestAScoreAllowsForHowFewItsEditsAre(t *testing.T) {
	var subjects []Page
	for i := range int32(3) {
		step := Step{Day: -30 - 9*i, Author: "skill", Edit: strconv.Itoa(int(i)), Scored: true}
		subjects = append(subjects, changed(pages(1, from(step.Day, -0.03, level(1000, 0.5)), nil), step)...)
	}
	means, err := Score(t.Context(), Metric{}, append(subjects, pages(30, level(1000, 0.5), nil)...), -History, 14)
	if err != nil {
		t.Fatal(err)
	}
	got := means["skill"]
	near(t, "the mean", got.Effect, -0.03, 0.001)
	if got.Edits != 3 || math.Sqrt(got.Variance) < 0.02 {
		t.Errorf("three like edits give %+v", got)
	}
}

func TestASkillThatGainsEachTimeIsNoSurprise(t *testing.T) {
	score := func(gain float64) Mean {
		s := level(1000, 0.7)
		var steps []Step
		for day := int32(-150); day < 0; day += 15 {
			s, steps = from(day, gain, s), append(steps, Step{Day: day, Author: "skill", Edit: strconv.Itoa(int(day)), Scored: true})
		}
		means, err := Score(t.Context(), Metric{}, append(changed(pages(3, s, nil), steps...), pages(30, level(1000, 0.5), nil)...), -History, 14)
		if err != nil {
			t.Fatal(err)
		}
		return means["skill"]
	}
	idle, gaining := score(0), score(-0.05)
	near(t, "the mean", gaining.Effect, -0.05, 0.002)
	near(t, "its variance against an idle skill's", gaining.Variance/idle.Variance, 1.4, 0.2) // the slope at 70% is less than at 45%
}

func TestAWideEditIsScoredInFullHoweverItsPagesDiffer(t *testing.T) {
	for name, fall := range waysToFall {
		var subjects []Page
		for i, width := range []int{150, 20, 20} {
			step := Step{Day: int32(-30 - 9*i), Author: "skill", Edit: strconv.Itoa(i), Scored: true}
			subjects = append(subjects, changed(unlikePages(width, step.Day, fall), step)...)
		}
		means, err := Score(t.Context(), Metric{}, append(subjects, pages(60, level(1000, 0.5), nil)...), -History, 14)
		if err != nil {
			t.Fatal(err)
		}
		near(t, "the mean of falls "+name, means["skill"].Effect, -0.05, 0.004)
	}
}

func TestASkillIsNotScoredByItsPagesWeekends(t *testing.T) {
	got := scoreOf(t, Counts, func(edit Step) []Page {
		edit.Day = edit.Day / 7 * 7
		return changed(pages(1, weekly(level(1000, 0), 0.7, 0), nil), edit, Step{Day: edit.Day + 3, Edit: "Monday" + edit.Edit})
	})
	near(t, "the skill's mean", got.Effect, 0, 0.04)
}

// scoreOf returns the mean of a skill that edited two pages every four days, and whose pages went as edited says.
func scoreOf(t *testing.T, kind Kind, edited func(edit Step) []Page) Mean {
	all := pages(30, level(1000, 0.5), nil)
	for day := int32(-80); day < 0; day += 4 {
		all = append(all, edited(Step{Day: day, Author: "skill", Edit: strconv.Itoa(int(day)), Scored: true})...)
	}
	means, err := Score(t.Context(), Metric{Kind: kind}, all, -History, 14)
	if err != nil {
		t.Fatal(err)
	}
	return means["skill"]
}

func TestASkillGetsNoCreditForTheRepairsThatFollowIt(t *testing.T) {
	got := scoreOf(t, BounceRate, func(edit Step) []Page {
		repair, idle := Step{Day: edit.Day + 1, Edit: "repair" + edit.Edit}, Step{Day: edit.Day + 2, Edit: "idle" + edit.Edit}
		return append(changed(pages(2, from(repair.Day, -0.07, level(1000, 0.5)), nil), edit, repair), changed(pages(2, level(1000, 0.5), nil), idle)...)
	})
	near(t, "the skill's mean", got.Effect, 0, 2*math.Sqrt(got.Variance))
}

func TestASkillGetsNoCreditForNewPagesSettling(t *testing.T) {
	got := scoreOf(t, BounceRate, func(edit Step) []Page {
		calming := func(day int32) (float64, float64) { return 1000, 0.5 + 0.1*fading(day, edit.Day-10) }
		return changed(published(pages(2, calming, nil), edit.Day-10), edit)
	})
	near(t, "the skill's mean", got.Effect, 0, 0.01)
}

func TestAScoreDoubtsTheReboundOfPagesThatSlipped(t *testing.T) {
	deviation := func(kept float64) float64 {
		return math.Sqrt(scoreOf(t, Counts, func(edit Step) []Page {
			slipping := func(day int32) (float64, float64) {
				if day > edit.Day-28 {
					return 1000 * kept, 0
				}
				return 1000, 0
			}
			return changed(pages(2, slipping, nil), edit)
		}).Variance)
	}
	if slipped, steady := deviation(0.6), deviation(1); slipped < 2*steady {
		t.Errorf("the mean's deviation is %.3f, and %.3f on steady pages", slipped, steady)
	}
}
