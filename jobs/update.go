package jobs

import (
	"context"
	"slices"

	"afterword/internal/model"
	"afterword/internal/outbox"
	"afterword/internal/site"
	"afterword/internal/store"
)

// update stores what is new, and then judges the edits that are due.
func (p *pass) update(ctx context.Context) error {
	u, err := p.refresh(ctx)
	if err != nil {
		return err
	}
	if u == nil {
		return p.reviewStored(ctx)
	}
	p.use(u.State)
	for _, note := range u.Notes {
		p.log.Info().Msg(note)
	}
	for _, warning := range slices.Concat(u.CatalogWarnings, u.SourceWarnings(), u.Warnings) {
		p.log.Warn().Msg(warning)
	}
	if err := p.save(ctx, u.Changes()); err != nil {
		return err
	}
	if err := p.measure(ctx, u.Site); err != nil {
		return err
	}
	p.review(u.State, u.Edits)
	return u.Outages()
}

// refresh brings the site up to date in memory. Most passes have nothing to do:
// then it only records that it looked, and returns nil without loading the site.
func (p *pass) refresh(ctx context.Context) (*site.Update, error) {
	ctx, err := p.settings.Confine(ctx)
	if err != nil {
		return nil, err
	}
	repo, err := p.sites.OpenRepository(ctx, p.settings)
	if err != nil {
		return nil, err
	}
	defer repo.Close()
	if warning := repo.Warning(); warning != "" {
		p.log.Warn().Msg(warning)
	}
	q, opts := p.session.Queries, p.opts.forUpdate()
	looked, unchanged, err := p.state.Unchanged(ctx, q, repo, p.settings, opts)
	if err != nil {
		return nil, err
	}
	due, err := q.AnyDue(ctx, p.settings.Name, p.state.Today())
	if err != nil {
		return nil, err
	}
	if unchanged && !due && !p.opts.Remeasure && !p.opts.QueueHistory && !p.opts.DryRun {
		return nil, p.save(ctx, looked)
	}
	s, err := p.state.Load(ctx, q, model.Days{})
	if err != nil {
		return nil, err
	}
	u := s.Update(q, p.settings, opts)
	return u, u.Run(ctx, repo)
}

func (p *pass) save(ctx context.Context, changes store.Update) error {
	return p.write(ctx, func(q store.Queries) error {
		if err := q.Save(ctx, changes); err != nil {
			return err
		}
		if err := p.outbox.QueueEvents(ctx, q, changes, p.state.LastPass, p.state.Progress.Head); err != nil {
			return err
		}
		return outbox.Revise(ctx, q, changes.Edits)
	})
}

func (p *pass) reviewStored(ctx context.Context) error {
	if !p.opts.List && !p.state.MayBeStale() {
		return nil
	}
	edits, err := p.session.Edits(ctx, p.settings.Name)
	p.review(p.state, edits)
	return err
}

// review warns if the site is stale, and lists its edits if that was asked for.
func (p *pass) review(st site.State, edits []store.Edit) {
	if staleness := st.Staleness(edits); staleness != "" {
		p.log.Warn().Msg(staleness)
		p.result.Stale = true
	}
	for _, e := range edits {
		if p.opts.List && p.opts.Contains(st.Day(e.Landed)) {
			e.Verdict = e.AfterPass(st.Today())
			p.result.Edits = append(p.result.Edits, e.Edit)
		}
	}
}
