package gitwatch

import (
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
