package site

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"slices"
	"time"

	"afterword/gitwatch"
	"afterword/internal/config"
	"afterword/internal/model"
	"afterword/internal/skills"
	"afterword/internal/store"
)

const (
	// removalMemory bounds what is kept of a branch that is force-pushed every day.
	removalMemory = 365 * 24 * time.Hour
	// longUnpushed is longer than a finished commit usually waits for its push.
	longUnpushed = 14 * 24 * time.Hour
)

// A look is where a repository's branch stands, against what is stored.
type look struct {
	origin, following, head string    // see store.Progress
	last                    time.Time // up to when earlier passes saw this branch; zero if none did
	known                   time.Time // and up to when this one does
	isNew                   bool      // the branch, the proposals or the settings are not as last time
}

// lookAt reads no commit if the branch has not moved.
func (st State) lookAt(ctx context.Context, q store.Queries, repo *gitwatch.Repo, s config.Site, opts Options) (l look, err error) {
	stored := st.Progress
	l.origin = fingerprint(s.Git.Location(), repo.Branch())
	l.following = fingerprint(l.origin, codeVersion(), s.Pages, s.Skills, s.Attribute, s.Agents, forgeOf(s), s.DeployDelay, unlabelledDays(s, opts))
	var lastHead string
	if l.origin == stored.Origin && !st.LastPass.After(st.Now) {
		l.last, lastHead = stored.Known, stored.Head
	}
	if l.known = repo.KnownUntil(st.Now); l.last.After(l.known) { // a failed fetch has erased the record of an earlier one
		l.known = l.last
	}
	if l.head, err = repo.Head(st.Now, lastHead); err != nil {
		return l, err
	}
	unsought, err := q.AnyUnsought(ctx, st.Name)
	l.isNew = opts.Reread || unsought || stored.Lookups.Due(st.Now) || l.head != stored.Head || l.following != stored.Following
	return l, err
}

// A historyChange is how the history in hand differs from the stored one.
type historyChange struct {
	onlyGrew  bool      // the stored commits are all kept, and were read under the same settings
	kept      int       // commits that both have
	owners    [][]owner // of each commit's changes, as stored or inherited
	proposals []model.Proposal
}

// An owner is the part of a stored change that a later pass may revise.
type owner struct {
	claim model.Claim
	edit  string
}

func owners(c model.Commit) []owner {
	found := make([]owner, len(c.Changes))
	for i, change := range c.Changes {
		found[i] = owner{change.Claim, change.Edit}
	}
	return found
}

// FollowHistory is the first step. It reads new commits, and works out whose each change is, and which pages it touched.
func (u *Update) FollowHistory(ctx context.Context, repo *gitwatch.Repo) error {
	l, err := u.lookAt(ctx, u.db, repo, u.settings, u.opts)
	if err != nil {
		return err
	}
	u.Progress.Known = l.known
	if l.isNew {
		u.Progress.Origin, u.Progress.Following, u.Progress.Head, u.CommitURL = l.origin, l.following, l.head, commitURL(repo, u.settings)
		if err := u.readHistory(ctx, repo, l.last); err != nil {
			return err
		}
		u.setLinks(u.settings)
	}
	if err := u.trace(ctx); err != nil || !l.isNew {
		return err
	}
	u.attributeAgents()
	u.Progress.Oldest = u.oldestEdit()
	return nil
}

// commitURL goes by the repository's host if that is a well-known one, and otherwise by the site's forge.
func commitURL(repo *gitwatch.Repo, s config.Site) string {
	if forge := s.Forge(); forge != nil {
		return cmp.Or(repo.CommitURL(), forge.CommitURL(s.Git.Location()))
	}
	return repo.CommitURL()
}

func (u *Update) readHistory(ctx context.Context, repo *gitwatch.Repo, lastLook time.Time) error {
	tree, err := repo.Tree(u.Progress.Head)
	if err != nil {
		return err
	}
	if err := u.readCommits(repo, lastLook); err != nil {
		return err
	}
	if u.Progress.Layout, err = u.Progress.Layout.Advance(ctx, repo, u.Commits, u.settings.Pages); err != nil {
		return err
	}
	u.Warnings = append(u.Warnings, u.Progress.Layout.Warnings...)
	if err := u.readCatalog(ctx, tree, repo); err != nil {
		return err
	}
	if err := u.seekProposals(ctx, repo, lastLook); err != nil {
		return err
	}
	described, err := u.readDescriptions(ctx)
	if err != nil {
		return err
	}
	return gitwatch.Attribute(ctx, u.Commits, u.settings.Attribute, u.Catalog, described)
}

// readCommits brings the stored history up to the head, and remembers what a force-push erased.
func (u *Update) readCommits(repo *gitwatch.Repo, lastLook time.Time) error {
	recent := slices.DeleteFunc(slices.Clone(u.Progress.Removals), func(r model.Removal) bool { return u.Now.Sub(r.Noticed) > removalMemory })
	known := gitwatch.History{Commits: u.Commits, Removals: recent}
	history, kept, err := repo.Advance(known, u.Progress.Head, gitwatch.Period{From: lastLook, Until: u.Progress.Known})
	if err != nil {
		return err
	}
	u.Commits, u.Progress.Removals, u.history = history.Commits, history.Removals, &historyChange{kept: kept}
	u.history.onlyGrew = kept == len(known.Commits) && u.Progress.Following == u.before.Progress.Following
	for _, c := range u.Commits {
		u.history.owners = append(u.history.owners, owners(c))
	}
	u.noteRewrite(known, history, kept)
	u.warnIfRedated(u.Commits[kept:], lastLook)
	return nil
}

// warnIfRedated speaks up where a commit is dated long after it was made. That is right for a late
// push, but looks the same as a copy of the repository that was behind without showing it.
func (u *Update) warnIfRedated(fresh []model.Commit, lastLook time.Time) {
	for _, c := range fresh {
		if len(c.Changes) > 0 && c.Changes[0].Arrived.Equal(lastLook) && lastLook.Sub(c.Time) > longUnpushed {
			u.Warnings = append(u.Warnings, fmt.Sprintf("commit %s was made on %s but counts from %s, when a pass last looked and did not find it. "+
				"If readers had it sooner, its verdict is misdated: check it with a backfill into a new --db", model.ShortHash(c.Hash), u.Day(c.Time), u.Day(c.Changes[0].Arrived)))
			return
		}
	}
}

// readCatalog puts the skills that the site has now ahead of those that it once had.
func (u *Update) readCatalog(ctx context.Context, tree fs.FS, repo *gitwatch.Repo) (err error) {
	u.changes.Skills, u.CatalogWarnings, err = skills.Load(ctx, u.settings.SkillSources(tree, repo.WorkTree()))
	if err := cmp.Or(repo.Err(), err); err != nil { // a tree that has stopped looks like one without skills
		return err
	}
	gone := slices.DeleteFunc(u.Catalog, func(old model.Skill) bool {
		return slices.ContainsFunc(u.changes.Skills, func(s model.Skill) bool { return s.Name == old.Name })
	})
	u.Catalog = slices.Concat(u.changes.Skills, gone)
	return nil
}

// unlabelledDays returns the days on which changes with no skill become edits, or nil for none.
func unlabelledDays(s config.Site, opts Options) *model.Days {
	if s.AllCommits {
		return &model.Days{}
	}
	return opts.Unlabelled
}

// oldestEdit returns when the first change arrived that is, or may become, part of an edit.
func (u *Update) oldestEdit() (oldest time.Time) {
	unlabelled := unlabelledDays(u.settings, u.opts) != nil
	for _, c := range u.Commits {
		for _, change := range c.Changes {
			wanted := change.Claim.Skill != "" || change.Edit != "" || unlabelled && change.Diff.Material
			if wanted && (oldest.IsZero() || change.Arrived.Before(oldest)) {
				oldest = change.Arrived
			}
		}
	}
	return oldest
}
