package proposal_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"afterword/internal/model"
	"afterword/internal/proposal"
	"afterword/internal/site"
	"afterword/internal/testing/passtest"
)

func TestARepeatIsStoredOnceEvenDuringAPass(t *testing.T) {
	s := passtest.New(t)
	pass, err := s.DB.Lock(t.Context(), "docs")
	if err != nil {
		t.Fatal(err)
	}
	defer pass.Close()
	s.Repo.Write(s.Retitled(1))
	for i, c := range []struct {
		skill string
		added bool
	}{{"titles", true}, {"Titles", false}, {"intros", true}} {
		p, added, err := proposal.Record(t.Context(), s.On(90+i), model.Proposal{Site: "docs", Skill: c.skill, Patch: s.Repo.Git("diff")})
		if err != nil || added != c.added || p.State != model.ProposalOpen || !slices.Equal(p.Files, []string{"docs/page-1.md"}) {
			t.Errorf("%s: got %+v, %t, %v", c.skill, p, added, err)
		}
	}
}

func TestABadProposalIsNotStored(t *testing.T) {
	s := passtest.New(t)
	s.Pass(90)
	for name, p := range map[string]model.Proposal{
		"no skill":              {Commit: "a1b2c3d"},
		"no patch":              {Skill: "titles", Patch: "Just words"},
		"no hash":               {Skill: "titles", Commit: "main"},
		"a thread of two lines": {Skill: "titles", Commit: "a1b2c3d", Thread: "a\nb"},
		"an endless thread":     {Skill: "titles", Commit: "a1b2c3d", Thread: strings.Repeat("a", 1001)},
	} {
		p.Site = "docs"
		if _, _, err := proposal.Record(t.Context(), s.On(91), p); !errors.Is(err, proposal.ErrInvalid) {
			t.Errorf("%s: got %v", name, err)
		}
	}
	if _, _, err := proposal.Record(t.Context(), s.AsOf(80), model.Proposal{Site: "docs", Skill: "titles", Commit: "a1b2c3d"}); !errors.Is(err, site.ErrBadTime) {
		t.Errorf("dated before the last pass: got %v", err)
	}
	if stored, err := s.DB.Proposals(t.Context(), "docs"); err != nil || len(stored) > 0 {
		t.Errorf("got %+v, %v", stored, err)
	}
}
