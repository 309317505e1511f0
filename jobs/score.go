package jobs

import (
	"context"

	"afterword/internal/scorecard"
	"afterword/internal/site"
	"afterword/internal/store"
)

// rescore estimates the site's skills again if a verdict behind them has changed, and returns
// the write that stores the estimates and queues what they show.
func (p *pass) rescore(ctx context.Context, s *site.Site, arranged func() *site.Judge) (write func(store.Queries) error, err error) {
	queue := func(q store.Queries) error { return p.outbox.QueueScores(ctx, q, s.Edits, false) }
	stored, err := p.session.Estimates(ctx, s.Name)
	if err != nil || p.opts.DryRun || s.GoalOutage() || stored.Basis == scorecard.Basis(s.Edits) {
		return queue, err
	}
	fresh, err := s.Estimate(ctx, arranged(), stored)
	return func(q store.Queries) error {
		if err := q.SaveEstimates(ctx, s.Name, fresh); err != nil {
			return err
		}
		return queue(q)
	}, err
}
