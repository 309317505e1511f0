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
	ready, held, err := s.ready(ctx)
	if err != nil {
		return 0, 0, err
	}
	var wait sync.WaitGroup
	var recording sync.Mutex // the session has one connection
	results, errs := make([]drained, len(s.Site.Notify)), make([]error, len(s.Site.Notify))
	for i, to := range s.Site.Notify {
		queue := slices.DeleteFunc(slices.Clone(ready), func(f model.FollowUp) bool { return f.Destination != to.Label() })
		wait.Go(func() { results[i], errs[i] = s.drain(ctx, to, queue, &recording) })
	}
	wait.Wait()
	unsent = len(ready) + held
	for _, r := range results {
		sent, unsent = sent+r.sent, unsent-r.sent-r.dropped
	}
	return sent, unsent, errors.Join(errs...)
}

// drained counts the follow-ups that left a destination's queue.
type drained struct{ sent, dropped int }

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
func (s Sender) drain(ctx context.Context, to notify.Settings, queue []model.FollowUp, recording *sync.Mutex) (done drained, err error) {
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
