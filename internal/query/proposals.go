package query

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"afterword/internal/model"
	"afterword/internal/store"
)

// Proposals lists proposals as Edits does edits.
func (s Service) Proposals(ctx context.Context, names []string, filter ProposalFilter, page Page) (proposals []model.Proposal, next string, err error) {
	if filter, err = filter.check(); err != nil {
		return nil, "", fmt.Errorf("%w: %w", ErrBadQuestion, err)
	}
	sites, err := s.rows(ctx, names)
	if err != nil {
		return nil, "", err
	}
	return listing[model.Proposal, model.Proposal]{
		stretch: func(store.Site) store.Stretch { return store.Stretch{Mentions: []string{filter.Skill, filter.Thread}} },
		read:    func(site string, st store.Stretch) ([]model.Proposal, error) { return s.DB.ProposalsIn(ctx, site, st) },
		key:     func(p model.Proposal) store.Key { return store.Key{Time: p.Recorded, ID: p.ID} },
		cursor:  func(p model.Proposal) cursor { return cursor{p.Site, p.Recorded.Unix(), p.ID} },
		items: func(site store.Site, rows []model.Proposal) ([]model.Proposal, error) {
			return slices.DeleteFunc(s.visibleProposals(rows, site), func(p model.Proposal) bool { return !filter.matches(p) }), nil
		},
	}.page(sites, page)
}

// Proposal returns the proposal with an ID, and the edits in which it landed.
func (s Service) Proposal(ctx context.Context, names []string, id string) (model.Proposal, []Listed, error) {
	site, p, err := findByID(ctx, s, names, "proposal", id, func(site store.Site, id string) ([]model.Proposal, error) {
		p, err := s.DB.Proposal(ctx, site.Name, id)
		if errors.Is(err, store.ErrNotFound) {
			return nil, nil
		}
		return s.visibleProposals([]model.Proposal{p}, site), err
	})
	if err != nil || !p.Landed {
		return p, nil, err
	}
	edits, _, err := s.Edits(ctx, []string{site.Name}, EditFilter{Proposal: p.ID}, Page{})
	return p, edits, err
}

// visibleProposals returns the proposals with their present states, less any recorded after a time that stands in for the clock.
func (s Service) visibleProposals(proposals []model.Proposal, site store.Site) []model.Proposal {
	now := s.Time(site.Zone)
	proposals = slices.DeleteFunc(proposals, func(p model.Proposal) bool { return !s.Now.IsZero() && p.Recorded.After(now) })
	for i, p := range proposals {
		proposals[i] = p.At(now)
	}
	return proposals
}
