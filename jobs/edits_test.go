package jobs_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"afterword/internal/model"
	"afterword/internal/testing/gittest"
	"afterword/internal/testing/sitetest"
	"afterword/jobs"
)

// proposeTitles records a proposal of new titles, and returns its files without committing them.
func (f *fixture) proposeTitles(day int, thread string, pages ...int) gittest.Files {
	files := f.Retitled(pages...)
	f.Repo.Write(files)
	f.propose(day, model.Proposal{Skill: "titles", Thread: thread, Patch: f.Repo.Git("diff")})
	f.Repo.Git("checkout", ".")
	return files
}

// byFirstPage indexes edits, since those of one moment come in the order of their IDs.
func byFirstPage(result jobs.Result) map[string]model.Edit {
	edits := map[string]model.Edit{}
	for _, e := range result.Edits {
		edits[e.Pages[0]] = e
	}
	return edits
}

func TestTwoPullRequestsOfOneDayGetTheirOwnVerdicts(t *testing.T) {
	eachDatabase(t, func(t *testing.T, f *fixture) {
		f.run(89)
		f.Edit(90, "Sharpen titles (#11)\n\nSkill: titles", -9, 1, 2, 3)
		f.Edit(90, "Shorten titles (#12)\n\nSkill: titles", 12, 5, 6, 7)
		edits := byFirstPage(f.run(110))
		good, bad := edits["/page-1"], edits["/page-5"]
		if len(edits) != 2 || good.Outcome != model.Improved || good.PullRequest != 11 || bad.Outcome != model.Worsened || bad.PullRequest != 12 {
			t.Errorf("got %+v", edits)
		}
		f.wantPosts(2)
	})
}

func TestTwoProposalsAreEachAnsweredInTheirOwnThread(t *testing.T) {
	eachDatabase(t, func(t *testing.T, f *fixture) {
		f.run(88)
		good, bad := f.proposeTitles(89, "good", 1, 2, 3), f.proposeTitles(89, "bad", 5, 6, 7)
		f.Repo.Write(good)
		f.Repo.At(sitetest.Noon(90)).Commit("Both chats' titles (#11)", bad)
		f.Plant(90, -9, 1, 2, 3)
		f.Plant(90, 12, 5, 6, 7)
		f.run(110)
		var got []string
		for _, post := range f.wantPosts(2) {
			got = append(got, fmt.Sprint(post.Data.Thread, " ", post.Data.Outcome, " ", post.Data.Pages))
		}
		slices.Sort(got)
		if want := []string{"bad worsened [/page-5 /page-6 /page-7]", "good improved [/page-1 /page-2 /page-3]"}; !slices.Equal(got, want) {
			t.Errorf("got %q", got)
		}
	})
}

func TestSixDirectCommitsOfOneDayAreOneEdit(t *testing.T) {
	eachDatabase(t, func(t *testing.T, f *fixture) {
		f.run(89)
		for page := range 6 {
			f.Edit(90, fmt.Sprintf("Retitle page %d\n\nSkill: titles", page), -10, page)
		}
		result := f.run(110)
		f.want(result, "titles improved")
		if e := result.Edits[0]; len(e.Pages) != 6 || e.SubjectOf(e.Commits[5]) != "Retitle page 5" || e.ID != model.NewID("docs", "titles", sitetest.Date(90)) {
			t.Errorf("got %+v", e)
		}
		f.wantPosts(1)
	})
}

func TestAProposalThatLandsInPartsIsJudgedFromEachLanding(t *testing.T) {
	eachDatabase(t, func(t *testing.T, f *fixture) {
		files := f.proposeTitles(89, "T", 1, 5)
		f.Repo.At(sitetest.Noon(90)).Commit("Take one", gittest.Files{"docs/page-1.md": files["docs/page-1.md"]})
		f.Repo.At(sitetest.Noon(120)).Commit("Take the other", files)
		f.Plant(90, -12, 1)
		f.Plant(120, 12, 5)
		result := f.run(180)
		f.want(result, "titles improved", "titles worsened")
		if a, b := result.Edits[0], result.Edits[1]; a.Proposal == "" || a.Proposal != b.Proposal || b.Thread != "T" {
			t.Errorf("got %+v", result.Edits)
		}
	})
}

func TestTwoEditsToOnePageOnOneDayAreNotBothCredited(t *testing.T) {
	for name, rewrite := range map[string]func(text, word string) string{
		"large": func(text, word string) string { return strings.Replace(text, "#", "# "+word, 1) },
		"small": func(text, word string) string { return text + word + "\n" },
	} {
		t.Run(name, func(t *testing.T) {
			eachDatabase(t, func(_ *testing.T, f *fixture) {
				text := f.Retitled(1)["docs/page-1.md"] + strings.Repeat("More of the same. ", 50)
				f.Repo.Commit("Lengthen", gittest.Files{"docs/page-1.md": text})
				for i, word := range []string{"first", "second"} {
					text = rewrite(text, word)
					f.Repo.At(sitetest.Noon(90)).Commit(fmt.Sprintf("Edit (#%d)\n\nSkill: titles", i+1), gittest.Files{"docs/page-1.md": text})
				}
				f.Plant(90, -12, 1)
				f.want(f.run(150), "titles changed_again", "titles changed_again")
			})
		})
	}
}

func TestARewindLosesNoVerdictAndRepeatsNoPost(t *testing.T) {
	for name, restore := range map[string][]string{"same": {"reset", "--hard", "saved"}, "rebased": {"cherry-pick", "saved~1", "saved"}} {
		t.Run(name, func(t *testing.T) {
			eachDatabase(t, func(t *testing.T, f *fixture) {
				f.win()
				f.propose(100, model.Proposal{Skill: "intros", Thread: "T", Commit: f.Edit(100, "No label", 10, 5, 6, 7)})
				before := f.run(110)
				f.want(before, "titles improved", "intros window_open")
				f.Repo.Git("branch", "saved")
				f.Repo.Git("reset", "--hard", "HEAD~2")
				f.want(f.run(111))
				f.want(f.run(112))
				f.Repo.At(sitetest.Noon(112)).Git(restore...)
				f.run(113)
				after := f.run(130)
				f.want(after, "titles improved", "intros worsened")
				for i, was := range before.Edits {
					if e := after.Edits[i]; e.ID != was.ID || !e.Landed.Equal(was.Landed) || e.Thread != was.Thread || i == 0 && e.Effect != was.Effect {
						t.Errorf("before %+v\nafter %+v", was, e)
					}
				}
				f.wantPosts(2)
			})
		})
	}
}

func TestALongRewindEndsAnEditsCleanDays(t *testing.T) {
	eachDatabase(t, func(_ *testing.T, f *fixture) {
		tip := f.win()
		f.run(92)
		f.Repo.Git("reset", "--hard", "HEAD~1")
		f.run(93)
		f.run(103)
		f.Repo.Git("reset", "--hard", tip)
		f.want(f.run(130), "titles reverted")
		f.wantPosts(0)
	})
}

func TestAFailedFetchLeavesACheckoutAsStaleAsItWas(t *testing.T) {
	eachDatabase(t, func(t *testing.T, f *fixture) {
		f.Edit(90, "Skill: titles", 0, 1, 2, 3)
		checkout := f.Repo.Clone()
		f.settings = []string{fmt.Sprintf("repo: %q", checkout.Dir)}
		checkout.Git("fetch")
		err := filepath.WalkDir(checkout.Dir, func(path string, _ fs.DirEntry, _ error) error {
			day := 90
			if filepath.Base(path) == "FETCH_HEAD" {
				day = 92
			}
			return os.Chtimes(path, sitetest.Noon(day), sitetest.Noon(day))
		})
		if err != nil {
			t.Fatal(err)
		}
		f.run(93)
		f.Edit(93, "Rewritten by hand", -15, 1, 2, 3)
		checkout.Write(gittest.Files{".git/FETCH_HEAD": ""}) // all that a failed fetch does
		checkout.Git("gc")
		stale := f.run(110)
		if f.want(stale, "titles awaiting_traffic"); !strings.Contains(stale.Edits[0].Explanation, sitetest.Date(92)) {
			t.Error(stale.Edits[0].Explanation)
		}
		checkout.Git("fetch")
		f.want(f.run(111), "titles no_change")
	})
}

func TestAnEndlessRepositoryFailsItsPass(t *testing.T) {
	eachDatabase(t, func(t *testing.T, f *fixture) {
		f.Repo.CommitLoopingLinks("skills", 200)
		f.Export(0, 30)
		f.settings = []string{fmt.Sprintf("repo: %q", f.Repo.Clone("--bare").Dir)}
		if _, err := f.try(31, jobs.Options{}); err == nil || !strings.Contains(err.Error(), "symbolic links that loop") {
			t.Errorf("error = %v", err)
		}
	})
}
