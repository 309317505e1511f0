package store

import (
	"context"

	"afterword/internal/model"
)

// An Update is all that a pass found new about a site, short of verdicts.
type Update struct {
	Site     Site
	Progress Progress

	History      *HistoryUpdate // nil if the branch is as stored
	Traffic      []TrafficUpdate
	Skills       model.Catalog
	Descriptions []Description    // the new ones, from the forge of Progress.Lookups
	Proposals    []model.Proposal // those whose fate has changed
	Edits        []Edit           // the new and the changed, those withdrawn among them
}

// A HistoryUpdate is a site's whole history, and what of it is not as stored.
type HistoryUpdate struct {
	Commits []model.Commit
	Kept    int   // so many of the first are stored already
	Revised []int // the positions, among those, that have to be written again
}

// A TrafficUpdate is what has changed in one series.
type TrafficUpdate struct {
	Series string
	Pages  []string           // all of the series' pages
	Known  int                // so many of the first are stored already
	Days   []model.TrafficDay // in place of those stored; one with no counts is removed
}

// Save writes an update. It belongs in a transaction.
func (q Queries) Save(ctx context.Context, u Update) error {
	site := u.Site.Name
	if err := q.SaveSite(ctx, u.Site, u.Progress); err != nil {
		return err
	}
	if u.History != nil {
		if err := q.SaveCommits(ctx, site, *u.History); err != nil {
			return err
		}
	}
	for _, series := range u.Traffic {
		if err := q.SaveTraffic(ctx, site, series); err != nil {
			return err
		}
	}
	if err := q.SaveSkills(ctx, site, u.Skills); err != nil {
		return err
	}
	if err := q.SaveDescriptions(ctx, site, u.Progress.Lookups.Forge, u.Descriptions); err != nil {
		return err
	}
	if err := q.UpdateProposals(ctx, u.Proposals); err != nil {
		return err
	}
	return q.SaveEdits(ctx, u.Edits)
}
