package outbox

import (
	"context"
	"slices"

	"afterword/internal/model"
	"afterword/internal/scorecard"
	"afterword/internal/store"
)

// QueueScores queues each skill's pooled verdict. Unless withHistory is set, it leaves out one that history alone gives.
func (o *Outbox) QueueScores(ctx context.Context, q store.Queries, edits []store.Edit, withHistory bool) error {
	catalog, err := q.Skills(ctx, o.Site.Name)
	if err != nil {
		return err
	}
	var old []model.Score
	if !withHistory {
		old = o.findings(catalog, slices.DeleteFunc(slices.Clone(edits), func(e store.Edit) bool { return !o.isHistory(e) }))
	}
	for _, score := range o.findings(catalog, edits) {
		// A bounded backfill may have skipped edits that belong in this look.
		partial := slices.ContainsFunc(edits, func(e store.Edit) bool { return e.Skill == score.Skill && e.IsDue(o.today()) })
		if partial || indexOfSkill(old, score.Skill) >= 0 {
			continue
		}
		for _, to := range o.Site.Notify {
			if to.Forge() != nil { // it belongs to no one pull request
				continue
			}
			if err := o.enqueue(ctx, q, to.Label(), 0, model.News{At: o.Now, Language: o.Site.Language, Score: &score}); err != nil {
				return err
			}
		}
	}
	return nil
}

// reviseScores corrects or drops each pending pooled verdict that the edits no longer
// give, because some were withdrawn or measured again after it was queued.
func (o *Outbox) reviseScores(ctx context.Context, q store.Queries, pending []model.FollowUp, edits []store.Edit) error {
	catalog, err := q.Skills(ctx, o.Site.Name)
	if err != nil {
		return err
	}
	current := o.findings(catalog, edits)
	for _, f := range pending {
		queued := f.News.Score
		if queued == nil {
			continue
		}
		if i := indexOfSkill(current, queued.Skill); i < 0 {
			err = q.DropUnsent(ctx, f.Site, f.Subject)
		} else if *current[i].PooledEffect != *queued.PooledEffect {
			f.News.Score = &current[i]
			err = q.Revise(ctx, f)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// findings returns the pooled verdicts that some of the site's edits give, of the kinds that it posts.
func (o *Outbox) findings(catalog model.Catalog, edits []store.Edit) []model.Score {
	var card scorecard.Card
	card.Add(scorecard.Site{Name: o.Site.Name, Language: o.Site.Language, Catalog: catalog, Edits: edits})
	return slices.DeleteFunc(card.Findings(), func(s model.Score) bool { return !slices.Contains(o.Site.NotifyOn, s.Outcome) })
}

func indexOfSkill(scores []model.Score, skill string) int {
	return slices.IndexFunc(scores, func(s model.Score) bool { return s.Skill == skill })
}

func (o *Outbox) today() model.Day { return model.DayOf(o.Now, o.Zone) }
