package gitwatch

import (
	"strings"
	"testing"

	"afterword/internal/model"
)

func anyChange(*model.Change) bool { return true }

func TestWhoSignedACommit(t *testing.T) {
	const (
		person   = "Ada <ada@example.com>"
		mintlify = "mintlify[bot] <109931778+mintlify[bot]@gh>"
		claude   = "\n\nCo-Authored-By: Claude Opus 4.8 (1M context) <noreply@anthropic.com>"
	)
	for _, c := range []struct{ author, message, want string }{
		{person, "Fix" + claude, "claude by agent"},
		{person, "Docs (#7)\r\n\r\n* Fix\r\n\r\n  co-authored-by: Cursor <CursorAgent@cursor.com>\r\n\r\n* Again", "cursor by agent"},
		{"Claude <noreply@anthropic.com>", "Fix" + claude, "claude by agent"},
		{"claude[bot] <209825114+claude[bot]@gh>", "Fix", "claude by agent"},
		{"copilot-swe-agent[bot] <198982749+Copilot@gh>", "Fix", "copilot by agent"},
		{"Devin AI <158243242+devin-ai-integration[bot]@gh>", "Fix", "devin by agent"},
		{"google-labs-jules[bot] <161369871+google-labs-jules[bot]@gh>", "Fix", "jules by agent"},
		{"promptless[bot] <promptless[bot]@gh>", "Fix", "promptless by agent"},
		{person, "Fix\n\nCo-authored-by: Codex <noreply@openai.com>", "codex by agent"},
		{person, "Fix\n\nCo-authored-by: openhands <openhands@all-hands.dev>", "openhands by agent"},
		{"Ada (aider) <ada@example.com>", "Fix", "aider by agent"},
		{mintlify, "Fix" + claude, "claude+mintlify by agent"},

		{"Claude <claude@example.com>", "Fix\n\nCo-authored-by: Devin <1+devin@gh>", ""},
		{"Claude <2+claude@gh>", "Fix\n\nCo-authored-by: Copilot <copilot>", ""},
		{"Ada <ada@aider.chat>", "Fix\n\nCo-authored-by: Bo <bo@anthropic.com>", ""},
		{person, "Fix\n\nCo-authored-by: Claude <noreply@anthropic.com.example>", ""},
		{person, "Write to noreply@anthropic.com\n\nReviewed-by: Claude <noreply@anthropic.com>", ""},
		{"dependabot[bot] <49699333+dependabot[bot]@gh>", "Bump" + claude, ""},
		{"locadex-agent[bot] <217277504+locadex-agent[bot]@gh>", "Translate" + claude, ""},
		{mintlify, "Checklist (#1)\n\n* Edit\n\nMintlify-Source: dashboard-editor", ""},
		{person, `Revert "Fix"` + claude, ""},

		{mintlify, "Fix\n\nSkill: titles" + claude, "titles by skill_line"},
		{mintlify, "Ran /titles", "titles by mention"},
		{mintlify, "Nightly", "nightly by rule"},
	} {
		expand := strings.NewReplacer("@gh>", "@users.noreply.github.com>").Replace
		w := watcher{commits: []model.Commit{{Author: expand(c.author), Message: expand(c.message), Changes: []model.Change{{Path: "a.md"}}}}}
		AttributeAgents(w.commits, anyChange) // as an earlier pass did, before there was other evidence
		check(t, Attribute(t.Context(), w.commits, []Rule{{Message: "^Nightly", Skill: "nightly"}}, catalog, nil))
		AttributeAgents(w.commits, anyChange)
		equal(t, c.author+": "+c.message, w.claims()["a.md"], c.want)
	}
}

func TestAnAgentGetsWhatItWroteAndNotWhatItMergedOrUndid(t *testing.T) {
	const signed = "\n\nCo-authored-by: Claude <noreply@anthropic.com>"
	claims := func(w *watcher) map[string]string {
		AttributeAgents(w.pass().commits, anyChange)
		return w.claims()
	}
	branch := func(merge string) *watcher {
		r := site(t)
		r.Git("switch", "--create", "side")
		r.Commit("Retitle"+signed, files{"a.md": page("A2", "alpha"), "b.md": page("B2", "beta")})
		r.Commit("By hand", files{"b.md": page("B2", "rewritten"), "c.md": page("C2", "gamma")})
		r.Git("switch", "main")
		r.Merge("side", merge)
		return watch(t, r)
	}
	w := branch("Merge" + signed)
	equal(t, "a merge", claims(w), map[string]string{"a.md": "claude by agent", "b.md": "claude by agent, mixed", "c.md": ""})
	w.repo.Git("checkout", "HEAD^", "--", "c.md")
	w.repo.Commit("Go back"+signed, nil)
	equal(t, "a revert", claims(w), map[string]string{"c.md": ""})
	equal(t, "a labelled merge", claims(branch("Merge\n\nSkill: titles"))["b.md"], "titles by skill_line")
}
