package store

import (
	"cmp"
	"context"
	"database/sql"

	"afterword/internal/model"
)

// An Edit is an edit's row: the edit, and what passes keep about it besides the evidence.
type Edit struct {
	model.Edit
	Completed model.Day // see model.Judgement
	Series    string    // the traffic that its verdict rests on

	Due        model.Day // when to judge it next; 0 while nothing calls for that
	GuardsOnly bool      // it is due only for its other metrics, and its verdict stands
	// HistoryEnds is set where a setting or an upgrade made the edit, or reopened it.
	// If its window was complete by that day, it is history, and is not posted.
	HistoryEnds model.Day
	Withdrawn   bool // its changes have left the branch, or belong to another edit
}

const selectEdits = `SELECT body, completed, series, COALESCE(due, 0), history_ends, withdrawn, guards_only FROM edits WHERE site = $1`

func (e *Edit) fields() []any {
	return []any{scan[editRecord](&e.Edit), &e.Completed, &e.Series, &e.Due, &e.HistoryEnds, &e.Withdrawn, &e.GuardsOnly}
}

// IsDue reports whether the edit should be judged on a day.
func (e Edit) IsDue(today model.Day) bool { return e.Due != 0 && e.Due <= today }

// InDoubt reports whether the edit's own verdict should be judged on a day.
func (e Edit) InDoubt(today model.Day) bool { return e.IsDue(today) && !e.GuardsOnly }

// CompareEdits gives the order in which edits are read: oldest first, and then by ID.
func CompareEdits(a, b Edit) int { return cmp.Or(a.Landed.Compare(b.Landed), cmp.Compare(a.ID, b.ID)) }

// Edits returns a site's edits, oldest first.
func (q Queries) Edits(ctx context.Context, site string) ([]Edit, error) {
	return list(ctx, q, (*Edit).fields, selectEdits+` AND NOT withdrawn ORDER BY landed, id`, site)
}

// WithdrawnEdits returns the edits that Edits leaves out.
func (q Queries) WithdrawnEdits(ctx context.Context, site string) ([]Edit, error) {
	return list(ctx, q, (*Edit).fields, selectEdits+` AND withdrawn ORDER BY landed, id`, site)
}

// FindEdits returns the edits whose ID starts with prefix, which must be lower-case hexadecimal.
func (q Queries) FindEdits(ctx context.Context, site, prefix string) ([]Edit, error) {
	return list(ctx, q, (*Edit).fields, selectEdits+` AND NOT withdrawn AND id LIKE $2 ORDER BY landed, id`, site, prefix+"%")
}

// AnyDue reports whether one of a site's edits should be judged by today.
func (q Queries) AnyDue(ctx context.Context, site string, today model.Day) (bool, error) {
	return one(ctx, q, plain[bool], `SELECT EXISTS (SELECT 1 FROM edits WHERE site = $1 AND due <= $2 AND NOT withdrawn)`, site, int(today))
}

// SaveEdits adds or replaces edits.
func (q Queries) SaveEdits(ctx context.Context, edits []Edit) error {
	return execEach(ctx, q, `
		INSERT INTO edits (site, id, landed, due, completed, body, series, history_ends, withdrawn, guards_only)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)
		ON CONFLICT (site, id) DO UPDATE
		SET landed = $3, due = $4, completed = $5, body = $6, series = $7, history_ends = $8, withdrawn = $9, guards_only = $10`, edits,
		func(_ int, e Edit) []any {
			due := sql.NullInt32{Int32: int32(e.Due), Valid: e.Due != 0}
			return []any{e.Site, e.ID, e.Landed.Unix(), due, int(e.Completed), asJSON{newEditRecord(e.Edit)}, e.Series, int(e.HistoryEnds), e.Withdrawn, e.GuardsOnly}
		})
}

// SaveEvidence stores the counts behind an edit's verdict.
func (q Queries) SaveEvidence(ctx context.Context, site, edit string, evidence model.Evidence) error {
	_, err := q.exec(ctx, `
		INSERT INTO evidence (site, edit, body) VALUES ($1, $2, $3)
		ON CONFLICT (site, edit) DO UPDATE SET body = $3`, site, edit, asJSON{newEvidenceRecord(evidence)})
	return err
}

// Evidence returns the counts behind an edit's verdict, which are blank until it is first judged.
func (q Queries) Evidence(ctx context.Context, site, edit string) (model.Evidence, error) {
	return one(ctx, q, decoded[evidenceRecord],
		`SELECT COALESCE((SELECT body FROM evidence WHERE site = $1 AND edit = $2), '{}')`, site, edit)
}
