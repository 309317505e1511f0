package outbox

import (
	"context"
	"slices"

	"afterword/internal/model"
	"afterword/internal/scorecard"
	"afterword/internal/store"
)

// QueueScores queues each skill's pooled verdict, from the stored estimates.
// Unless withHistory is set, it leaves out one that history alone gives.
func (o *Outbox) QueueScores(ctx context.Context, q store.Queries, edits []store.Edit, withHistory bool) error {
	estimates, err := q.Estimates(ctx, o.Site.Name)
	if err != nil || estimates.Basis != scorecard.Basis(edits) {
		return err
	}
	if err := o.retractScores(ctx, q, estimates); err != nil {
		return err
	}
	findings, err := o.findings(ctx, q, edits, estimates)
	if err != nil {
		return err
	}
	for _, f := range findings {
		// A bounded backfill may have skipped edits that belong in this look.
		partial := slices.ContainsFunc(edits, func(e store.Edit) bool { return e.Skill == f.Skill && e.InDoubt(o.today()) })
		if history := o.isHistory(f.Last) || f.Last.Completed < estimates.Since; partial || history && !withHistory {
			continue
		}
		for _, to := range o.Site.Notify {
			if to.Forge() != nil { // it belongs to no one pull request
				continue
			}
			if err := o.enqueue(ctx, q, to.Label(), 0, model.News{At: o.Now, Language: o.Site.Language, Links: o.Links, Score: &f.Score}); err != nil {
				return err
			}
		}
	}
	return nil
}

// reviseScores corrects or drops each pending pooled verdict that the edits no longer
// give, because some were withdrawn or measured again after it was queued. It reports false,
// and does nothing, while the estimates are out of date.
func (o *Outbox) reviseScores(ctx context.Context, q store.Queries, pending []model.FollowUp, edits []store.Edit) (upToDate bool, err error) {
	estimates, err := q.Estimates(ctx, o.Site.Name)
	if err != nil || estimates.Basis != scorecard.Basis(edits) {
		return false, err
	}
	current, err := o.findings(ctx, q, edits, estimates)
	if err != nil {
		return false, err
	}
	for _, f := range pending {
		queued := f.News.Score
		if queued == nil || f.News.Retracted {
			continue
		}
		if i := slices.IndexFunc(current, func(c scorecard.Finding) bool { return c.Skill == queued.Skill }); i < 0 {
			err = q.DropUnsent(ctx, f.Site, f.Subject)
		} else if *current[i].PooledEffect != *queued.PooledEffect {
			f.News.Score = &current[i].Score
			err = q.Revise(ctx, f)
		}
		if err != nil {
			return false, err
		}
	}
	return true, nil
}

// findings returns the site's pooled verdicts, of the kinds that it posts.
func (o *Outbox) findings(ctx context.Context, q store.Queries, edits []store.Edit, estimates model.Estimates) ([]scorecard.Finding, error) {
	catalog, err := q.Skills(ctx, o.Site.Name)
	if err != nil {
		return nil, err
	}
	var card scorecard.Card
	card.Add(scorecard.Site{Name: o.Site.Name, Language: o.Site.Language, Catalog: catalog, Edits: edits, Estimates: estimates.Skills})
	unwanted := func(f scorecard.Finding) bool { return !slices.Contains(o.Site.NotifyOn, f.Outcome) }
	return slices.DeleteFunc(card.Findings(), unwanted), nil
}

func (o *Outbox) today() model.Day { return model.DayOf(o.Now, o.Zone) }
