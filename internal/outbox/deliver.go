package outbox

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/rs/zerolog"

	"afterword/internal/fault"
	"afterword/internal/model"
	"afterword/internal/store"
	"afterword/notify"
)

// A pass sits out a destination's Retry-After only if it is this short, and only this often a post.
const (
	maxPause  = 10 * time.Second
	maxPauses = 3
)

// maxSingly is how many results a chat gets one by one in a pass. More go as one message.
const maxSingly = 5

// guardWait is how many days a follow-up waits for a source that settles later than its goal's.
const guardWait = 3

// A Sender sends an outbox's pending follow-ups, under the site's lock.
type Sender struct {
	*Outbox
	Session *store.Session
	Log     zerolog.Logger
	Clock   func() time.Time // the real one, which signs webhooks
	Began   time.Time        // by that clock, when Outbox.Now was the present
}

// Deliver sends the pending follow-ups: each destination's in order, and all destinations at once.
func (s Sender) Deliver(ctx context.Context) (sent, unsent int, err error) {
	ready, held, err := s.outgoing(ctx)
	if err != nil {
		return 0, 0, err
	}
	var wait sync.WaitGroup
	var recording sync.Mutex // the session has one connection
	tallies, errs := make([]tally, len(s.Site.Notify)), make([]error, len(s.Site.Notify))
	for i, to := range s.Site.Notify {
		queue := slices.DeleteFunc(slices.Clone(ready), func(f model.FollowUp) bool { return f.Destination != to.Label() })
		wait.Go(func() { tallies[i], errs[i] = s.drain(ctx, to, queue, &recording) })
	}
	wait.Wait()
	unsent = len(ready) + held
	for _, t := range tallies {
		sent, unsent = sent+t.sent, unsent-t.sent-t.dropped
	}
	return sent, unsent, errors.Join(errs...)
}

// A tally counts the follow-ups that left a destination's queue.
type tally struct{ sent, dropped int }

// outgoing returns the pending follow-ups that the stored edits still bear out, and
// how many more are held back until an edit behind them has been judged again.
func (s Sender) outgoing(ctx context.Context) (ready []model.FollowUp, held int, err error) {
	pending, err := s.pending(ctx)
	if err != nil || len(pending) == 0 {
		return nil, 0, err
	}
	edits, err := s.Session.Edits(ctx, s.Site.Name)
	if err != nil {
		return nil, 0, err
	}
	scored := true
	if slices.ContainsFunc(pending, func(f model.FollowUp) bool { return f.News.Score != nil }) {
		if scored, err = s.reviseScores(ctx, s.Session.Queries, pending, edits); err != nil {
			return nil, 0, err
		}
		if pending, err = s.pending(ctx); err != nil {
			return nil, 0, err
		}
	}
	doubted := map[string]bool{}
	for _, e := range edits {
		if e.Outcome != model.Waiting && e.InDoubt(s.today()) {
			doubted[e.ID], doubted[model.SkillSubject(e.Skill)] = true, true
		}
		if s.awaitsGuard(e) {
			doubted[e.ID] = true
		}
	}
	isHeld := func(f model.FollowUp) bool { return doubted[f.Subject] || f.News.Score != nil && !scored }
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
		if to, ok := s.find(f.Destination); !ok || takes(to, f) {
			due = append(due, f)
		} else if err := s.Session.DropFollowUp(ctx, f); err != nil {
			return nil, err
		}
	}
	return s.withoutWaiting(ctx, due)
}

func takes(to notify.Settings, f model.FollowUp) bool {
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

// A post is the follow-ups that go out as one message.
type post []model.FollowUp

// posts arranges a destination's queue. A correction, or an answer that has
// a thread to go to, is always a message of its own.
func posts(to notify.Settings, queue []model.FollowUp) (all []post) {
	all, queue = digests(queue)
	mergeable := func(f model.FollowUp) bool {
		return to.IsChat() && !f.News.IsCorrection() && (f.News.Edit == nil || !to.CanReplyIn(f.News.Edit.Thread))
	}
	summary := slices.DeleteFunc(slices.Clone(queue), func(f model.FollowUp) bool { return !mergeable(f) })
	if len(summary) > maxSingly {
		all, queue = append(all, summary), slices.DeleteFunc(queue, mergeable)
	}
	for _, f := range queue {
		all = append(all, post{f})
	}
	return all
}

// drain sends one destination's queue, and stops at the first failure so as not to hammer it.
func (s Sender) drain(ctx context.Context, to notify.Settings, queue []model.FollowUp, recording *sync.Mutex) (done tally, err error) {
	defer fault.Recover(&err)
	if slices.ContainsFunc(queue, func(f model.FollowUp) bool { return f.NextAttempt.After(s.Now) }) {
		return done, nil
	}
	for _, p := range posts(to, queue) {
		if err := ctx.Err(); err != nil {
			return done, err
		}
		failure := s.send(ctx, to, p)
		// Once a message is out, its record is written even if the worker is stopping.
		if err := s.record(context.WithoutCancel(ctx), p, failure, recording); err != nil {
			return done, err
		}
		switch {
		case errors.Is(failure, notify.ErrNoPullRequest):
			s.Log.Info().Str("destination", to.Label()).Msgf("no pull request needs a comment on edit %s", p[0].Subject)
			done.dropped += len(p)
		case failure != nil:
			return done, fmt.Errorf("follow-up on %s to %s: %w", p[0].Subject, to.Label(), failure)
		default:
			done.sent += len(p)
		}
	}
	return done, nil
}

// record stores the result of an attempt, for all of a post's follow-ups or for none.
func (s Sender) record(ctx context.Context, p post, failure error, recording *sync.Mutex) error {
	recording.Lock()
	defer recording.Unlock()
	now := s.Now.Add(s.Clock().Sub(s.Began))
	return s.Session.Transact(ctx, func(q store.Queries) error {
		if errors.Is(failure, notify.ErrNoPullRequest) {
			return q.DropFollowUp(ctx, p[0])
		}
		for _, f := range p {
			if err := q.SaveDelivery(ctx, afterAttempt(f, failure, now)); err != nil {
				return err
			}
		}
		return nil
	})
}

// send makes a post, sitting out the short pauses that a rate limit asks for.
func (s Sender) send(ctx context.Context, to notify.Settings, p post) error {
	for pauses := 0; ; pauses++ {
		// Breaking off a post would hide whether it was sent; it has a time-out of its own.
		note, err := p.attempt(context.WithoutCancel(ctx), to, s.Clock())
		if note != "" {
			s.Log.Warn().Str("destination", to.Label()).Msg(note)
		}
		failure, ok := errors.AsType[*notify.Failure](err)
		if !ok || failure.RetryAfter <= 0 || failure.RetryAfter > maxPause || pauses == maxPauses {
			return err
		}
		select {
		case <-ctx.Done():
			return err
		case <-time.After(failure.RetryAfter):
		}
	}
}

func (p post) attempt(ctx context.Context, to notify.Settings, now time.Time) (note string, err error) {
	if len(p) == 1 && p[0].Digest == "" {
		return notify.Send(ctx, to, p[0], now)
	}
	news := make([]model.News, len(p))
	for i, f := range p {
		news[i] = f.News
	}
	if p[0].Digest != "" {
		return notify.SendDigest(ctx, to, p[0].Site, p[0].Digest, news, now)
	}
	return notify.SendSummary(ctx, to, news, now)
}
