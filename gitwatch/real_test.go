package gitwatch

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/go-git/go-git/v5/plumbing"

	"afterword/gitwatch/internal/lists"
	"afterword/gitwatch/internal/objects"
	"afterword/internal/document"
	"afterword/internal/model"
	"afterword/internal/testing/gittest"
)

// realRepo returns the repository that AFTERWORD_TEST_REPO names, and a way to run git in it.
func realRepo(t testing.TB) (Settings, *gittest.Repo) {
	dir := os.Getenv("AFTERWORD_TEST_REPO")
	if dir == "" {
		t.Skip("set AFTERWORD_TEST_REPO to a clone of a real docs repository")
	}
	git := gittest.New(t)
	git.Dir = dir
	return Settings{Repo: dir}, git
}

func TestRealListingAgreesWithGit(t *testing.T) {
	s, git := realRepo(t)
	repo := open(t, s)
	commits, _, err := repo.list(nil, repo.branch.Tip)
	check(t, err)
	var got []string
	for _, c := range commits {
		check(t, repo.objects.Diff(c.parentTree, c.TreeHash, func(f objects.FileDiff) error {
			got = append(got, f.Old.String()+" "+f.New.String()+" "+f.Path)
			return nil
		}))
	}
	var want []string
	raw := git.Git("log", "--first-parent", "--reverse", "--raw", "-z", "--no-abbrev", "--no-renames", "--format=", tip(t, repo))
	for _, m := range regexp.MustCompile(`:(\d+) (\d+) (\w+) (\w+) \w\x00([^\x00]+)`).FindAllStringSubmatch(raw, -1) {
		if m[3] != m[4] && m[1] != "160000" && m[2] != "160000" {
			want = append(want, m[3]+" "+m[4]+" "+model.Storable(m[5]))
		}
	}
	equal(t, "files", got, want)
	t.Logf("%d commits, %d changed files", len(commits), len(got))
}

func TestRealReadInStepsAgreesWithAColdOne(t *testing.T) {
	s, _ := realRepo(t)
	cold := readAll(t, open(t, s))
	var known History
	for part := 1; part <= 20; part++ {
		var err error
		known, _, err = open(t, s).Advance(known, cold[max(0, len(cold)*part/20-1)].Hash, Period{})
		check(t, err)
	}
	equal(t, "commits", known.Commits, cold)
	var moves, reverts int
	for _, s := range steps(cold) {
		moves, reverts = moves+min(len(s.OldPath), 1), reverts+min(len(s.Reverts), 1)
	}
	t.Logf("%d changes, %d moves, %d reverts", countChanges(cold), moves, reverts)
}

// TestRealPullRequests replays squashed pull requests as proposals, recorded when
// their first commit was made. It needs refs/pull, which `git clone --mirror` fetches from GitHub.
func TestRealPullRequests(t *testing.T) {
	s, git := realRepo(t)
	repo := open(t, s)
	commits := readAll(t, repo)
	number := regexp.MustCompile(`\(#(\d+)\)$`)
	var final, drafts, unmerged replay
	for i := len(commits) - 1; i > 0; i-- {
		m := number.FindStringSubmatch(model.Subject(commits[i].Message))
		documents := lists.Filter(commits[i].Changes, func(c model.Change) bool { return document.Is(c.Path) })
		if m == nil || len(commits[i].Merged) > 0 || len(documents) == 0 {
			continue
		}
		head := strings.TrimSpace(git.Git("for-each-ref", "--format=%(objectname)", "refs/pull/"+m[1]+"/head"))
		if head == "" {
			continue
		}
		span := commits[i-1].Hash + ".." + head
		own := strings.Fields(git.Git("rev-list", "--reverse", "--no-merges", span))
		first, err := repo.objects.Commit(plumbing.NewHash(own[0]))
		check(t, err)
		proposal := func(revisions string) model.Proposal {
			patch := git.Git("diff", revisions, "--", "*.md", "*.mdx", "*.rst", "*.txt", "*.html")
			return model.Proposal{ID: m[1], Skill: "replay", Recorded: first.Author.When, Patch: patch}
		}
		whole := proposal(strings.Replace(span, "..", "...", 1))
		final.run(t, "final", repo, git, commits, whole, commits[i].Hash)
		unmerged.run(t, "unmerged", repo, git, slices.Concat(commits[:i], commits[i+1:]), whole, "")
		if draft := proposal(own[0] + "^!"); len(own) > 1 && draft.Patch != "" {
			drafts.run(t, "draft", repo, git, commits, draft, commits[i].Hash)
		}
	}
	t.Logf("as approved: %+v", final)
	t.Logf("first commit only, where others followed: %+v", drafts)
	t.Logf("as approved, with its squash hidden: %+v", unmerged)
	if final.total < 200 || final.right*100 < final.total*98 || final.wrong > 0 {
		t.Error("want at least 200 pull requests, the right commit for 98% and a wrong one for none")
	}
}

// A replay counts pull requests. One has "carried" another's lines if a commit
// besides its squash is claimed, and all that commit did to the file is in the
// patch, line for line. That is a landing by any test of content; the rest are wrong.
type replay struct{ total, right, carried, wrong int }

func (r *replay) run(t *testing.T, kind string, repo *Repo, git *gittest.Repo, commits []model.Commit, p model.Proposal, want string) {
	err := repo.Match(commits, p)
	check(t, err)
	var one replay
	for _, s := range steps(commits) {
		if !s.Claim.Holds(p.ID) {
			continue
		}
		s.Claim = model.Claim{}
		switch {
		case s.commit.Hash == want:
			one.right = 1
		case holdsLines(p.Patch, git.Git("diff", s.commit.Hash+"^", s.commit.Hash, "--", s.Path)):
			one.carried = 1
			t.Logf("%s #%s: carried %s of %.8s", kind, p.ID, s.Path, s.commit.Hash)
		default:
			one.wrong = 1
			t.Logf("%s #%s: wrong for %s: %.8s", kind, p.ID, s.Path, s.commit.Hash)
		}
	}
	if one.right == 0 && want != "" {
		t.Logf("%s #%s: missed %.8s", kind, p.ID, want)
	}
	*r = replay{r.total + 1, r.right + one.right, r.carried + one.carried, r.wrong + one.wrong}
}

func holdsLines(patch, part string) bool {
	for line := range strings.Lines(part) {
		if (line[0] == '+' || line[0] == '-') && !strings.Contains(patch, "\n"+line) {
			return false
		}
	}
	return true
}

func BenchmarkReal(b *testing.B) {
	s, _ := realRepo(b)
	opened := func(b *testing.B, name string, work func(*testing.B, *Repo)) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				repo, err := Open(b.Context(), s, "")
				check(b, err)
				work(b, repo)
				check(b, repo.Close())
			}
		})
	}
	head := tip(b, open(b, s))
	b.Run("git-log", func(b *testing.B) {
		for b.Loop() {
			check(b, exec.Command("git", "-C", s.Repo, "log", "--first-parent", "--name-status", "--no-renames", head).Run())
		}
	})
	opened(b, "list", func(b *testing.B, repo *Repo) {
		commits, _, err := repo.list(nil, repo.branch.Tip)
		check(b, err)
		check(b, repo.objects.Each(len(commits), func(r *objects.Reader, i int) error { return commits[i].listFiles(r) }))
	})
	opened(b, "idle", func(b *testing.B, repo *Repo) {
		_, err := repo.Head(farFuture, head)
		check(b, err)
	})
	opened(b, "cold", func(b *testing.B, repo *Repo) { readAll(b, repo) })
	b.Run("known", func(b *testing.B) {
		commits := readAll(b, open(b, s))
		opened(b, "ten-new", func(b *testing.B, repo *Repo) {
			_, _, err := repo.Advance(History{Commits: commits[:max(0, len(commits)-10)]}, head, Period{})
			check(b, err)
		})
		b.Run("attribute-and-group", func(b *testing.B) {
			rules := []Rule{{Author: "mintlify[bot]", Skill: "bot"}, {Message: "Generated-By: ", Skill: "agent"}}
			for b.Loop() {
				check(b, Attribute(b.Context(), commits, rules, []model.Skill{{Name: "titles"}}, nil))
				Group(commits, Grouping{Unlabelled: func(c *model.Change) bool { return c.Diff.Material }})
			}
		})
	})
}

// TestRealEditsLumpNoPullRequests reads the pull requests' numbers as GitHub writes them, apart from the code under test.
func TestRealEditsLumpNoPullRequests(t *testing.T) {
	s, _ := realRepo(t)
	commits := readAll(t, open(t, s))
	check(t, Attribute(t.Context(), commits, []Rule{{Author: "mintlify[bot]", Skill: "bot"}}, nil, nil))
	numbers, pattern := map[string]string{}, regexp.MustCompile(`\(#(\d+)\)$|^Merge pull request #(\d+)`)
	for _, c := range commits {
		numbers[c.Hash] = "0"
		if m := pattern.FindStringSubmatch(c.Subject()); m != nil {
			numbers[c.Hash] = m[1] + m[2]
		}
	}
	counts := map[string]int{}
	for _, e := range Group(commits, Grouping{Unlabelled: func(c *model.Change) bool { return c.Diff.Material }}) {
		counts[fmt.Sprintf("skill %q, pull request %v", e.Skill, e.PullRequest != 0)]++
		for _, commit := range e.Commits {
			equal(t, "the number of "+commit, fmt.Sprint(e.PullRequest), numbers[commit])
		}
	}
	t.Log(counts)
}
