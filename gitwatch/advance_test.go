package gitwatch

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"afterword/gitwatch/internal/objects"
	"github.com/go-git/go-git/v5/plumbing/object"

	"afterword/internal/model"
)

func oldPath(c model.Change) string { return c.OldPath }
func material(c model.Change) bool  { return c.Diff.Material }

func TestChangesOfACommit(t *testing.T) {
	r := site(t)
	r.Git("rm", "c.md")
	r.Commit("Edit", files{
		"a.md": page("A2", "alpha"), "b.md": reword(page("B", "beta"), "explains", "explain"),
		"new\tpage.md": "---\nslug: fresh\n---\nHello\n", "logo.svg": "<svg/>",
	})
	w := watch(t, r).pass()
	equal(t, "material", last(w, material), map[string]bool{"a.md": true, "b.md": false, "c.md": true, "new\tpage.md": true})
	changes := last(w, func(c model.Change) model.Change { return c })
	equal(t, "blobs", changes["a.md"].OldBlob+"\n"+changes["a.md"].Blob+"\n", r.Git("rev-parse", "HEAD~1:a.md", "HEAD:a.md"))
	equal(t, "deleted blob", changes["c.md"].Blob, "")
	equal(t, "slug", changes["new\tpage.md"].Document.Route.Slug, "fresh")
	equal(t, "author", w.commits[1].Author, r.Author)
}

func TestFolderAndFileOfOneName(t *testing.T) {
	r := site(t)
	r.Commit("File", files{"x.md": "file\n", "x.md.md": "beside\n"})
	r.Git("rm", "x.md")
	r.Write(files{"x.md/in.md": "folder\n"})
	check(t, os.Chmod(filepath.Join(r.Dir, "a.md"), 0o700))
	r.Git("add", "--all")
	r.Git("update-index", "--add", "--cacheinfo", "160000,"+r.Head()+",module.md")
	r.Git("commit", "--message", "Folder")
	equal(t, "changes", last(watch(t, r).pass(), oldPath), map[string]string{"x.md": "", "x.md/in.md": ""})
}

func TestMoves(t *testing.T) {
	r := site(t)
	r.Commit("Twins", files{"en/one.md": "same\n", "en/two.md": "same\n"})
	r.Git("rm", "-r", ".")
	r.Commit("Reshape", files{
		"guide/a.md": pageA, "guide/billing.mdx": page("Billing", "beta"), "unrelated.md": page("C", "delta"),
		"docs/two.md": "same\n", "docs/one.md": "same\n",
	})
	w := watch(t, r).pass()
	equal(t, "old paths", last(w, oldPath), map[string]string{
		"guide/a.md": "a.md", "guide/billing.mdx": "b.md", "c.md": "", "unrelated.md": "",
		"docs/one.md": "en/one.md", "docs/two.md": "en/two.md",
	})
	equal(t, "a plain move is material", last(w, material)["guide/a.md"], false)
}

func TestIncludedFilesHaveChanges(t *testing.T) {
	r := site(t)
	check(t, os.Symlink("NOTICE", filepath.Join(r.Dir, "notice.md")))
	r.Commit("Include", files{"code.rst": ".. literalinclude:: ../examples/demo.py\n"})
	w := watch(t, r).pass()
	r.Commit("Code", files{"examples/demo.py": "print(1)\n", "examples/other.py": "print(2)\n", "NOTICE": "Ours\n"})
	equal(t, "changes", last(w.pass(), material), map[string]bool{"examples/demo.py": true, "NOTICE": true})
}

func TestASkillsCommitWithoutDocumentsIsStillAnEdit(t *testing.T) {
	r := site(t)
	many := files{}
	for i := range 2 * maxSampleFiles {
		many[fmt.Sprint(i, ".css")] = "body {}"
	}
	r.Commit("Styles\n\nSkill: theme", many)
	w := watch(t, r).pass()
	equal(t, "changes", len(w.claims()), maxSampleFiles)
	equal(t, "skill", w.edits[0].Skill, "theme")
}

func TestOversizedFilesCountAsMaterial(t *testing.T) {
	r := site(t)
	huge := strings.Repeat("word ", objects.MaxBlob/5+1)
	r.Commit("Huge", files{"all.txt": huge})
	r.Commit("Typo", files{"all.txt": huge + "."})
	want := map[string]model.Diff{"all.txt": {Material: true}}
	diff := func(c model.Change) model.Diff { return c.Diff }
	equal(t, "loose", last(watch(t, r).pass(), diff), want)
	r.Git("config", "uploadpack.allowFilter", "true")
	equal(t, "packed", last(watch(t, r.Clone("--no-local")).pass(), diff), want)
	equal(t, "left out", last(watch(t, r.Clone("--no-local", "--bare", "--filter=blob:limit=4m")).pass(), diff), want)
}

func TestALatePushIsDatedByTheLastPass(t *testing.T) {
	r := site(t)
	w := watch(t, r).pass()
	w.lastPass = r.Now.AddDate(0, 0, 5)
	r.Commit("Made on a train\n\nSkill: tips", files{"a.md": proposed})
	r.Days(6).Commit("Made since\n\nSkill: tips", files{"b.md": page("B2", "beta")})
	w.pass()
	equal(t, "landings", []time.Time{w.edits[0].Landed, w.edits[1].Landed}, []time.Time{w.lastPass, r.Now})
}

func TestALaterPassReadsOnlyNewCommits(t *testing.T) {
	r := edited(t)
	w := watch(t, r).pass()
	for hash := range strings.FieldsSeq(r.Git("rev-parse", "HEAD~1", "HEAD~2", "HEAD~1^{tree}", "HEAD~1:a.md")) {
		check(t, os.Remove(filepath.Join(r.Dir, ".git/objects", hash[:2], hash[2:])))
	}
	r.Commit("New", files{"b.md": page("B2", "beta")})
	w.pass()
	equal(t, "kept and all commits", []int{w.kept, len(w.commits)}, []int{3, 4})
}

func TestAdvanceStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	repo, err := Open(ctx, Settings{Repo: edited(t).Dir}, "")
	check(t, err)
	defer repo.Close()
	head := tip(t, repo)
	cancel()
	_, _, err = repo.Advance(History{}, head, Period{})
	wantError(t, err, context.Canceled.Error())
}

func TestReadingInStepsGivesTheSameAsOneRead(t *testing.T) {
	r, random := site(t), rand.New(rand.NewPCG(1, 2))
	r.Git("branch", "side")
	work := func(step int) {
		name, topic := fmt.Sprint("docs/", random.IntN(8), ".md"), fmt.Sprint("topic", random.IntN(3))
		changed := files{name: page(topic, name), fmt.Sprint("code", random.IntN(3), ".py"): topic}
		switch random.IntN(6) {
		case 0:
			changed[name] += fmt.Sprintf("\n--8<-- \"code%d.py\"\n", random.IntN(3))
		case 1:
			r.Git("mv", "-k", name, fmt.Sprint("docs/moved", step, ".md"))
			delete(changed, name)
		}
		r.Days(random.IntN(2)).Commit(fmt.Sprint("Step\n\nSkill: s", random.IntN(3)), changed)
	}
	w := watch(t, r)
	for step := range 100 {
		if random.IntN(6) > 0 {
			work(step)
		} else { // the same branch is merged again and again
			r.Git("switch", "side")
			r.Commit("Side", files{"side.md": page(fmt.Sprint(step), "side")})
			r.Commit("Side\n\nSkill: s0", files{"side.md": page(fmt.Sprint(step, "b"), "side")})
			r.Git("switch", "main")
			r.Merge("side", "Merge")
		}
		if random.IntN(3) == 0 {
			w.pass()
		}
	}
	cold := watch(t, r).pass()
	equal(t, "commits", w.pass().commits, cold.commits)
	equal(t, "edits", w.edits, cold.edits)
}

func TestFilesThatHaveLittleInCommonAreNoMove(t *testing.T) {
	r := site(t)
	r.Commit("Placeholder", files{"empty.md": ""})
	r.Git("rm", "a.md", "empty.md")
	r.Commit("Replace", files{"new.md": pageA[:len(pageA)/3] + page("New", "other"), "blank.md": ""})
	equal(t, "old paths", last(watch(t, r).pass(), oldPath), map[string]string{"a.md": "", "empty.md": "", "new.md": "", "blank.md": ""})
}

func TestACommitFromABrokenClockCanBeStored(t *testing.T) {
	c := newCommit{Commit: &object.Commit{Committer: object.Signature{When: time.Unix(1<<40, 0)}}}
	equal(t, "year", c.finish(time.Time{}).Time.Year(), 1970)
}
