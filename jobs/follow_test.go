package jobs_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"afterword/internal/model"
	"afterword/internal/proposal"
	"afterword/internal/testing/gittest"
	"afterword/internal/testing/sitetest"
	"afterword/jobs"
)

func (f *fixture) propose(day int, p model.Proposal) {
	f.t.Helper()
	p.Site = "docs"
	if _, _, err := proposal.Record(f.t.Context(), f.runner(day).Loader, p); err != nil {
		f.t.Fatal(err)
	}
}

func (f *fixture) wantProposals(day int, want ...model.ProposalState) {
	f.t.Helper()
	proposals, err := f.db.Proposals(f.t.Context(), "docs")
	if err != nil || len(proposals) != len(want) {
		f.t.Fatal(proposals, err)
	}
	for i, p := range proposals {
		if got := p.At(sitetest.Noon(day)).State; got != want[i] {
			f.t.Errorf("the proposal of %s is %s, want %s", p.Skill, got, want[i])
		}
	}
}

func TestAProposalIsFollowedToThePagesThatWereAccepted(t *testing.T) {
	eachDatabase(t, func(t *testing.T, f *fixture) {
		f.run(80)
		files := f.Retitled(1, 2, 3)
		f.Repo.Write(files)
		f.propose(85, model.Proposal{Skill: "titles", Thread: "T1", Patch: f.Repo.Git("diff") + "\n"})
		f.Repo.Write(f.Retitled(9))
		f.propose(86, model.Proposal{Skill: "ignored", Patch: f.Repo.Git("diff", "docs/page-9.md") + "\n"})
		f.Repo.Git("checkout", ".")
		f.want(f.run(87))

		delete(files, "docs/page-3.md")
		f.Repo.At(sitetest.Noon(90)).Commit("Squashed (#12)", files)
		f.Plant(90, -10, 1, 2)
		f.want(f.run(110), "titles improved")
		if e := f.wantPosts(1)[0].Data; strings.Join(e.Pages, " ") != "/page-1 /page-2" || e.Thread != "T1" {
			t.Errorf("got %+v", e)
		}
		f.wantProposals(110, model.ProposalLanded, model.ProposalOpen)
		f.wantProposals(150, model.ProposalLanded, model.ProposalExpired)
	})
}

func TestAChangeMovesToTheSkillThatClaimsItLater(t *testing.T) {
	eachDatabase(t, func(_ *testing.T, f *fixture) {
		f.settings = []string{"all_commits: true"}
		commit := f.Edit(90, "No label", -10, 1, 2, 3)
		f.want(f.run(95), "window_open")
		f.propose(96, model.Proposal{Skill: "titles", Commit: commit[:8]})
		f.want(f.run(110), "titles improved")
		f.wantPosts(1)
	})
}

func TestAMendedRuleTakesEffect(t *testing.T) {
	eachDatabase(t, func(_ *testing.T, f *fixture) {
		f.Repo.Author = "docs-bot[bot] <bot@example.com>"
		f.Edit(90, "Retitle", -10, 1, 2, 3)
		f.want(f.run(110))
		f.wantLog("To get edits")
		f.settings = []string{`attribute: [{author: "docs-bot[bot]", skill: wrong}]`}
		f.want(f.run(110), "wrong improved")
		f.settings = []string{`attribute: [{author: "docs-bot[bot]", skill: right}]`}
		f.want(f.run(110), "right improved")
	})
}

func TestASkillThatLeavesTheCatalogKeepsItsEdits(t *testing.T) {
	eachDatabase(t, func(t *testing.T, f *fixture) {
		f.Repo.Commit("Add a skill", gittest.Files{".agents/skills/lint/SKILL.md": "---\nname: lint\ndescription: Reads.\nmetadata: {mode: audit}\n---\n"})
		f.Edit(90, "Run /lint", -10, 1, 2, 3)
		f.run(95)
		f.Repo.Git("rm", "-rq", ".agents")
		f.Repo.At(sitetest.Noon(96)).Commit("Drop the skill", nil)
		result := f.run(110)
		if f.want(result, "lint improved"); !result.Edits[0].Audit {
			t.Error("the edit of an audit skill is not flagged")
		}
	})
}

func TestALatePushIsNotDatedBeforeThePassThatMissedIt(t *testing.T) {
	eachDatabase(t, func(t *testing.T, f *fixture) {
		f.settings = []string{"deploy_delay: 2h"}
		f.run(95)
		f.Edit(90, "Skill: titles", 0, 1)
		if got := f.run(96).Edits[0].Landed.Format("2006-01-02 15"); got != sitetest.Date(95)+" 02" {
			t.Errorf("it landed at %s", got)
		}
		f.Edit(60, "Skill: titles", 0, 2)
		f.run(97)
		f.wantLog("was made on " + sitetest.Date(60))
	})
}

func TestAWrongFirstBranchDatesNothing(t *testing.T) {
	eachDatabase(t, func(_ *testing.T, f *fixture) {
		f.Repo.Git("branch", "old")
		f.Edit(90, "Skill: titles", -10, 1, 2, 3)
		f.settings = []string{"branch: old"}
		f.want(f.run(110))
		f.settings = nil
		f.want(f.run(110), "titles improved")
	})
}

func TestAForcePushRepeatsNothingAndWithdrawsWhatVanished(t *testing.T) {
	eachDatabase(t, func(t *testing.T, f *fixture) {
		base := f.Repo.Head()
		kept := f.win()
		f.Edit(95, "Skill: intros", 10, 5, 6, 7)
		before := f.run(108).Edits[0]
		f.Hook.Answer(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) })
		f.Export(0, 115)
		if _, err := f.try(115, jobs.Options{Deliver: true}); err == nil {
			t.Fatal("the second follow-up was sent")
		}
		f.Hook.Answer(nil)

		f.Repo.Git("reset", "-q", "--hard", base)
		f.Repo.At(sitetest.Noon(116)).Git("cherry-pick", kept)
		result := f.run(140)
		f.want(result, "titles improved")
		if after := result.Edits[0]; after.ID != before.ID || !after.Landed.Equal(before.Landed) || after.Effect != before.Effect || after.Commits[0] != f.Repo.Head() {
			t.Errorf("before %+v\nafter %+v", before, after)
		}
		if f.wantPosts(2); len(f.followUps()) != 1 {
			t.Errorf("the outbox holds %+v", f.followUps())
		}
	})
}

func TestARevertedEditIsRefused(t *testing.T) {
	eachDatabase(t, func(_ *testing.T, f *fixture) {
		commit := f.win()
		f.Repo.At(sitetest.Noon(93)).Git("revert", "--no-edit", commit)
		f.want(f.run(160), "titles reverted")
		f.wantPosts(0)
	})
}

func TestAMovedPageKeepsItsHistory(t *testing.T) {
	eachDatabase(t, func(_ *testing.T, f *fixture) {
		f.Edit(90, "Skill: titles", -10, 1)
		f.Repo.Git("mv", "docs/page-1.md", "docs/moved.md")
		f.Repo.At(sitetest.Noon(92)).Commit("Move a page", nil)
		f.Export(0, 92)
		f.pass(93, jobs.Options{})
		f.Traffic.Pages[1] = "/moved"
		f.Export(93, 110)
		f.want(f.pass(111, jobs.Options{}), "titles improved")
	})
}

func TestWhatAForcePushErasedStillCounts(t *testing.T) {
	eachDatabase(t, func(_ *testing.T, f *fixture) {
		edit := f.win()
		f.Edit(90, "Rewritten by hand", 0, 1, 2, 3)
		f.want(f.run(95), "titles changed_again")
		f.Repo.Git("reset", "-q", "--hard", edit)
		f.want(f.run(110), "titles changed_again")
		f.wantPosts(0)
	})
}

func TestAnAmendedPageIsNotASecondWin(t *testing.T) {
	eachDatabase(t, func(_ *testing.T, f *fixture) {
		f.win()
		f.run(100)
		f.Repo.Write(f.Retitled(3))
		f.Repo.At(sitetest.Noon(100)).Git("commit", "-qa", "--amend", "--no-edit")
		f.want(f.run(130), "titles improved", "titles changed_again")
		f.wantPosts(1)
	})
}

func TestASquashingForcePushSpoilsNothing(t *testing.T) {
	eachDatabase(t, func(_ *testing.T, f *fixture) {
		base := f.Repo.Head()
		f.win()
		f.Repo.At(sitetest.Noon(90).Add(time.Hour)).Commit("Skill: titles", f.Retitled(1, 2, 3))
		f.run(93)
		f.Repo.Git("reset", "-q", "--soft", base)
		f.Repo.At(sitetest.Noon(93)).Commit("Squashed", nil)
		f.want(f.run(110), "titles improved")
	})
}

func TestALateClaimTakesItsPagesAndPostsNothingAgain(t *testing.T) {
	eachDatabase(t, func(t *testing.T, f *fixture) {
		f.win()
		f.run(110)
		f.propose(111, model.Proposal{Skill: "other", Patch: f.Repo.Git("diff", "HEAD~1", "--", "docs/page-1.md") + "\n"})
		pages := map[string]int{}
		for _, e := range f.run(112).Edits {
			pages[e.Skill] = len(e.Pages)
		}
		if f.wantPosts(1); pages["titles"] != 2 || pages["other"] != 1 {
			t.Errorf("pages by skill: %v", pages)
		}
	})
}

func TestAPathIsNoCallOfASkillWrittenLater(t *testing.T) {
	eachDatabase(t, func(_ *testing.T, f *fixture) {
		f.Edit(50, "Link to /pricing", -10, 1, 2, 3)
		f.Repo.At(sitetest.Noon(80)).Commit("Add a skill", gittest.Files{"skills/pricing/SKILL.md": "---\nname: pricing\ndescription: Prices.\n---\n"})
		f.Edit(90, "Run /pricing", 10, 5, 6, 7)
		f.want(f.run(110), "pricing worsened")
	})
}

func TestACheckoutKnowsOnlyAsMuchAsItsLastFetch(t *testing.T) {
	eachDatabase(t, func(t *testing.T, f *fixture) {
		f.Edit(90, "Skill: titles", 0, 1, 2, 3)
		checkout := f.Repo.Clone()
		if err := os.Chtimes(filepath.Join(checkout.Dir, ".git", "packed-refs"), sitetest.Noon(91), sitetest.Noon(91)); err != nil {
			t.Fatal(err)
		}
		f.Edit(93, "Rewritten by hand", -25, 1, 2, 3)
		f.Edit(95, "Skill: intros", 10, 5, 6, 7)
		f.settings = []string{fmt.Sprintf("repo: %q", checkout.Dir)}
		stale := f.run(150)
		if f.want(stale, "titles awaiting_traffic"); !strings.Contains(stale.Edits[0].Explanation, "git fetch") {
			t.Error(stale.Edits[0].Explanation)
		}
		checkout.Git("fetch", "-q")
		f.want(f.run(150), "titles no_change", "intros worsened") // each at its own date
	})
}
