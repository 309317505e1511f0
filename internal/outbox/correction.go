package outbox

import (
	"context"
	"slices"

	"afterword/internal/model"
	"afterword/internal/store"
)

// queueCorrections queues a correction for each destination whose last word on an edit no longer holds.
// The earlier follow-ups are in the order of the queue.
func (o *Outbox) queueCorrections(ctx context.Context, q store.Queries, e model.Edit, earlier []model.FollowUp) error {
	inherited, err := o.sentUnderFormerIDs(ctx, q, e)
	if err != nil {
		return err
	}
	lastSent := map[string]model.FollowUp{}
	for _, f := range slices.Concat(inherited, earlier) {
		if f.State == model.Sent && f.Revision >= lastSent[f.Destination].Revision {
			lastSent[f.Destination] = f
		}
	}
	for destination, f := range lastSent {
		if told := f.News.Edit.Verdict; !o.stillHolds(told, e) {
			news := o.News(e)
			news.Corrects = &told
			if err := o.enqueue(ctx, q, destination, f.Revision+1, news); err != nil {
				return err
			}
		}
	}
	return o.correctUnconfirmed(ctx, q, e, earlier)
}

// sentUnderFormerIDs returns what was said of an edit's result while its changes
// were another edit, since withdrawn, as when a new rule gives them to another skill.
func (o *Outbox) sentUnderFormerIDs(ctx context.Context, q store.Queries, e model.Edit) ([]model.FollowUp, error) {
	if e.Outcome == model.Waiting {
		return nil, nil
	}
	sent, err := o.sentOfLandingDay(ctx, q, e)
	sent = slices.DeleteFunc(sent, func(f model.FollowUp) bool {
		old := f.News.Edit
		return old.ID == e.ID || old.Method != e.Method || !slices.Equal(old.Pages, e.Pages)
	})
	if err != nil || len(sent) == 0 {
		return nil, err
	}
	withdrawn, err := q.WithdrawnEdits(ctx, e.Site)
	return slices.DeleteFunc(sent, func(f model.FollowUp) bool {
		return !slices.ContainsFunc(withdrawn, func(w store.Edit) bool { return w.ID == f.News.Edit.ID })
	}), err
}

// correctUnconfirmed deals with comments that may be on a pull request although they are not recorded as sent, as after
// a crash. Each follow-up is replaced by a correction of the same revision. One of revision 0 never adds a comment.
func (o *Outbox) correctUnconfirmed(ctx context.Context, q store.Queries, e model.Edit, earlier []model.FollowUp) error {
	for _, f := range earlier {
		to, _ := o.find(f.Destination)
		if to.Forge() == nil || f.State == model.Sent || f.Revision == 0 && o.worthPosting(e) { // the new result takes its place
			continue
		}
		news := o.News(e)
		if news.Corrects = f.News.Corrects; !o.stillHolds(f.News.Edit.Verdict, e) {
			news.Corrects = &f.News.Edit.Verdict
		}
		if news.Corrects != nil {
			if err := o.enqueue(ctx, q, f.Destination, f.Revision, news); err != nil {
				return err
			}
		}
	}
	return nil
}

// stillHolds reports whether what a destination was told is true to an edit's verdict now.
// New figures are no cause for a message while the outcome is the same, the effect is within
// the range that was given, and a result that was sure has not become possible or inconclusive.
func (o *Outbox) stillHolds(told model.Verdict, e model.Edit) bool {
	if !told.Outcome.Measured() { // it was told to disregard the result
		return !o.worthPosting(e)
	}
	if e.Metric != told.Metric { // an answer to another question
		return true
	}
	if told.Informative() && !e.Informative() {
		return false
	}
	return e.Outcome == told.Outcome && told.Low <= e.Effect && e.Effect <= told.High
}
