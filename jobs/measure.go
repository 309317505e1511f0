package jobs

import (
	"context"
	"slices"
	"sync"

	"afterword/internal/model"
	"afterword/internal/parallel"
	"afterword/internal/site"
	"afterword/internal/store"
)

// batchSize is how many verdicts one transaction stores, and so half the most that an interrupted pass redoes.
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
	// One batch is stored while the next is judged, since the database keeps only one core busy.
	save := func() error { return nil }
	for batch := range slices.Chunk(due, batchSize) {
		var judgements []model.Judgement
		judge := func() (err error) { judgements, err = p.judgeAll(ctx, s, arranged(), batch); return err }
		if err := parallel.Do(ctx, save, judge); err != nil {
			return err
		}
		save = func() error {
			done += len(batch)
			err := p.storeBatch(ctx, s, arranged, batch, judgements, done == len(due))
			if err == nil && p.opts.Progress != nil {
				p.opts.Progress(done, len(due))
			}
			return err
		}
	}
	if err := save(); err != nil {
		return err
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
		if s.Outage(s.Goal(e.Edit)) != nil && e.Outcome != model.Waiting { // having no traffic must not undo a verdict
			continue
		}
		afresh := p.opts.Remeasure || p.opts.DryRun && e.Completed > s.Today()
		if (afresh || e.IsDue(s.Today())) && p.opts.Contains(s.Day(e.Landed)) {
			s.Edits[i].GuardsOnly = e.GuardsOnly && !afresh
			due = append(due, &s.Edits[i])
		}
	}
	return due
}

func (p *pass) judgeAll(ctx context.Context, s *site.Site, arranged *site.Judge, edits []*store.Edit) ([]model.Judgement, error) {
	judgements := make([]model.Judgement, len(edits))
	return judgements, parallel.Each(ctx, len(edits), func(i int) (err error) {
		if e := edits[i]; p.opts.Remeasure {
			judgements[i], err = arranged.Edit(ctx, s.Progress.Rules.GoalOf(e.Skill), e.Edit, 0)
		} else {
			judgements[i], err = arranged.Due(ctx, *e)
		}
		return err
	})
}

// storeBatch leaves the scorecard to the last batch: until that is stored,
// edits are still due, so a pass that is cut short cannot lose a skill's verdict.
func (p *pass) storeBatch(ctx context.Context, s *site.Site, arranged func() *site.Judge, batch []*store.Edit, judgements []model.Judgement, last bool) (err error) {
	before := make([]store.Edit, len(batch))
	for i, e := range batch {
		if before[i] = *e; p.opts.Remeasure && e.Outcome.Measured() {
			e.HistoryEnds = s.Today() // asking again makes no news
		}
		s.Accept(e, judgements[i])
		p.report(before[i].Edit, e.Edit)
	}
	var writeScores func(store.Queries) error
	if last {
		if writeScores, err = p.rescore(ctx, s, arranged); err != nil {
			return err
		}
	}
	return p.write(ctx, func(q store.Queries) error {
		for i, e := range batch {
			if err := q.SaveEdits(ctx, []store.Edit{*e}); err != nil {
				return err
			}
			if !before[i].GuardsOnly {
				if err := q.SaveEvidence(ctx, e.Site, e.ID, judgements[i].Evidence); err != nil {
					return err
				}
			}
			if err := p.outbox.QueueVerdict(ctx, q, *e, before[i].Edit); err != nil {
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
