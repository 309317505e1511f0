package outbox

import (
	"context"
	"slices"

	"afterword/internal/judge"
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

// reviseScores corrects or drops each pending pooled verdict, or retraction of one, that the edits no
// longer bear out, because some were withdrawn or measured again after it was queued. It reports
// false, and does nothing, while the estimates are out of date.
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
		if queued == nil {
			continue
		}
		switch i := slices.IndexFunc(current, func(c scorecard.Finding) bool { return c.Skill == queued.Skill }); {
		case f.News.Retracted:
			if stillFound(*queued, estimates) {
				err = q.DropFollowUp(ctx, f)
			}
		case i < 0:
			err = q.DropFollowUp(ctx, f)
		case *current[i].PooledEffect != *queued.PooledEffect:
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

// retractScores takes back each skill's verdict that was sent, and that the same look, fitted again, no longer gives.
// One whose edits have merely left the branch stands, as does one from before there were estimates.
func (o *Outbox) retractScores(ctx context.Context, q store.Queries, estimates model.Estimates) error {
	for _, look := range estimates.Skills {
		if look.Look == 0 {
			continue
		}
		earlier, err := q.FollowUpsAbout(ctx, o.Site.Name, model.SkillSubject(look.Skill))
		if err != nil {
			return err
		}
		for _, f := range earlier {
			told := f.News.Score
			sameLook := told.Metric == look.Metric && told.Pooled == look.Edits && model.DayOf(f.News.At, o.Zone) >= estimates.Since
			if f.State != model.Sent || f.Revision > 0 || !sameLook || stillFound(*told, estimates) {
				continue
			}
			news := model.News{At: o.Now, Language: o.Site.Language, Score: told, Retracted: true}
			if err := o.enqueue(ctx, q, f.Destination, 1, news); err != nil {
				return err
			}
		}
	}
	return nil
}

func stillFound(told model.Score, estimates model.Estimates) bool {
	return slices.ContainsFunc(estimates.Skills, func(e model.SkillEstimate) bool {
		return e.Look > 0 && e.Skill == told.Skill && e.Metric == told.Metric && judge.Look(e).Outcome == told.Outcome
	})
}
