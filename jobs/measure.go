package jobs

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"afterword/internal/fault"
	"afterword/internal/judge"
	"afterword/internal/model"
	"afterword/internal/site"
	"afterword/internal/store"
)

// batchSize is how many verdicts one transaction stores, and so the most that an interrupted pass redoes.
const batchSize = 64

// measure judges the edits that are due, and stores each verdict together with its follow-ups.
func (p *pass) measure(ctx context.Context, s *site.Site) error {
	due := p.dueEdits(s)
	arranged, done := sync.OnceValue(s.Judge), 0
	if len(due) == 0 { // an edit may have been withdrawn
		if err := p.storeBatch(ctx, s, arranged, nil, nil, true); err != nil {
			return err
		}
	}
	for batch := range slices.Chunk(due, batchSize) {
		judgements, err := judgeAll(ctx, arranged(), batch)
		if err != nil {
			return err
		}
		done += len(batch)
		if err := p.storeBatch(ctx, s, arranged, batch, judgements, done == len(due)); err != nil {
			return err
		}
		if p.opts.Progress != nil {
			p.opts.Progress(done, len(due))
		}
	}
	if !p.opts.QueueHistory {
		return nil
	}
	return p.write(ctx, func(q store.Queries) error {
		inBounds := slices.DeleteFunc(slices.Clone(s.Edits), func(e store.Edit) bool { return !p.opts.Contains(s.Day(e.Landed)) })
		if err := p.outbox.QueueHistory(ctx, q, inBounds); err != nil {
			return err
		}
		return p.outbox.QueueScores(ctx, q, s.Edits, true)
	})
}

// dueEdits returns the edits for this pass to judge. They point into the site's own.
func (p *pass) dueEdits(s *site.Site) (due []*store.Edit) {
	for i, e := range s.Edits {
		if s.Outage != nil && e.Outcome != model.Waiting { // having no traffic must not undo a verdict
			continue
		}
		beforeVerdict := p.opts.DryRun && e.Completed > s.Today()
		if (e.IsDue(s.Today()) || p.opts.Remeasure || beforeVerdict) && p.opts.Contains(s.Day(e.Landed)) {
			due = append(due, &s.Edits[i])
		}
	}
	return due
}

func judgeAll(ctx context.Context, s *judge.Site, edits []*store.Edit) ([]model.Judgement, error) {
	judgements := make([]model.Judgement, len(edits))
	var pool errgroup.Group
	pool.SetLimit(runtime.GOMAXPROCS(0))
	for i, e := range edits {
		pool.Go(func() (err error) {
			defer fault.Recover(&err)
			judgements[i], err = s.Edit(ctx, e.Edit)
			return cmp.Or(err, ctx.Err())
		})
	}
	return judgements, pool.Wait()
}

// storeBatch leaves the scorecard to the last batch: until that is stored,
// edits are still due, so a pass that is cut short cannot lose a skill's verdict.
func (p *pass) storeBatch(ctx context.Context, s *site.Site, arranged func() *judge.Site, batch []*store.Edit, judgements []model.Judgement, last bool) (err error) {
	before := make([]model.Edit, len(batch))
	for i, e := range batch {
		if before[i] = e.Edit; p.opts.Remeasure && e.Outcome.Measured() {
			e.HistoryEnds = s.Today() // asking again makes no news
		}
		s.Accept(e, judgements[i])
		p.report(before[i], e.Edit)
	}
	var writeScores func(store.Queries) error
	if last {
		if writeScores, err = p.rescore(ctx, s, arranged); err != nil {
			return err
		}
	}
	return p.write(ctx, func(q store.Queries) error {
		for i, e := range batch {
			if err := q.SaveVerdict(ctx, *e, judgements[i].Evidence); err != nil {
				return err
			}
			if err := p.outbox.QueueVerdict(ctx, q, *e, before[i]); err != nil {
				return err
			}
		}
		if last {
			return writeScores(q)
		}
		return nil
	})
}

// report notes a verdict in the result if it differs from the one before.
func (p *pass) report(before, e model.Edit) {
	if e.Outcome == before.Outcome && e.Reason == before.Reason && !p.opts.Remeasure {
		return
	}
	p.result.Changed = append(p.result.Changed, e)
	if e.Informative() {
		p.result.News = append(p.result.News, p.outbox.News(e))
	}
}
