package gitwatch

import (
	"context"
	"fmt"

	"afterword/gitwatch/internal/local"
	"afterword/gitwatch/internal/proposal"
	"afterword/internal/model"
)

// UnlandedPatch returns what a branch or a commit of the checkout that holds dir has changed since it left the published
// branch, which may be "" for the default one. With no ref, it is the checkout's own branch and its uncommitted changes.
// The patch is empty if no document differs.
func UnlandedPatch(ctx context.Context, dir, published, ref string) (patch string, err error) {
	repo, err := local.Open(ctx, dir)
	if err == nil {
		defer repo.Objects.Close()
		var branch local.Branch
		if branch, err = repo.Published(published); err == nil {
			patch, err = repo.Unlanded(branch, ref)
		}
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
