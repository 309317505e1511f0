package outbox

import (
	"context"
	"slices"
	"time"

	"afterword/internal/model"
	"afterword/internal/store"
	"afterword/notify"
)

// An event is queued in the transaction that stores the change which it tells of. So a
// destination that starts to ask for it hears nothing of what earlier passes stored.

// QueueEvents queues the landings and expiries that an update found since the last pass, which left the branch at head.
func (o *Outbox) QueueEvents(ctx context.Context, q store.Queries, u store.Update, lastPass time.Time, head string) error {
	if lastPass.IsZero() {
		return nil
	}
	if o.anyWants(model.EventLanded) || o.anyWants(model.EventRefused) {
		isNew := newlyLanded(u, lastPass, head)
		for _, e := range u.Edits {
			for _, event := range []model.Event{model.EventLanded, model.EventRefused} {
				if err := q.SetWithdrawn(ctx, e.Site, event.About(e.ID), e.Withdrawn); err != nil {
					return err
				}
			}
			if !e.Withdrawn && isNew(e.Edit) {
				if err := o.queueEditEvent(ctx, q, model.EventLanded, e.Edit); err != nil {
					return err
				}
			}
		}
	}
	return o.queueExpiries(ctx, q, lastPass)
}

// newlyLanded returns a test that tells an edit which has just landed from one that a setting or an upgrade made of old commits.
func newlyLanded(u store.Update, lastPass time.Time, head string) func(model.Edit) bool {
	var commits []model.Commit
	if u.History != nil {
		commits = u.History.Commits
	}
	last := slices.IndexFunc(commits, func(c model.Commit) bool { return c.Hash == head })
	added := map[string]bool{}
	for _, c := range commits[last+1:] {
		added[c.Hash] = true
	}
	return func(e model.Edit) bool {
		switch {
		case e.Reason != model.NotJudged:
			return false
		case e.Attribution == model.ByProposal || e.Attribution == model.ByHost: // someone is waiting for it
			return true
		case last < 0: // the branch was rewritten, so every hash may be new
			return e.Landed.After(lastPass)
		}
		return added[e.Commits[0]]
	}
}

func (o *Outbox) queueExpiries(ctx context.Context, q store.Queries, lastPass time.Time) error {
	if !o.anyWants(model.EventExpired) {
		return nil
	}
	ended, err := q.ProposalsIn(ctx, o.Site.Name, store.Stretch{After: store.Key{Time: lastPass.Add(-model.ProposalLife)}, Before: o.Now.Add(-model.ProposalLife)})
	if err != nil {
		return err
	}
	for _, p := range ended {
		if p = p.At(o.Now); p.State == model.ProposalExpired {
			if err := o.queueEvent(ctx, q, model.News{At: o.Now, Event: model.EventExpired, Proposal: &p}); err != nil {
				return err
			}
		}
	}
	return nil
}

// queueVerdictEvents brings an edit's events into line with its new verdict.
func (o *Outbox) queueVerdictEvents(ctx context.Context, q store.Queries, e store.Edit, before model.Edit) error {
	if before.Reason == model.NotJudged && o.anyWants(model.EventLanded) { // only now are its pages known
		if err := reviseUnsent(ctx, q, model.EventLanded.About(e.ID), e.Edit); err != nil {
			return err
		}
	}
	switch refused := e.Outcome == model.CannotTell; {
	case before.Outcome == model.CannotTell && !refused:
		return q.DropUnsent(ctx, e.Site, model.EventRefused.About(e.ID))
	case refused && before.Outcome == model.Waiting && o.refusalIsNews(e, before):
		return o.queueEditEvent(ctx, q, model.EventRefused, e.Edit)
	}
	return nil
}

func (o *Outbox) refusalIsNews(e store.Edit, before model.Edit) bool {
	switch {
	case before.Reason == model.WindowOpen: // an earlier pass was following it
		return true
	case e.Completed != 0:
		return !o.isHistory(e)
	}
	// It was refused with no window, so its landing dates the refusal.
	return o.HistoryEnds != 0 && model.DayOf(e.Landed, o.Zone) >= max(o.HistoryEnds, e.HistoryEnds)
}

func (o *Outbox) queueEditEvent(ctx context.Context, q store.Queries, event model.Event, e model.Edit) error {
	if !o.isFollowed(e) {
		return nil
	}
	news := o.News(e)
	news.Event = event
	return o.queueEvent(ctx, q, news)
}

func (o *Outbox) queueEvent(ctx context.Context, q store.Queries, news model.News) error {
	for _, to := range o.Site.Notify {
		if to.Wants(news.Event) {
			if err := o.enqueue(ctx, q, to.Label(), 0, news); err != nil {
				return err
			}
		}
	}
	return nil
}

func (o *Outbox) anyWants(event model.Event) bool {
	return slices.ContainsFunc(o.Site.Notify, func(to notify.Settings) bool { return to.Wants(event) })
}
