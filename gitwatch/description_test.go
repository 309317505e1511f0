package gitwatch

import (
	"strconv"
	"strings"
	"testing"

	"afterword/internal/model"
)

func TestWhatADescriptionSays(t *testing.T) {
	for description, want := range map[string]string{
		"## Why\r\n\r\nShorter titles.\r\n\r\n**Skill:** `titles`\r\n": "titles",
		"Skill: titles <!-- the skill that made this -->":              "titles",
		"- Skill: titles\n- Skill: links":                              "links+titles",
		"<!-- Name it like this:\nSkill: example\n-->\nBy hand":        "",
		"Skill: <!-- its name -->":                                     "",
		"```diff\n+Skill: example\n```\nSkill: titles":                 "titles",
		"~~~\nSkill: example":                                          "",
		"> Skill: titles":                                              "",
	} {
		equal(t, description, DescribedSkill(description), want)
	}
}

func TestADescriptionYieldsOnlyToASkillLine(t *testing.T) {
	for message, want := range map[string]string{
		"Fix (#1)":            "intros by skill_line",
		"Ran /titles":         "intros by skill_line",
		"Fix\n\nSkill: links": "links by skill_line",
		`Revert "Fix (#1)"`:   "",
	} {
		w := watcher{commits: []model.Commit{{Hash: "abc", Message: message, Changes: []model.Change{{Path: "a.md"}}}}}
		check(t, Attribute(t.Context(), w.commits, nil, catalog, map[string]string{"abc": "intros"}))
		equal(t, message, w.claims()["a.md"], want)
	}
}

func FuzzDescriptionsAndSignatures(f *testing.F) {
	f.Add("Title (#7)\n\n<!-- Skill: a -->\n```\nSkill: b\n```\n**Skill:** c, d@2", "Ada (aider) <1+ada@users.noreply.github.com>")
	f.Add("Merge\n\nCo-authored-by: Claude <noreply@anthropic.com>\nSee merge request a/b!12", "<>")
	f.Fuzz(func(t *testing.T, message, author string) {
		for _, name := range splitNames(joinNames(DescribedSkill(message), signedBy(author, message))) {
			again, err := SkillName(name)
			check(t, err)
			equal(t, "name", again, name)
		}
		if n := PullRequest(message); n != 0 && !strings.Contains(message, strconv.Itoa(n)) {
			t.Errorf("%d is not in the message", n)
		}
	})
}
