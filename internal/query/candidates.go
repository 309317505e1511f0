package query

import (
	"context"
	"slices"

	"afterword/internal/site"
	"afterword/internal/wire"
)

// maxCandidates keeps the list within what an agent or a person will read.
const maxCandidates = 100

// Candidates lists the newest commits that changed a page that readers already had, on the one site named or else the only one.
func (s Service) Candidates(ctx context.Context, sites []string) ([]wire.Candidate, error) {
	history, err := s.storedOrCurrent(ctx, sites, site.NoDays)
	if err != nil {
		return nil, err
	}
	changed := map[string]int{}
	for _, page := range history.Pages {
		for i, event := range page.Events {
			if i > 0 && event.URL != "" && page.Events[i-1].Commit != event.Commit && (event.Material || event.Change.Edit != "") {
				changed[event.Commit]++
			}
		}
	}
	found := []wire.Candidate{}
	for _, c := range slices.Backward(history.Commits) {
		if changed[c.Hash] == 0 || c.Time.After(history.Now) {
			continue
		}
		e := describeCommit(history.State, c)
		found = append(found, wire.Candidate{SHA: c.Hash, Subject: e.Subject, Landed: e.Landed, Skill: e.Skill, Edits: editIDs(c), Pages: changed[c.Hash]})
		if len(found) == maxCandidates {
			break
		}
	}
	return found, nil
}
