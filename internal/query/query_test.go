package query_test

import (
	"context"
	"encoding/base64"
	"errors"
	"slices"
	"strings"
	"testing"

	"afterword/internal/config"
	"afterword/internal/model"
	"afterword/internal/query"
	"afterword/internal/site"
	"afterword/internal/store"
	"afterword/internal/testing/passtest"
	"afterword/internal/testing/sitetest"
	"afterword/jobs"
)

// service answers through a loader, and knows the site's settings.
func service(s *passtest.Site, loader site.Loader) query.Service {
	return query.Service{Loader: loader, Configured: func(_ context.Context, name string) (config.Site, error) {
		return config.FindSite([]config.Site{s.Settings()}, name)
	}}
}

// edited returns a site after a pass on day 125. Its edits are a win on day 90, a regression on day 100, and one of day 120 that waits.
func edited(t *testing.T) (*passtest.Site, []model.Edit) {
	t.Parallel()
	s := passtest.New(t)
	s.Edit(90, "Retitle\n\nSkill: titles", -12, 1, 2, 3)
	s.Edit(100, "Trim\n\nSkill: intros", 12, 4, 5, 6)
	s.Edit(120, "Retitle more\n\nSkill: titles", 0, 7)
	return s, s.Pass(125)
}

func day(n int) model.Day { return sitetest.Start + model.Day(n) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func outcomes(edits []query.Listed) string {
	var words []string
	for _, e := range edits {
		words = append(words, string(e.Outcome))
	}
	return strings.Join(words, " ")
}

func TestFilters(t *testing.T) {
	s, _ := edited(t)
	for _, c := range []struct {
		filter query.EditFilter
		want   string
	}{
		{query.EditFilter{}, "improved worsened waiting"},
		{query.EditFilter{Days: model.Days{Since: day(100), Until: day(100)}}, "worsened"},
		{query.EditFilter{Days: model.Days{Since: day(91), Until: day(119)}}, "worsened"},
		{query.EditFilter{Skill: "Titles"}, "improved waiting"},
		{query.EditFilter{Skill: "title"}, ""},
		{query.EditFilter{Page: "https://docs.example/page-4/"}, "worsened"},
		{query.EditFilter{Page: "/page"}, ""},
		{query.EditFilter{Verdicts: []model.Outcome{model.Waiting, model.Improved}}, "improved waiting"},
	} {
		edits, _, err := service(s, s.On(125)).Edits(t.Context(), nil, c.filter, query.Page{})
		if got := outcomes(edits); err != nil || got != c.want {
			t.Errorf("%+v: got %q and %v, want %q", c.filter, got, err, c.want)
		}
	}
}

func TestPagesGiveEachEditOnce(t *testing.T) {
	s, _ := edited(t)
	q := service(s, s.On(125))
	first, next, err := q.Edits(t.Context(), nil, query.EditFilter{}, query.Page{Limit: 2})
	must(t, err)
	rest, last, err := q.Edits(t.Context(), nil, query.EditFilter{}, query.Page{Limit: 1, Cursor: next})
	must(t, err)
	if outcomes(first) != "improved worsened" || outcomes(rest) != "waiting" || last != "" {
		t.Errorf("got %q, then %q and the cursor %q", outcomes(first), outcomes(rest), last)
	}
}

func TestAnEarlierTimeSeesNothingLater(t *testing.T) {
	s, stored := edited(t)
	q := service(s, s.AsOf(95))
	edits, _, err := q.Edits(t.Context(), nil, query.EditFilter{Verdicts: []model.Outcome{model.Waiting}}, query.Page{})
	if err != nil || len(edits) != 1 || edits[0].ID != stored[0].ID || edits[0].Measurement != nil {
		t.Fatalf("got %+v, %v", edits, err)
	}
	if d, err := q.Explain(t.Context(), nil, stored[0].ID, 0); err != nil || d.Text != "" || d.Evidence.Untouched.After.Visits > 0 {
		t.Errorf("the edit shows what came later: %+v, %v", d, err)
	}
	if _, err := q.Explain(t.Context(), nil, stored[1].ID, 0); !errors.Is(err, store.ErrNotFound) {
		t.Errorf("an edit that had not landed: %v", err)
	}
	if scores, err := q.Scorecard(t.Context(), nil); err != nil || len(scores) != 1 || scores[0].Outcome.Measured() || scores[0].Pooled != 0 {
		t.Errorf("the scorecard: %+v, %v", scores, err)
	}
	if commits, err := q.Candidates(t.Context(), nil); err != nil || len(commits) != 1 || commits[0].SHA != stored[0].Commits[0] {
		t.Errorf("the commits: %+v, %v", commits, err)
	}
}

func TestTheReportHasEachEditsCountsAndEachSkillsScore(t *testing.T) {
	s, _ := edited(t)
	sites, err := service(s, s.On(125)).Report(t.Context(), nil)
	must(t, err)
	r := sites[0]
	if len(r.Edits) != 3 || r.Edits[0].Evidence.Landing != day(90) || len(r.Edits[0].Evidence.Pages) != 3 {
		t.Errorf("the edits are %+v", r.Edits)
	}
	if days := r.Series[model.BounceRate].Days; days != (model.Days{Since: day(0), Until: day(124)}) {
		t.Errorf("the traffic is of %v", days)
	}
	if !slices.ContainsFunc(r.Scores, func(s model.Score) bool { return s.Skill == "intros" && s.Outcome == model.Worsened }) {
		t.Errorf("the scores are %+v", r.Scores)
	}
}

func TestSitesAreKeptApart(t *testing.T) {
	s, stored := edited(t)
	must(t, s.DB.SaveSite(t.Context(), store.Site{Name: "other", Zone: s.Settings().Zone, Language: "ru"}, store.Progress{}))
	q, other := service(s, s.On(125)), []string{"other"}
	if edits, _, err := q.Edits(t.Context(), other, query.EditFilter{}, query.Page{}); err != nil || len(edits) > 0 {
		t.Errorf("it lists %+v, %v", edits, err)
	}
	if _, err := q.Edit(t.Context(), other, stored[0].ID); !errors.Is(err, store.ErrNotFound) {
		t.Errorf("by ID: %v", err)
	}
	if _, err := q.Explain(t.Context(), other, stored[0].Commits[0], 0); !errors.Is(err, store.ErrNotFound) {
		t.Errorf("by commit: %v", err)
	}
	if _, err := q.Candidates(t.Context(), nil); !errors.Is(err, query.ErrBadQuestion) {
		t.Errorf("the commits of two sites: %v", err)
	}
	one, _ := q.Language(t.Context(), other)
	if both, _ := q.Language(t.Context(), nil); one != "ru" || both != "" {
		t.Errorf("the languages are %q and, together, %q", one, both)
	}
	if err := q.CheckSite(t.Context(), "mistyped"); !errors.Is(err, config.ErrUnknownSite) {
		t.Errorf("a mistyped name: %v", err)
	}
}

func TestAProposalsStateIsThatOfTheDayAskedAbout(t *testing.T) {
	t.Parallel()
	s := passtest.New(t)
	_, _, err := s.DB.AddProposal(t.Context(), model.Proposal{ID: "a1b2c3d4e5", Site: "docs", Skill: "titles", Commit: "c0ffee", Recorded: sitetest.Noon(90)})
	must(t, err)
	for day, want := range map[int][]model.ProposalState{90: nil, 91: {model.ProposalOpen}, 151: {model.ProposalExpired}} {
		proposals, _, err := service(s, s.AsOf(day)).Proposals(t.Context(), nil, query.ProposalFilter{}, query.Page{})
		if err != nil || !slices.EqualFunc(proposals, want, func(p model.Proposal, state model.ProposalState) bool { return p.State == state }) {
			t.Errorf("on day %d: got %+v, %v", day, proposals, err)
		}
	}
}

// A cursor comes from the API's callers. Whatever it holds, it is a place in the list or a bad question.
func FuzzCursor(f *testing.F) {
	for _, seed := range []string{`{"s":"docs","t":1775044800,"i":"a1b2"}`, `{"s":"docs","t":-9223372036854775808,"i":"\u0000"}`, `{"t":1e99}`, `[]`} {
		f.Add(seed)
	}
	s := passtest.New(f)
	s.Edit(90, "Retitle\n\nSkill: titles", 0, 1)
	s.Pass(95)
	q := query.Service{Loader: s.On(95)}
	f.Fuzz(func(t *testing.T, text string) {
		page := query.Page{Cursor: base64.RawURLEncoding.EncodeToString([]byte(text)), Limit: 1}
		if edits, _, err := q.Edits(t.Context(), nil, query.EditFilter{}, page); len(edits) > 1 || err != nil && !errors.Is(err, query.ErrBadQuestion) {
			t.Errorf("got %d edits and %v", len(edits), err)
		}
	})
}

func TestASkillWaitsForWhatItsEditsWaitFor(t *testing.T) {
	t.Parallel()
	s := passtest.New(t)
	s.Edit(90, "Retitle\n\nSkill: titles", 0, 1)
	s.Export(0, 80)
	_, err := (&jobs.Runner{Loader: s.On(150), Concurrency: 1}).Pass(t.Context(), s.Settings(), jobs.Options{})
	must(t, err)
	if scores, err := service(s, s.On(150)).Scorecard(t.Context(), nil); err != nil || scores[0].Reason != model.AwaitingTraffic {
		t.Errorf("got %+v, %v", scores, err)
	}
}
