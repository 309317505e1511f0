package scorecard_test

import (
	"fmt"
	"testing"

	"afterword/internal/model"
	"afterword/internal/scorecard"
	"afterword/internal/store"
)

// site returns a site on which the skill "titles" made ten edits, each of one effect.
func site(name string, rate model.Metric, effect float64) scorecard.Site {
	s := scorecard.Site{Name: name, Estimates: []model.SkillEstimate{
		{Metric: rate, Edits: 7, Effect: 1, Variance: 0.5},
		{Skill: "titles", Metric: rate, Edits: 10, Visits: 500, Effect: effect, Variance: 1},
	}}
	for i := range 10 {
		s.Edits = append(s.Edits, store.Edit{
			Edit: model.Edit{ID: fmt.Sprint(name, i), Site: name, Skill: "titles",
				Verdict: model.Verdict{Outcome: model.CannotTell, Visits: 50, Metric: rate}},
		})
	}
	return s
}

func TestSitesArePooledButRatesAreNot(t *testing.T) {
	var card scorecard.Card
	card.Add(site("docs", model.Metric{}, -5))
	if got := card.Scores()[0].Site; got != "docs" {
		t.Errorf("one site's score is of %q", got)
	}
	card.Add(site("blog", model.Metric{}, -5))
	card.Add(site("shop", model.Metric{Name: "sign-up rate", HigherIsBetter: true}, -5))

	var got string
	for _, s := range card.Scores() {
		got += fmt.Sprintf("%s %q %q %d %s beside %d; ", s.Skill, s.Site, s.Metric.Name, s.Pooled, s.Outcome, s.Others.Edits)
	}
	if want := `titles "" "" 20 improved beside 14; titles "" "sign-up rate" 10 worsened beside 7; `; got != want {
		t.Errorf("got %s\nwant %s", got, want)
	}
}

func TestProposalsGoWithTheirOwnSkillsGoal(t *testing.T) {
	edit := func(skill string, goal model.Metric) store.Edit {
		return store.Edit{Edit: model.Edit{Skill: skill, Verdict: model.Verdict{Outcome: model.Waiting, Metric: goal}}}
	}
	var card scorecard.Card
	card.Add(scorecard.Site{Edits: []store.Edit{edit("titles", model.Clicks), edit("intros", model.BounceRate)}, Proposals: []model.Proposal{{Skill: "titles"}}})
	if scores := card.Scores(); len(scores) != 2 {
		t.Errorf("got %+v, want one line for each skill", scores)
	}
}
