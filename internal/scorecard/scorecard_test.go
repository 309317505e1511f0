package scorecard_test

import (
	"fmt"
	"testing"

	"afterword/internal/model"
	"afterword/internal/scorecard"
	"afterword/internal/store"
)

// site returns a site on which the skill "titles" made ten edits, each lowering a rate by 5 points.
func site(name string, rate model.Metric) scorecard.Site {
	s := scorecard.Site{Name: name, Estimates: []model.SkillEstimate{
		{Metric: rate, Edits: 7, Effect: 1, Variance: 0.5},
		{Skill: "titles", Metric: rate, Edits: 10, Visits: 500, Effect: -5, Variance: 1},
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
	card.Add(site("docs", model.Metric{}))
	if got := card.Scores()[0].Site; got != "docs" {
		t.Errorf("one site's score is of %q", got)
	}
	card.Add(site("blog", model.Metric{}))
	card.Add(site("shop", model.Metric{Name: "sign-up rate", HigherIsBetter: true}))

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

func TestOnlyAVerdictThatCountsAltersTheBasis(t *testing.T) {
	edits := []store.Edit{
		{Edit: model.Edit{ID: "final", Skill: "titles", Verdict: model.Verdict{Outcome: model.CannotTell, Reason: model.TooNoisy}}},
		{Edit: model.Edit{ID: "open", Skill: "titles", Verdict: model.Verdict{Outcome: model.Waiting}}},
	}
	basis := scorecard.Basis(edits)
	if scorecard.Basis(edits[:1]) != basis {
		t.Error("a waiting edit calls for a new fit")
	}
	if edits[0].Digest = "of corrected traffic"; scorecard.Basis(edits) == basis {
		t.Error("corrected traffic calls for none")
	}
}

func TestOtherPeoplesEditsGetNoLine(t *testing.T) {
	s := site("docs", model.BounceRate)
	s.Edits = append(s.Edits, store.Edit{Edit: model.Edit{ID: "unlabelled"}})
	var card scorecard.Card
	if card.Add(s); len(card.Scores()) != 1 {
		t.Errorf("got %+v", card.Scores())
	}
}

func TestTheYardstickIsOfTheSameCountsAndCountsOnce(t *testing.T) {
	s := site("docs", model.BounceRate)
	s.Estimates = append(s.Estimates,
		model.SkillEstimate{Skill: "titles", Edits: 1, Effect: -5, Variance: 9}, // a randomised edit
		model.SkillEstimate{Series: "an earlier source", Edits: 100, Variance: 1},
		model.SkillEstimate{Metric: model.Visits, Edits: 200, Variance: 1},
	)
	var card scorecard.Card
	card.Add(s)
	if got := card.Scores()[0]; got.Pooled != 11 || got.Others.Edits != 7 {
		t.Errorf("got %d edits beside %d, want 11 beside 7", got.Pooled, got.Others.Edits)
	}
}

func TestAFindingIsTheFirstLookThatShowsAnEffect(t *testing.T) {
	s := site("docs", model.BounceRate)
	for i, effect := range []float64{-1, -5, -6} {
		s.Estimates = append(s.Estimates, model.SkillEstimate{
			Skill: "titles", Look: 10 << i, Edits: 10 << i, Visits: 500, Effect: effect, Variance: 1, Last: s.Edits[i].ID,
		})
	}
	var card scorecard.Card
	card.Add(s)
	if got := card.Findings(); len(got) != 1 || got[0].Pooled != 20 || got[0].Last.ID != s.Edits[1].ID {
		t.Errorf("got %+v, want the look at 20 edits", got)
	}
	if got := card.Scores()[0].Pooled; got != 10 {
		t.Errorf("the listing rests on %d edits, so it counts the looks", got)
	}
}
