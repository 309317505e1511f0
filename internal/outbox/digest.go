package outbox

import (
	"context"
	"slices"

	"afterword/internal/model"
	"afterword/internal/store"
	"afterword/notify"
)

// A result for a destination with a digest is queued like any other, and waits. Once a week those that
// wait are marked as one digest, and only then sent, so a repeat after a crash has the same ID and content.

// weekStart returns the latest Monday.
func (o *Outbox) weekStart() model.Day {
	const sinceMonday = 3 // day 0 was a Thursday
	return o.today() - (o.today()+sinceMonday)%7
}

// awaitsDigest reports whether a follow-up is kept for a digest of a destination's that has yet to be made.
func awaitsDigest(to notify.Settings, f model.FollowUp) bool {
	return to.Digest != "" && f.Destination == to.Label() && f.Digest == "" && !f.News.IsCorrection() && f.News.Event == ""
}

// withoutWaiting leaves out the follow-ups whose digest is not due. It is due
// on Monday, or at the next pass, unless the destination has had this week's.
func (s Sender) withoutWaiting(ctx context.Context, pending []model.FollowUp) ([]model.FollowUp, error) {
	week := s.weekStart()
	for _, to := range s.Site.Notify {
		waits := func(f model.FollowUp) bool { return awaitsDigest(to, f) }
		due := slices.ContainsFunc(pending, func(f model.FollowUp) bool {
			return waits(f) && (s.today() == week || model.DayOf(f.News.At, s.Zone) <= week)
		})
		if due {
			had, err := s.Session.HasDigest(ctx, s.Site.Name, to.Label(), week.String(), week.Start(s.Zone))
			if err != nil {
				return nil, err
			}
			due = !had
		}
		if !due {
			pending = slices.DeleteFunc(pending, waits)
		}
	}
	return pending, nil
}

// makeDigests marks, in place and in the store, the follow-ups that make up each destination's digest.
func (s Sender) makeDigests(ctx context.Context, ready []model.FollowUp) error {
	for _, to := range s.Site.Notify {
		var members []*model.FollowUp
		var ids []string
		for i, f := range ready {
			if awaitsDigest(to, f) {
				members, ids = append(members, &ready[i]), append(ids, f.ID)
			}
		}
		if len(members) == 0 {
			continue
		}
		// If all of its members are withdrawn, the week may get another, which must not pass for a repeat.
		digest := s.weekStart().String() + "_" + model.NewID(ids...)
		err := s.Session.Transact(ctx, func(q store.Queries) error {
			for _, f := range members {
				f.Digest = digest
				if err := q.SaveDigest(ctx, *f); err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// digests splits a destination's queue into its digests and the rest.
func digests(queue []model.FollowUp) (all []post, rest []model.FollowUp) {
	for _, f := range queue {
		switch i := slices.IndexFunc(all, func(p post) bool { return p[0].Digest == f.Digest }); {
		case f.Digest == "":
			rest = append(rest, f)
		case i < 0:
			all = append(all, post{f})
		default:
			all[i] = append(all[i], f)
		}
	}
	return all, rest
}
