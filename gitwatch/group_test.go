package gitwatch

import (
	"strings"
	"testing"
	"time"

	"afterword/internal/model"
)

func TestOneEditForEachSkillAndDay(t *testing.T) {
	r := site(t)
	morning := r.Now
	first := r.Commit("Retitle A\n\nSkill: titles", files{"a.md": page("A2", "alpha")})
	other := r.At(morning.Add(time.Hour)).Commit("Links\n\nSkill: links", files{"c.md": page("C2", "gamma")})
	w := watch(t, r).pass()
	second := r.At(morning.Add(2*time.Hour)).Commit("Retitle B\n\nSkill: titles", files{"b.md": page("B2", "beta")})
	next := r.Days(1).Commit("Again\n\nSkill: titles", files{"a.md": page("A3", "alpha")})
	r.Commit("By hand", files{"b.md": page("B3", "beta")})

	edit := func(skill, day, subjects string, landed time.Time, commits ...string) model.Edit {
		return model.Edit{
			ID: model.NewID("docs", skill, day), Site: "docs", Skill: skill, Commits: commits,
			Landed: landed, Subject: strings.Split(subjects, ", ")[0], Subjects: strings.Split(subjects, ", "), Attribution: model.BySkillLine,
		}
	}
	equal(t, "edits", w.pass().edits, []model.Edit{
		edit("titles", "2026-01-02", "Retitle A, Retitle B", morning, first, second),
		edit("links", "2026-01-02", "Links", morning.Add(time.Hour), other),
		edit("titles", "2026-01-03", "Again", r.Now, next),
	})
}

func TestNewDelayOrZoneKeepsIDs(t *testing.T) {
	r := site(t)
	r.Commit("One\n\nSkill: titles", files{"a.md": page("A2", "alpha")})
	w := watch(t, r)
	w.grouping.DeployDelay = 24 * time.Hour
	before := w.pass().edits[0]
	equal(t, "landed", before.Landed, r.Now.Add(24*time.Hour))

	// This lands on the day that gave the first edit its ID, and must not join it.
	w.grouping.DeployDelay, w.grouping.Zone = 0, time.FixedZone("", 3600)
	r.Days(1).Commit("Two\n\nSkill: titles", files{"b.md": page("B2", "beta")})
	w.pass()
	if len(w.edits) != 2 || w.edits[0].ID != before.ID || w.edits[1].ID == before.ID {
		t.Fatalf("edits = %+v, want %s and another", w.edits, before.ID)
	}
	equal(t, "landed", w.edits[0].Landed, r.Now.Add(-24*time.Hour))
}

func TestDaysAreTheSitesOwn(t *testing.T) {
	r := site(t)
	r.Commit("One\n\nSkill: titles", files{"a.md": page("A2", "alpha")})
	r.At(r.Now.Add(4*time.Hour)).Commit("Two\n\nSkill: titles", files{"b.md": page("B2", "beta")})
	w := watch(t, r)
	w.grouping.Zone = time.FixedZone("", 9*3600)
	equal(t, "edits", len(w.pass().edits), 2)
}

func TestUnlabelledChangesStayUntilASkillClaimsThem(t *testing.T) {
	r := site(t)
	r.Commit("Run /titles", files{"a.md": page("A2", "alpha")})
	byHand := r.Commit("By hand", files{"b.md": page("B2", "beta")})
	r.Commit("Typo", files{"c.md": reword(page("C", "gamma"), "explains", "explain")})
	w := watch(t, r)
	w.grouping.Unlabelled = func(c *model.Change) bool { return c.OldBlob != "" && c.Diff.Material }
	unlabelled := w.pass().edits
	if len(unlabelled) != 1 || len(unlabelled[0].Commits) != 2 || unlabelled[0].Attribution != model.ByAllCommits {
		t.Fatalf("edits = %+v, want one of two commits, by all_commits", unlabelled)
	}

	w.grouping.Unlabelled = nil
	equal(t, "edits", w.pass().edits, unlabelled)

	w.catalog = []model.Skill{{Name: "titles"}}
	w.pass()
	equal(t, "skills", []string{w.edits[0].Skill, w.edits[1].Skill}, []string{"titles", ""})
	equal(t, "unlabelled ID", w.edits[1].ID, unlabelled[0].ID)
	equal(t, "unlabelled commits", w.edits[1].Commits, []string{byHand})
}

func TestAnEditLandsWithItsEarliestCommit(t *testing.T) {
	r := site(t)
	earliest := r.Now
	r.At(earliest.Add(time.Hour)).Commit("One\n\nSkill: tips", files{"a.md": proposed})
	r.At(earliest).Commit("Two\n\nSkill: tips", files{"b.md": page("B2", "beta")})
	equal(t, "landed", watch(t, r).pass().edits[0].Landed, earliest)
}
