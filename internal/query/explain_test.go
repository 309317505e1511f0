package query_test

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"afterword/internal/judge"
	"afterword/internal/model"
	"afterword/internal/query"
	"afterword/internal/store"
	"afterword/internal/testing/passtest"
)

func TestAnEditIsFoundByItsIDOrItsCommit(t *testing.T) {
	s, stored := edited(t)
	win := stored[0]
	for _, ref := range []string{win.ID, win.ID[:6], win.Commits[0], win.Commits[0][:7]} {
		d, err := service(s, s.On(125)).Explain(t.Context(), nil, ref, 0)
		must(t, err)
		if d.ID != win.ID || !d.Stored || d.Exploratory || d.Text == "" || len(d.Evidence.Pages) != 3 || d.Effect != win.Effect {
			t.Errorf("%s: got %+v", ref, d)
		}
	}
}

func TestAChosenWindowIsExploratory(t *testing.T) {
	s, stored := edited(t)
	win := stored[0]
	for window, exploratory := range map[int]bool{win.WindowDays: false, 21: true} {
		d, err := service(s, s.On(125)).Explain(t.Context(), nil, win.ID, window)
		if err != nil || d.Exploratory != exploratory || d.Stored == exploratory || d.WindowDays != window {
			t.Errorf("%d days: got %+v, %v", window, d, err)
		}
	}
}

func TestAQuestionBeforeAnyPassGetsThePassesVerdictAndStoresNothing(t *testing.T) {
	t.Parallel()
	s := passtest.New(t)
	labelled, plain := s.Edit(90, "Retitle\n\nSkill: titles", -12, 1, 2, 3), s.Edit(100, "By hand", 12, 4, 5, 6)
	s.Export(0, 124)
	q := service(s, s.On(125))
	early, err := q.Explain(t.Context(), nil, labelled, 0)
	must(t, err)
	if sites, err := s.DB.Sites(t.Context()); err != nil || len(sites) > 0 || early.Stored {
		t.Errorf("it stored %+v, %v", sites, err)
	}
	if diff := cmp.Diff(s.Pass(125)[0].Measurement, early.Measurement); diff != "" || early.Outcome != model.Improved {
		t.Errorf("%s (-pass +question):\n%s", early.Outcome, diff)
	}
	if d, err := q.Explain(t.Context(), nil, plain, 0); err != nil || d.ID != "" || d.Stored || d.Outcome != model.Worsened {
		t.Errorf("a commit that is no edit: %+v, %v", d, err)
	}
}

func TestAHoldOutIsDrawnButNotStored(t *testing.T) {
	s, _ := edited(t)
	draw := func() model.HoldOut {
		plan, err := service(s, s.On(125)).Plan(t.Context(), "", judge.PlanRequest{Skill: "Examples", HoldOut: true})
		must(t, err)
		return *plan.HoldOut
	}
	first, second := draw(), draw()
	if first.ID == "" || first.ID != second.ID || first.Seed == second.Seed {
		t.Errorf("two draws want one ID, so that only one is stored, and seeds of their own: %+v, %+v", first, second)
	}
	if first.Skill != "examples" || first.Expires.Sub(first.Created) != model.HoldOutLife {
		t.Errorf("got %+v", first)
	}
	if slices.ContainsFunc(first.Pairs, func(p model.Pair) bool { return p.Edit == "/page-7" || p.HeldOut == "/page-7" }) {
		t.Errorf("a page that is being measured was drawn: %+v", first.Pairs)
	}
}

func TestBadQuestions(t *testing.T) {
	s, stored := edited(t)
	q, ctx := service(s, s.On(125)), t.Context()
	list := func(f query.EditFilter, p query.Page) error { _, _, err := q.Edits(ctx, nil, f, p); return err }
	explain := func(ref string, window int) error { _, err := q.Explain(ctx, nil, ref, window); return err }
	plan := func(r judge.PlanRequest) error { _, err := q.Plan(ctx, "", r); return err }
	_, badPatch := q.Preview(ctx, "", "", "not a patch")
	for name, err := range map[string]error{
		"days the wrong way round": list(query.EditFilter{Days: model.Days{Since: day(2), Until: day(1)}}, query.Page{}),
		"an unknown verdict":       list(query.EditFilter{Verdicts: []model.Outcome{"better"}}, query.Page{}),
		"a made-up cursor":         list(query.EditFilter{}, query.Page{Cursor: "e30"}),
		"no hash":                  explain("%", 0),
		"part of a week":           explain(stored[0].ID, 10),
		"no number":                plan(judge.PlanRequest{Skill: "titles", Effect: math.NaN()}),
		"too few pages to pair":    plan(judge.PlanRequest{Skill: "titles", HoldOut: true, Pages: []string{"/page-9"}}),
		"no patch":                 badPatch,
	} {
		if !errors.Is(err, query.ErrBadQuestion) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestAnAmbiguousPrefixIsNotGuessedAt(t *testing.T) {
	s, stored := edited(t)
	twin := store.Edit{Edit: stored[1]}
	twin.ID = stored[0].ID[:4] + twin.ID[4:]
	must(t, s.DB.SaveEdits(t.Context(), []store.Edit{twin}))
	if d, err := service(s, s.On(125)).Explain(t.Context(), nil, twin.ID[:4], 0); !errors.Is(err, query.ErrBadQuestion) {
		t.Errorf("got %s, %v", d.ID, err)
	}
}
