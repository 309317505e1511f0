package store

import (
	"time"

	"afterword/internal/model"
)

type removalRecord struct {
	Commit   string       `json:"commit"`
	Change   changeRecord `json:"change"`
	LastSeen time.Time    `json:"last_seen,omitzero"`
	Noticed  time.Time    `json:"noticed"`
	Returned time.Time    `json:"returned,omitzero"`
	Undone   bool         `json:"undone,omitempty"`
}

func newRemovalRecord(r model.Removal) removalRecord {
	return removalRecord{r.Commit, newChangeRecord(r.Change), r.LastSeen, r.Noticed, r.Returned, r.Undone}
}

func (r removalRecord) value() model.Removal {
	return model.Removal{Commit: r.Commit, Change: r.Change.value(), LastSeen: r.LastSeen, Noticed: r.Noticed, Returned: r.Returned, Undone: r.Undone}
}

// format1Removals reads removals as format 1 kept them: each as a commit, dated
// by the push, that holds the change and then, if readers saw it go, its undoing.
func format1Removals(erased []commitRecord) (removals []model.Removal) {
	for _, c := range erased {
		if len(c.Changes) > 0 {
			removals = append(removals, model.Removal{Commit: c.Hash, Change: c.Changes[0].value(), LastSeen: c.Time, Noticed: c.Time, Undone: len(c.Changes) > 1})
		}
	}
	return removals
}
