package gitwatch

import (
	"strings"
	"testing"

	"afterword/internal/model"
	"afterword/internal/testing/gittest"
)

const (
	oldStep = "Step 3 of the alpha guide explains how part3 fits together with the rest."
	newStep = "Install the command line tool first, then sign in with your account token before deploying anything."
)

var (
	pageA    = page("A", "alpha")
	proposed = reword(pageA, oldStep, newStep)
)

// propose returns a proposal of the given files, and leaves the repository as it was.
func propose(r *gittest.Repo, skill string, changed files) model.Proposal {
	r.Write(changed)
	r.Git("add", "--all")
	patch := r.Git("diff", "--cached")
	r.Git("reset", "--quiet", "--hard")
	return model.Proposal{ID: model.NewID(skill, patch), Skill: skill, Thread: "thread-" + skill, Recorded: r.Now, Patch: patch}
}

func watchFor(t *testing.T, r *gittest.Repo, proposals ...model.Proposal) *watcher {
	w := watch(t, r)
	w.proposals = proposals
	return w.pass()
}

func TestMatchByChangedLines(t *testing.T) {
	const taken, mixed = "tips by proposal", "tips by proposal, mixed"
	retitle := func(title string) string { return page(title, "alpha") }
	rewritten := strings.ReplaceAll(pageA, "explains how", "will soon show you why the")
	withoutStep := reword(pageA, oldStep+"\n\n", "")
	entry := func(feature string) string {
		return "\nStep 20 of the alpha guide explains how " + feature + " fits together with the rest.\n"
	}
	for name, tc := range map[string]struct{ proposed, landed, want string }{
		"as proposed":             {proposed, proposed, taken},
		"re-wrapped":              {proposed, strings.NewReplacer(" then ", "\nthen ", " fits ", "\nfits ").Replace(proposed), taken},
		"with CRLF":               {proposed, strings.ReplaceAll(proposed, "\n", "\r\n"), taken},
		"reworded":                {proposed, reword(reword(proposed, "sign in", "log in"), "anything", "a site"), taken},
		"with a typo mended":      {proposed, reword(proposed, "part9", "part nine"), taken},
		"with a new title":        {proposed, reword(proposed, "title: A", "title: Another"), mixed},
		"within a rewrite":        {proposed, strings.ReplaceAll(proposed, "explains how", "will soon show you why the"), mixed},
		"another line":            {proposed, reword(pageA, "part9", "part nine"), ""},
		"the same line":           {proposed, reword(pageA, oldStep, "Read the reference first, then ask your team about anything."), ""},
		"the line deleted":        {proposed, withoutStep, ""},
		"a rewrite":               {proposed, rewritten, ""},
		"elsewhere, in a rewrite": {proposed, rewritten + newStep + strings.Repeat("\n"+oldStep, 2), ""},
		"a title":                 {retitle("Install the CLI on Linux and macOS"), retitle("Install the CLI on Linux and macOS"), taken},
		"a title reworded":        {retitle("Install the CLI on Linux and macOS"), retitle("Install The CLI On Linux Or macOS"), taken},
		"another title":           {retitle("Install the CLI on Linux and macOS"), retitle("Install guide for the desktop app"), ""},
		"letter case":             {retitle("a"), retitle("a"), taken},
		"other letter case":       {retitle("a"), reword(pageA, "Step 1 ", "step 1 "), ""},
		"spacing":                 {reword(pageA, "Step 3", "  Step 3"), reword(pageA, "Step 3", "  Step 3"), taken},
		"a deletion":              {withoutStep, withoutStep, taken},
		"a wider deletion":        {withoutStep, "---\ntitle: A\n---\n", ""},
		"a line moved":            {withoutStep + "\n" + oldStep + "\n", withoutStep + "\n" + oldStep + "\n", taken},
		"a like entry":            {pageA + entry("billing"), pageA + entry("search"), ""},
		"Chinese, reworded":       {retitle("在本地安装命令行工具并登录账户"), retitle("在本地安装命令行工具并登录帐户"), taken},
		"Chinese, another one":    {retitle("在本地安装命令行工具并登录账户"), retitle("关于本站的常见问题"), ""},
	} {
		t.Run(name, func(t *testing.T) {
			r := site(t)
			p := propose(r, "tips", files{"a.md": tc.proposed})
			r.Days(2).Commit("Update docs (#7)", files{"a.md": tc.landed})
			w := watchFor(t, r, p)
			equal(t, "claim", w.claims()["a.md"], tc.want)
			equal(t, "landed", w.landed[0], tc.want != "")
		})
	}
}

func TestMatchThroughEachWayOfLanding(t *testing.T) {
	for name, land := range map[string]func(*gittest.Repo){
		"merge":       func(r *gittest.Repo) { r.Merge("side", "Merge") },
		"cherry-pick": func(r *gittest.Repo) { r.Git("cherry-pick", "side") },
		"squash":      func(r *gittest.Repo) { r.Git("merge", "--squash", "side"); r.Commit("Docs", nil) },
		"rebase":      func(r *gittest.Repo) { r.Git("rebase", "main", "side"); r.Git("switch", "-C", "main") },
	} {
		t.Run(name, func(t *testing.T) {
			r := site(t)
			p := propose(r, "tips", files{"a.md": proposed})
			r.Git("switch", "--create", "side")
			r.Commit("Work", files{"a.md": proposed})
			r.Git("switch", "main")
			r.Days(1).Commit("Nearby", files{"a.md": reword(pageA, "part4 fits together with the rest.", "it ends.")})
			w := watchFor(t, r, p)
			equal(t, "landed early", w.landed[0], false)

			land(r.Days(1))
			equal(t, "edits", w.pass().edits, []model.Edit{{
				ID: model.NewID("docs", "tips", "2026-01-04", "proposal "+p.ID), Site: "docs", Skill: "tips", Commits: []string{r.Head()},
				Landed: r.Now, Subject: w.edits[0].Subject, Subjects: []string{w.edits[0].Subject}, Proposal: p.ID, Attribution: model.ByProposal, Thread: "thread-tips",
			}})
			before := w.commits
			equal(t, "commits after another pass", w.pass().commits, before)
		})
	}
}

func TestMatchTakesOnlyAcceptedFiles(t *testing.T) {
	r := site(t)
	b, c := page("Billing and invoices", "beta"), page("Custom domains", "gamma")
	p := propose(r, "tips", files{"a.md": proposed, "b.md": b, "c.md": c})
	r.Days(1).Commit("Some", files{"a.md": proposed, "c.md": page("Networking", "gamma")})
	w := watchFor(t, r, p)
	equal(t, "first", w.claims(), map[string]string{"a.md": "tips by proposal", "c.md": ""})
	r.Days(3).Commit("More", files{"b.md": b})
	equal(t, "second", w.pass().claims(), map[string]string{"b.md": "tips by proposal"})
}

func TestMatchPassesOverTheSameTypoMendedByAnother(t *testing.T) {
	r := site(t)
	mended := reword(page("B", "beta"), "explains", "explain")
	wide, narrow := propose(r, "tips", files{"a.md": proposed, "b.md": mended}), propose(r, "typos", files{"b.md": mended})
	r.Commit("Typo", files{"b.md": mended})
	equal(t, "landed", watchFor(t, r, wide, narrow).landed, []bool{false, true})
}

func TestMatchWithinAProposalsLife(t *testing.T) {
	r := site(t)
	p := propose(r, "tips", files{"a.md": proposed})
	r.Commit("Docs", files{"a.md": proposed})
	for days, want := range map[int]bool{-61: false, -59: true, 59: true, 61: false} {
		p.Recorded = r.Now.AddDate(0, 0, days)
		if got := watchFor(t, r, p).landed[0]; got != want {
			t.Errorf("recorded %+d days from the landing: landed = %v", days, got)
		}
	}
}

func TestMatchPassesOverAnEarlierLandingThatWasReverted(t *testing.T) {
	r := site(t)
	r.Commit("First try", files{"a.md": proposed})
	r.Days(1).Git("revert", "HEAD")
	w := watchFor(t, r, propose(r.Days(1), "tips", files{"a.md": proposed}))
	equal(t, "landed", w.landed[0], false)
	r.Days(1).Commit("Second try", files{"a.md": proposed})
	equal(t, "commits", w.pass().edits[0].Commits, []string{r.Head()})
}

func TestMatchAPatchThatLandedInPieces(t *testing.T) {
	r := site(t)
	both := reword(proposed, "Step 15 of the alpha guide explains how part15", "Custom domains need two records at the registrar, and a certificate that")
	p := propose(r, "tips", files{"a.md": both})
	pieces := []string{r.Commit("One", files{"a.md": proposed}), r.Commit("Two", files{"a.md": both})}
	r.Commit("Other", files{"a.md": both + "\nAn afterthought.\n"})
	equal(t, "commits", watchFor(t, r, p).edits[0].Commits, pieces)
}

func TestMatchFollowsMovesAndDeletions(t *testing.T) {
	r := site(t)
	edit := propose(r, "tips", files{"a.md": proposed})
	reshape := func() { r.Git("mv", "b.md", "billing.md"); r.Git("rm", "c.md") }
	reshape()
	tidy := propose(r, "tidy", files{"d.md": page("D", "delta")})
	r.Git("mv", "a.md", "alpha.md")
	r.Commit("Move", nil)
	reshape()
	r.Commit("All", files{"alpha.md": proposed, "d.md": page("D", "delta")})
	equal(t, "claims", watchFor(t, r, edit, tidy).claims(), map[string]string{
		"alpha.md": "tips by proposal", "billing.md": "tidy by proposal", "c.md": "tidy by proposal", "d.md": "tidy by proposal",
	})
}

func TestMatchKeepsToItsOwnFile(t *testing.T) {
	r := site(t)
	r.Commit("Copy", files{"fr/a.md": pageA})
	p := propose(r, "tips", files{"a.md": proposed})
	r.Commit("Docs", files{"fr/a.md": proposed})
	equal(t, "landed", watchFor(t, r, p).landed[0], false)
}

func TestProposalsOutrankLabelsAndShareAChange(t *testing.T) {
	r := site(t)
	tips := propose(r, "tips", files{"a.md": proposed})
	titles := propose(r, "titles", files{"a.md": page("Alpha setup", "alpha"), "b.md": page("Beta setup", "beta")})
	r.Commit("Docs\n\nSkill: other", files{
		"a.md": reword(proposed, "title: A", "title: Alpha setup"), "b.md": page("Beta setup", "beta"), "c.md": page("C2", "gamma"),
	})
	w := watchFor(t, r)
	w.proposals = []model.Proposal{titles, tips}
	skill := func(c model.Change) string { return c.Claim.Skill }
	equal(t, "skills", last(w.pass(), skill), map[string]string{"a.md": "tips+titles", "b.md": "titles", "c.md": "other"})
	equal(t, "landed", w.pass().landed, []bool{true, true})
	equal(t, "edits", len(w.edits), 3)
}

func TestHostNamesACommit(t *testing.T) {
	r := site(t)
	r.Git("switch", "--create", "side")
	side := r.Commit("Skill's", files{"a.md": proposed, "b.md": page("B2", "beta")})
	r.Commit("Writer's", files{"b.md": page("B3", "beta"), "c.md": page("C2", "gamma")})
	r.Git("switch", "main")
	merge := r.Merge("side", "Merge")
	named := func(commit string) *watcher {
		return watchFor(t, r, model.Proposal{ID: "1", Skill: "tips", Commit: commit})
	}
	const host = "tips by host"
	equal(t, "merge", named(merge).claims(), map[string]string{"a.md": host, "b.md": host, "c.md": host})
	equal(t, "side", named(strings.ToUpper(side[:8])).claims(), map[string]string{"a.md": host, "b.md": host + ", mixed", "c.md": ""})
	equal(t, "unknown", named("0123456789").landed[0], false)

	err := open(t, Settings{Repo: r.Dir}).Match(nil, model.Proposal{ID: "1", Commit: "HEAD"})
	wantError(t, err, "hexadecimal digits")
}

func TestAnAbbreviationOfTwoCommitsNamesNeither(t *testing.T) {
	commits := []model.Commit{{Hash: "abcd1"}, {Hash: "ffff", Merged: []model.MergedCommit{{Hash: "abcd2"}}}}
	if findCommit(commits, "abcd") != nil || findCommit(commits, "abcd2") != &commits[1] {
		t.Error("want no commit for abcd, and the merge for abcd2")
	}
}

func TestAChangeStaysMixedUnlessOneProposalMadeAllOfIt(t *testing.T) {
	for _, second := range []bool{true, false} {
		var c model.Change
		addClaim(&c, model.Proposal{ID: "1", Skill: "tips"}, model.ByProposal, true)
		addClaim(&c, model.Proposal{ID: "2", Skill: "tips"}, model.ByProposal, second)
		equal(t, "mixed", c.Claim.Mixed, second)
	}
}

func TestOtherWordsInPlaceOfTheSameTextAreNotTheProposal(t *testing.T) {
	r := site(t)
	shortened := func(summary string) files { return files{"a.md": pageA[:len(pageA)/2] + "\n" + summary + "\n"} }
	p := propose(r, "tips", shortened("See the reference."))
	r.Commit("Shorten", shortened("Coming soon."))
	equal(t, "landed", watchFor(t, r, p).landed[0], false)
}

func TestOtherWorkIsNoticedWhereThePatchNoLongerApplies(t *testing.T) {
	r := site(t)
	p := propose(r, "tips", files{"a.md": proposed})
	r.Commit("Wrap", files{"a.md": strings.ReplaceAll(pageA, " fits ", "\nfits ")})
	r.Commit("Rewrite", files{"a.md": strings.ReplaceAll(proposed, "explains how", "will soon show you why the")})
	equal(t, "claim", watchFor(t, r, p).claims()["a.md"], "tips by proposal, mixed")
}
