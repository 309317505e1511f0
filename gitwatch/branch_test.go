package gitwatch

import "testing"

func TestWhichBranchIsFollowed(t *testing.T) {
	const commit = "commit --allow-empty -m Local"
	for name, tc := range map[string]struct {
		steps, setting, want string
		warns                bool
	}{
		"a feature branch is checked out": {"switch -c feature; " + commit, "", "origin/main", false},
		"origin's default is not main":    {"push origin main:live; remote set-head origin live", "", "origin/live", false},
		"a detached checkout":             {"switch --detach; branch -D main; remote set-head origin -d", "", "origin/main", false},
		"a detached checkout, named":      {"switch --detach; branch -D main", "main", "origin/main", false},
		"unpushed commits":                {commit, "", "origin/main", true},
		"unpushed commits, named":         {commit, "main", "main", false},
		"unpushed commits, remote named":  {commit, "origin/main", "origin/main", false},
		"a stale local branch":            {"reset --hard HEAD~1", "main", "origin/main", false},
		"a diverged local branch":         {"reset --hard HEAD~1; " + commit, "main", "origin/main", false},
		"a full name":                     {"reset --hard HEAD~1", "refs/heads/main", "main", false},
		"a fork":                          {"remote add up .; fetch up; branch -u up/main", "", "up/main", false},
		"no remote":                       {"remote remove origin; switch -c feature; " + commit, "", "main", false},
		"master":                          {"remote remove origin; branch -m master; switch -c feature", "", "master", false},
		"another name":                    {"remote remove origin; branch -m trunk", "", "trunk", false},
		"no branch at all":                {"remote remove origin; switch --detach; branch -D main", "", "HEAD", false},
	} {
		t.Run(name, func(t *testing.T) {
			r := edited(t).Clone()
			gitSteps(t, r, tc.steps)
			repo := open(t, Settings{Repo: r.Dir, Branch: tc.setting})
			equal(t, "branch", repo.Branch(), tc.want)
			equal(t, "tip", tip(t, repo)+"\n", r.Git("rev-parse", tc.want))
			equal(t, "warns", repo.Warning() != "", tc.warns)
		})
	}
}

func TestBareRepositoryFollowsItsHead(t *testing.T) {
	r := edited(t).Clone("--bare")
	r.Git("branch", "live", "main~1")
	r.Git("symbolic-ref", "HEAD", "refs/heads/live")
	equal(t, "branch", open(t, Settings{Repo: r.Dir}).Branch(), "live")
}

func TestBareRepositoryIsNotHeldBackByAStaleRemote(t *testing.T) {
	r := edited(t).Clone("--bare")
	r.Git("update-ref", "refs/remotes/origin/main", "main~1")
	equal(t, "tip", tip(t, open(t, Settings{Repo: r.Dir})), r.Head())
}
