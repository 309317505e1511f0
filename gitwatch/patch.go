package gitwatch

import (
	"context"
	"fmt"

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
func WorkTreePatch(ctx context.Context, dir string) (string, error) {
	return checkoutPatch(ctx, dir, (*local.Repo).Uncommitted)
}

// UnlandedPatch returns what a branch or a commit of the checkout that holds dir has changed since it left the published
// branch, which may be "" for the default one. With no ref, it is the checkout's own branch and its uncommitted changes.
// The patch is empty if no document differs.
func UnlandedPatch(ctx context.Context, dir, published, ref string) (string, error) {
	return checkoutPatch(ctx, dir, func(repo *local.Repo) (string, error) { return repo.Unlanded(published, ref) })
}

func checkoutPatch(ctx context.Context, dir string, diff func(*local.Repo) (string, error)) (patch string, err error) {
	repo, err := local.Open(ctx, dir)
	if err == nil {
		defer repo.Objects.Close()
		patch, err = diff(repo)
	}
	if err != nil {
		return "", fmt.Errorf("checkout %s: %w", dir, err)
	}
	return patch, nil
}

// Apply returns the changes that a patch would make if it landed after some commits.
func (r *Repo) Apply(commits []model.Commit, patch string) ([]model.Change, error) {
	if patch == "" {
		return nil, nil
	}
	return proposal.Apply(r.objects, commits, patch)
}
