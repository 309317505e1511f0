package gitwatch

import (
	"strings"
	"testing"

	"afterword/internal/model"
	"afterword/internal/testing/gittest"
)

func reverts(c model.Change) string { return strings.Join(c.Reverts, " ") }

func isRevert(c model.Change) bool { return reverts(c) != "" }

func TestReverts(t *testing.T) {
	const message = "Ran /titles (#4)\n\nSkill: titles\n"
	typo := func(text string) string { return reword(text, "part9", "part nine") }
	roughly := reword(pageA, "part3", "part three") // the old text, but not quite
	for name, revert := range map[string]func(r *gittest.Repo, edit string){
		"git revert": func(r *gittest.Repo, edit string) { r.Git("revert", edit) },
		"by hash": func(r *gittest.Repo, edit string) {
			r.Commit("Undo\n\n"+message+"\nThis reverts commit "+edit[:9]+" (Ran).", files{"a.md": roughly})
		},
		"by subject": func(r *gittest.Repo, _ string) {
			r.Commit("Revert \"Ran /titles\" (#5)\n\nSkill: titles", files{"a.md": roughly})
		},
		"by subject, with a hash from before a squash": func(r *gittest.Repo, _ string) {
			r.Commit("Revert \"Ran /titles (#4)\"\n\nThis reverts commit 0123456789.", files{"a.md": roughly})
		},
		"by content": func(r *gittest.Repo, _ string) { r.Commit("What /titles did was worse", files{"a.md": pageA}) },
		"by lines, after another change": func(r *gittest.Repo, _ string) {
			r.Commit("Typo", files{"a.md": typo(proposed)})
			r.Commit("Back", files{"a.md": typo(pageA)})
		},
		"after a move": func(r *gittest.Repo, _ string) {
			r.Git("mv", "a.md", "alpha.md")
			r.Commit("Move", nil)
			r.Commit("Back", files{"alpha.md": pageA})
		},
		"in a merge": func(r *gittest.Repo, edit string) {
			r.Git("switch", "--create", "undo")
			r.Git("revert", edit)
			r.Commit("Touch up", files{"a.md": roughly})
			r.Git("switch", "main")
			r.Merge("undo", "Merge pull request #5\n\nRevert \"Ran /titles\"")
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := site(t)
			edit := r.Commit(message, files{"a.md": proposed})
			w := watch(t, r)
			w.catalog = catalog
			equal(t, "reverted early", w.pass().edits[0].Reverted, false)
			revert(r.Days(3), edit)
			for path, reverted := range last(w.pass(), reverts) {
				equal(t, path+" reverts", reverted, edit)
			}
			if len(w.edits) != 1 || !w.edits[0].Reverted {
				t.Errorf("edits = %+v, want one, reverted", w.edits)
			}
		})
	}
}

func TestWhatIsNoRevert(t *testing.T) {
	r := site(t)
	r.Commit("Edit\n\nSkill: titles", files{"a.md": proposed, "new.md": page("New", "new")})
	r.Git("rm", "new.md")
	r.Days(1).Commit("Revert to shorter steps\n\nSkill: titles", files{"a.md": reword(proposed, " first, then", " and")})
	w := watch(t, r).pass()
	equal(t, "reverts", last(w, reverts), map[string]string{"a.md": "", "new.md": ""})
	equal(t, "edits", len(w.edits), 2)
}

func TestAnotherSkillsRevertIsItsEdit(t *testing.T) {
	r := site(t)
	r.Commit("Edit\n\nSkill: titles", files{"a.md": proposed})
	r.Commit("Revert \"Edit\"\n\nSkill: titles\nSkill: guard", files{"a.md": pageA})
	equal(t, "claim", watch(t, r).pass().claims()["a.md"], "guard by skill_line")
}

func TestRestoringAFileRevertsAllSince(t *testing.T) {
	r := site(t)
	r.Commit("One\n\nSkill: links", files{"a.md": proposed})
	r.Commit("Two\n\nSkill: titles", files{"a.md": proposed + "More.\n"})
	r.Commit("Start again", files{"a.md": pageA})
	w := watch(t, r).pass()
	equal(t, "reverted", []bool{w.edits[0].Reverted, w.edits[1].Reverted}, []bool{true, true})
}

func TestOneCommitRevertsSeveral(t *testing.T) {
	for name, text := range map[string]string{"exactly": pageA, "roughly": reword(pageA, "part9", "part nine")} {
		r := site(t)
		one := r.Commit("One\n\nSkill: links", files{"a.md": proposed})
		two := r.Commit("Two\n\nSkill: titles", files{"a.md": proposed + "More.\n"})
		r.Commit("Undo\n\nThis reverts commit "+two+".\nThis reverts commit "+one+".\nSkill: links, titles", files{"a.md": text})
		w := watch(t, r).pass()
		equal(t, name, last(w, reverts)["a.md"], two+" "+one)
		if len(w.edits) != 2 || !w.edits[0].Reverted || !w.edits[1].Reverted {
			t.Errorf("%s: edits = %+v, want two, reverted", name, w.edits)
		}
	}
}

func TestAnEditIsRevertedOnlyOnceAQuarterOfItIs(t *testing.T) {
	r := site(t)
	before, after := files{}, files{}
	for _, language := range []string{"de", "es", "fr", "it", "ja", "ko", "pt", "ru"} {
		before[language+".md"], after[language+".md"] = pageA, proposed
	}
	r.Commit("Translate", before)
	r.Commit("Retitle\n\nSkill: titles", after)
	w := watch(t, r)
	equal(t, "undone at first", w.pass().edits[0].Undone, model.Undone{})
	for i, file := range []string{"ja.md", "ko.md"} {
		r.Commit("Sync a translation", files{file: pageA})
		e := w.pass().edits[0]
		equal(t, "undone", e.Undone, model.Undone{Files: i + 1, Of: 8})
		equal(t, "reverted", e.Reverted, i == 1)
	}
}

func TestASkillThatGoesBackMakesAnEditUnlessItQuotesItsOwnCommit(t *testing.T) {
	for message, want := range map[string]string{"Shorten": "titles by skill_line", "Drop Lengthen step 3": ""} {
		r := site(t)
		r.Commit("Lengthen step 3\n\nSkill: titles", files{"a.md": proposed})
		r.Commit(message+"\n\nSkill: titles", files{"a.md": pageA})
		equal(t, message, watch(t, r).pass().claims()["a.md"], want)
	}
}

func TestReorderingLinesDoesNotRevertAnotherReordering(t *testing.T) {
	r := site(t)
	for _, text := range []string{"one\ntwo\nthree\n", "two\none\nthree\n", "two\nthree\none\n"} {
		r.Commit("Order", files{"a.md": text})
	}
	equal(t, "reverted", last(watch(t, r).pass(), isRevert), map[string]bool{"a.md": false})
}
