package outbox

import (
	"context"
	"slices"

	"afterword/internal/model"
	"afterword/internal/store"
	"afterword/notify"
)

// guardWait is how many days a follow-up waits for a source that settles later than its goal's.
const guardWait = 3

// ready returns the pending follow-ups that the stored edits still bear out, and
// how many more are held back until an edit behind them has been judged again.
func (s Sender) ready(ctx context.Context) (ready []model.FollowUp, held int, err error) {
	pending, err := s.pending(ctx)
	if err != nil || len(pending) == 0 {
		return nil, 0, err
	}
	edits, err := s.Session.Edits(ctx, s.Site.Name)
	if err != nil {
		return nil, 0, err
	}
	scoresUpToDate := true
	if slices.ContainsFunc(pending, func(f model.FollowUp) bool { return f.News.Score != nil }) {
		if scoresUpToDate, err = s.reviseScores(ctx, s.Session.Queries, pending, edits); err != nil {
			return nil, 0, err
		}
		if pending, err = s.pending(ctx); err != nil {
			return nil, 0, err
		}
	}
	inDoubt := map[string]bool{}
	for _, e := range edits {
		if e.Outcome != model.Waiting && e.InDoubt(s.today()) {
			inDoubt[e.ID], inDoubt[model.SkillSubject(e.Skill)] = true, true
		}
		if s.awaitsGuard(e) {
			inDoubt[e.ID] = true
		}
	}
	isHeld := func(f model.FollowUp) bool { return inDoubt[f.Subject] || f.News.Score != nil && !scoresUpToDate }
	heldDigests := map[string]bool{} // a digest goes whole, or waits whole
	for _, f := range pending {
		if f.Digest != "" && isHeld(f) {
			heldDigests[f.Digest] = true
		}
	}
	ready = slices.DeleteFunc(pending, func(f model.FollowUp) bool { return isHeld(f) || heldDigests[f.Digest] })
	return ready, len(pending) - len(ready), s.makeDigests(ctx, ready)
}

// pending returns the follow-ups that are due to be sent. It drops those that were queued for a setting which their destination no longer has.
func (s Sender) pending(ctx context.Context) (due []model.FollowUp, err error) {
	queued, err := s.Session.Pending(ctx, s.Site.Name)
	if err != nil {
		return nil, err
	}
	for _, f := range queued {
		if to, ok := s.find(f.Destination); !ok || stillWants(to, f) {
			due = append(due, f)
		} else if err := s.Session.DropFollowUp(ctx, f); err != nil {
			return nil, err
		}
	}
	return s.withoutWaiting(ctx, due)
}

// stillWants reports whether a destination has the setting that a follow-up was queued for.
func stillWants(to notify.Settings, f model.FollowUp) bool {
	switch n := f.News; {
	case n.Event != "":
		return to.Wants(n.Event)
	case n.Edit != nil && n.Corrects == nil && n.Edit.Possible():
		return to.Digest != "" || f.Digest != ""
	}
	return true
}

// awaitsGuard reports whether one of an edit's other metrics is known to be a few days from a verdict of its own.
func (s Sender) awaitsGuard(e store.Edit) bool {
	waiting := func(guard model.Verdict) bool { return guard.Outcome == model.Waiting }
	return s.today() < e.Due && e.Due <= e.Completed+guardWait && slices.ContainsFunc(e.Others, waiting)
}
