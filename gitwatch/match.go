package gitwatch

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"afterword/gitwatch/internal/local"
	"afterword/gitwatch/internal/proposal"
	"afterword/internal/model"
)

// MaxPatch is the size of the largest patch, in bytes.
const MaxPatch = proposal.MaxPatch

// PatchFiles checks a unified diff, and lists its files by their names after it and before it.
func PatchFiles(patch string) (names, oldNames []string, err error) { return proposal.Files(patch) }

// PatchText returns a patch as UTF-8, with plain line ends.
func PatchText(patch string) (string, error) { return proposal.Text(patch) }

// CheckoutOf returns the top of the checkout that holds dir, or "" if none does.
func CheckoutOf(dir string) string { return local.CheckoutOf(dir) }

// WorkTreePatch returns the uncommitted changes of the checkout that holds dir,
// to documents and the files that they include.
func WorkTreePatch(ctx context.Context, dir string) (patch string, err error) {
	repo, err := local.Open(ctx, dir)
	if err == nil {
		defer repo.Objects.Close()
		patch, err = repo.Uncommitted()
	}
	if err != nil {
		return "", fmt.Errorf("checkout %s: %w", dir, err)
	}
	return patch, nil
}

// Match claims the changes that landed a proposal.
// It may be called again as history grows: files land one by one.
func (r *Repo) Match(commits []model.Commit, p model.Proposal) error {
	if p.Commit != "" {
		return r.claimCommit(commits, p)
	}
	matches, err := proposal.Find(r.objects, commits, p)
	for _, m := range matches {
		addClaim(m.Change, p, model.ByProposal, m.Mixed)
	}
	return err
}

// claimCommit claims the changes of the commit that a platform names.
func (r *Repo) claimCommit(commits []model.Commit, p model.Proposal) error {
	name, err := model.ParseHash(p.Commit)
	if err != nil {
		return err
	}
	commit := findCommit(commits, name)
	if commit == nil {
		return r.Err()
	}
	whole, sides := strings.HasPrefix(commit.Hash, name), sidesByPath(commit)
	for i := range commit.Changes {
		if err := r.Err(); err != nil {
			return err
		}
		change := &commit.Changes[i]
		touched, mixed := whole, false
		for _, side := range sides[change.Path] {
			if strings.HasPrefix(side.Hash, name) {
				touched = true
			} else if !whole && slices.Contains(side.Material, change.Path) {
				mixed = mixed || joinNames(skillLines(side.Message)...) != p.Skill
			}
		}
		if touched {
			addClaim(change, p, model.ByHost, mixed)
		}
	}
	return nil
}

// findCommit returns the first-parent commit that is, or that merged, the named one.
// An abbreviation that fits two commits names neither.
func findCommit(commits []model.Commit, name string) *model.Commit {
	var found []*model.Commit
	for i := range commits {
		c := &commits[i]
		if strings.HasPrefix(c.Hash, name) {
			found = append(found, c)
		}
		for j := range c.Merged {
			if strings.HasPrefix(c.Merged[j].Hash, name) {
				found = append(found, c)
			}
		}
	}
	if len(found) != 1 {
		return nil
	}
	return found[0]
}
