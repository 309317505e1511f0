package site

import (
	"context"
	"fmt"
	"time"

	"afterword/gitwatch"
	"afterword/internal/model"
)

// seekProposals looks for each proposal that could have landed since the last look.
func (u *Update) seekProposals(ctx context.Context, repo *gitwatch.Repo, lastLook time.Time) (err error) {
	if u.history.proposals, err = u.db.Proposals(ctx, u.Name); err != nil {
		return err
	}
	growth := gitwatch.GrowthOf(u.Commits, u.history.kept)
	for _, p := range u.history.proposals {
		if p.Sought && (lastLook.Sub(p.Recorded) > model.ProposalLife || u.history.onlyGrew && !growth.MayLand(p)) {
			continue
		}
		if p.Patch, err = u.db.Patch(ctx, p.Site, p.ID); err != nil {
			return err
		}
		if err := repo.Match(u.Commits, p); err != nil {
			return fmt.Errorf("proposal %s: %w", p.ID, err)
		}
	}
	return nil
}

// noteProposals reads what became of each proposal from the changes that it claimed.
func (u *Update) noteProposals(live []model.Edit) {
	editReverted := map[string]bool{}
	for _, e := range live {
		editReverted[e.ID] = e.Reverted
	}
	reverted := map[string]bool{} // has a key for each proposal that landed
	for _, c := range u.Commits {
		for _, change := range c.Changes {
			for _, id := range change.Claim.Proposals() {
				reverted[id] = reverted[id] || editReverted[change.Edit]
			}
		}
	}
	for _, p := range u.history.proposals {
		if undone, landed := reverted[p.ID]; !p.Sought || p.Landed != landed || p.Reverted != undone {
			p.Sought, p.Landed, p.Reverted = true, landed, undone
			u.changes.Proposals = append(u.changes.Proposals, p)
		}
	}
}
