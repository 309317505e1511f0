package store

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"afterword/internal/model"
)

// A Key is a row's place among a site's edits or proposals: when it landed or was recorded, and then its ID.
// One with no ID comes before every row of its time.
type Key struct {
	Time time.Time
	ID   string
}

// A Stretch is a run of a site's edits or proposals, which an index finds without reading the others.
type Stretch struct {
	After  Key
	Before time.Time // zero for no bound
	// Mentions spares decoding the rows that cannot be wanted: only those whose record
	// holds each of these texts are read. It may be in any field, so the caller must check.
	Mentions []string
	Limit    int // 0 for all
}

// EditsIn returns a stretch of the edits that Edits returns.
func (q Queries) EditsIn(ctx context.Context, site string, s Stretch) ([]Edit, error) {
	clauses, args := s.clauses(site, "landed")
	return list(ctx, q, (*Edit).fields, selectEdits+` AND NOT withdrawn`+clauses, args...)
}

// ProposalsIn returns a stretch of the proposals that Proposals returns.
func (q Queries) ProposalsIn(ctx context.Context, site string, s Stretch) ([]model.Proposal, error) {
	clauses, args := s.clauses(site, "recorded")
	return list(ctx, q, proposalFields, selectProposals+clauses, args...)
}

var likeEscaper = strings.NewReplacer("!", "!!", "%", "!%", "_", "!_")

// clauses returns the rest of a query whose $1 is the site, and all of its arguments.
func (s Stretch) clauses(site, timeColumn string) (clauses string, args []any) {
	args = []any{site}
	param := func(value any) string {
		args = append(args, value)
		return fmt.Sprint("$", len(args))
	}
	clauses = fmt.Sprintf(` AND (%s, id) > (%s, %s)`, timeColumn, param(s.After.Time.Unix()), param(model.Storable(s.After.ID)))
	if !s.Before.IsZero() {
		clauses += fmt.Sprintf(` AND %s < %s`, timeColumn, param(s.Before.Unix()))
	}
	for _, text := range s.Mentions {
		if text != "" {
			quoted, _ := json.Marshal(text) // as a record spells it; a string cannot fail
			clauses += ` AND body LIKE ` + param("%"+likeEscaper.Replace(string(quoted[1:len(quoted)-1]))+"%") + ` ESCAPE '!'`
		}
	}
	clauses += fmt.Sprintf(` ORDER BY %s, id`, timeColumn)
	if s.Limit > 0 {
		clauses += ` LIMIT ` + param(s.Limit)
	}
	return clauses, args
}
