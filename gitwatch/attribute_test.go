package gitwatch

import (
	"slices"
	"strings"
	"testing"

	"afterword/internal/model"
	"afterword/internal/testing/gittest"
)

var catalog = []model.Skill{{Name: "titles"}, {Name: "links"}}

func TestWhatAMessageSays(t *testing.T) {
	const line, mention = "titles by skill_line", "titles by mention"
	for message, want := range map[string]string{
		"Fix\n\nSkill: titles": line,
		"Fix\r\n\r\nSKILL:Titles\r\n\r\nCo-authored-by: A <a@example.com>\r\n": line,
		"Docs (#7)\n\n* Fix\n\n  * skill: titles\n\n* Again\n\nSkill: titles":  line,
		"Fix\n\n**Skill:** `/titles`":                                          line,
		"Fix\n\nSkill: titles@1.2 (dry run first)":                             line,
		"Run /links\n\nSkill: titles":                                          line,
		"Fix\n\nSkill: not-in-the-catalog":                                     "not-in-the-catalog by skill_line",
		"Fix\n\nSkill: titles\nSkill: links":                                   "links+titles by skill_line",
		"Fix\n\nSkill: titles, links":                                          "links+titles by skill_line",
		"skill: add examples, tidy":                                            "",
		"Fix\n\nSkill: titles (a, b), links@v2 (c).":                           "links+titles by skill_line",
		"Fix\n\n* Skill: explain (not list) the options":                       "",
		"Fix\n\nSkill: explain (not list) the options (again)":                 "",
		"Fix\n\nSkill: explain (not\nlist) the options":                        "",
		"Fix\n\nSkill: thank @writer for the review":                           "",
		"Fix\n\nSkill: use@most two headings":                                  "",
		"Fix\n\nSkill: explain,\nthen list the options":                        "",
		"Fix\n\nSkill: none":                                                   "",
		"Fix\n\nSkill:":                                                        "",
		"Fix\n\n> Skill: titles":                                               "",
		"Fix\n\nSkills: titles":                                                "",
		"/titles":                                                              mention,
		"Ran $Titles.":                                                         mention,
		"Fix (`/titles`)":                                                      mention,
		"Ran /titles and /links":                                               "links+titles by mention",
		"Ran /unknown on titles":                                               "",
		"Fix docs/titles, /titles/intro, /titles.md and /titles-old":           "",
		"See https://example.com/titles and [this](/titles)":                   "",
		`Revert "Ran /titles"`:                                                 "",
	} {
		w := watcher{commits: []model.Commit{{Message: message, Changes: []model.Change{{Path: "a.md"}}}}}
		check(t, Attribute(t.Context(), w.commits, nil, catalog, nil))
		equal(t, message, w.claims()["a.md"], want)
	}
}

func FuzzMessage(f *testing.F) {
	f.Add("Revert \"Ran /titles\" (#2)\n\n* Skill: a, b@2 (c)\nThis reverts commit 1234567.")
	f.Fuzz(func(t *testing.T, message string) {
		for _, name := range slices.Concat(skillLines(message), mentions(message, map[string]bool{"titles": true})) {
			again, err := SkillName(name)
			check(t, err)
			equal(t, "name", again, name)
		}
		if quoted := quotedSubject(message); !strings.Contains(message, quoted) {
			t.Errorf("%q is not in the message", quoted)
		}
	})
}

func TestSkillName(t *testing.T) {
	for given, want := range map[string]string{"/Docs-Titles\n": "docs-titles", "$seo:meta_v2": "seo:meta_v2", "Заголовки": "заголовки"} {
		name, err := SkillName(given)
		check(t, err)
		equal(t, given, name, want)
	}
	for _, bad := range []string{"", "two words", "a+b", "-a", "<!here>", "a\x00", strings.Repeat("a", 65)} {
		_, err := SkillName(bad)
		wantError(t, err, "not a skill's name")
	}
}

func TestRules(t *testing.T) {
	r := site(t)
	r.Author = "mintlify[bot] <bot@example.com>"
	r.Commit("Fix\r\n\r\nGenerated-By: agent\r\n", files{"a.md": proposed})
	w := watch(t, r)
	// One watcher serves for all: a mended rule takes effect on what is already known.
	for _, tc := range []struct {
		rule Rule
		fits bool
	}{
		{Rule{Author: "Mintlify[bot]", Skill: "one"}, true},
		{Rule{Author: "bot@example.com", Skill: "two"}, true},
		{Rule{Author: "bot", Skill: "two"}, false},
		{Rule{Message: "^Generated-By: agent$", Skill: "three"}, true},
		{Rule{Author: "Writer", Message: "Generated-By", Skill: "four"}, false},
	} {
		w.rules = []Rule{tc.rule}
		var got, want []string
		for _, e := range w.pass().edits {
			got = append(got, e.ID)
		}
		if tc.fits {
			want = []string{model.NewID("docs", tc.rule.Skill, "2026-01-02")}
		}
		equal(t, "edits by "+tc.rule.Author+tc.rule.Message, got, want)
	}
	wantError(t, Rule{Skill: "a"}.Validate(), "needs an author or a message")
	wantError(t, Rule{Author: "a"}.Validate(), "attribute: skill")
	wantError(t, Attribute(t.Context(), nil, []Rule{{Message: "(", Skill: "a"}}, nil, nil), "attribute: message")
}

func TestAMentionOutranksARuleAndOutlivesTheCatalog(t *testing.T) {
	r := site(t)
	r.Commit("Ran /titles", files{"a.md": proposed})
	w := watch(t, r)
	w.rules = []Rule{{Message: "Ran", Skill: "bot"}}
	equal(t, "at first", w.pass().claims()["a.md"], "bot by rule")
	w.catalog = catalog
	equal(t, "in the catalog", w.pass().claims()["a.md"], "titles by mention")
	w.catalog = nil
	equal(t, "gone from it", w.pass().claims()["a.md"], "titles by mention")
}

// merged returns a site whose last commit merges a branch with several hands in it.
func merged(t *testing.T, message string) *gittest.Repo {
	r := site(t)
	r.Commit("More", files{"d.md": page("D", "delta"), "e.md": page("E", "eta"), "f.md": page("F", "phi")})
	r.Git("switch", "--create", "side")
	r.Commit("Retitle\n\nSkill: titles", files{"a.md": page("A2", "alpha"), "b.md": page("B2", "beta"), "d.md": page("D2", "delta"), "e.md": page("E2", "eta")})
	r.Commit("Relink\n\nSkill: links", files{"b.md": page("B2", "better")})
	r.Git("mv", "a.md", "alpha.md")
	r.Commit("By hand", files{"c.md": page("C2", "gamma"), "d.md": page("D2", "rewritten"), "e.md": reword(page("E2", "eta"), "explains", "explain")})
	r.Git("switch", "main")
	r.Commit("Meanwhile\n\nSkill: other", files{"f.md": page("F2", "phi")})
	r.Git("switch", "side")
	r.Merge("main", "Catch up")
	r.Git("switch", "main")
	r.Days(9).Merge("side", message)
	return r
}

func TestAMergesFilesGoToTheirSideCommits(t *testing.T) {
	r := merged(t, "Merge pull request #1")
	w := watch(t, r).pass()
	want := map[string]string{
		"alpha.md": "titles by skill_line", "b.md": "links+titles by skill_line", "c.md": "",
		"d.md": "titles by skill_line, mixed", "e.md": "titles by skill_line",
	}
	equal(t, "claims", w.claims(), want)
	edit := w.edits[1]
	equal(t, "landed", edit.Landed, r.Now)
	equal(t, "commits", edit.Commits, []string{r.Head()})
	equal(t, "subject", edit.Subject, "Retitle")

	want["c.md"], want["d.md"] = "titles by skill_line", "titles by skill_line"
	equal(t, "claims of a labelled merge", watch(t, merged(t, "Merge\n\nSkill: titles")).pass().claims(), want)
}

func TestAMentionCountsOnlyOnceTheSkillExists(t *testing.T) {
	r := site(t)
	r.Commit("Fix /titles", files{"a.md": proposed})
	r.Commit("Add a skill", files{"skills/titles/SKILL.md": "Retitle."})
	second := r.Commit("Ran /titles", files{"b.md": page("B2", "beta")})
	w := watch(t, r)
	w.catalog = catalog
	equal(t, "commits", w.pass().edits[0].Commits, []string{second})
}
