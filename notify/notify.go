// Package notify posts messages to destinations, one file for each. Each writes
// a message's spans in its own markup, and within its own limits.
//
// [Send] makes one attempt. Trying again is the caller's job, guided by [Failure].
package notify

import (
	"context"
	"time"

	"afterword/internal/message"
	"afterword/internal/model"
	"afterword/internal/wire"
)

// A destination is somewhere that messages can be posted.
type destination interface {
	validate() error
	// send returns a note for the log. Its errors are of type *Failure, or ErrNoPullRequest.
	send(ctx context.Context, out outgoing) (note string, err error)
}

// An outgoing is what one attempt sends.
type outgoing struct {
	id      string // the same on every attempt
	now     time.Time
	message message.Message
	thread  thread
	edit    *model.Edit // what the message is about, if it is about one
	// unconfirmed is set on a correction of what was never recorded as sent, and so may not be there to correct.
	unconfirmed bool
	event       wire.Event // what the generic webhook gets
}

// Send makes one attempt to post a follow-up. now is the real time, which signs a webhook.
// The note, if any, is worth logging. The error, if any, is a *[Failure] or [ErrNoPullRequest].
func Send(ctx context.Context, s Settings, f model.FollowUp, now time.Time) (note string, err error) {
	out := outgoing{id: f.ID, now: now, message: message.Compose(f.News), edit: f.News.Edit}
	if len(out.message) == 0 && !s.Wants(f.News.Event) {
		return "", permanent("there is no successful measurement to post")
	}
	out.unconfirmed = f.News.Corrects != nil && f.Revision == 0
	out.event = wire.NewEvent(f.News, out.message.String())
	if f.News.Edit != nil {
		out.thread = parseThread(f.News.Edit.Thread)
	}
	return deliver(ctx, s, out)
}

// SendSummary is Send for several results as one message. It is only for a chat.
func SendSummary(ctx context.Context, s Settings, news []model.News, now time.Time) (note string, err error) {
	return deliver(ctx, s, outgoing{now: now, message: message.Summary(news)})
}

// SendDigest is Send for the news of a site's digest, whose name is the same on every attempt.
func SendDigest(ctx context.Context, s Settings, site, name string, news []model.News, now time.Time) (note string, err error) {
	m := message.Digest(news)
	return deliver(ctx, s, outgoing{id: "digest_" + name, now: now, message: m, event: wire.NewDigestEvent(site, news, m.String())})
}

// Test posts a message that says the destination works. A forge has [Forge.Check] instead.
func Test(ctx context.Context, s Settings, site, language string, now time.Time) error {
	m := message.Test(site, language)
	id := "test_" + model.NewID(site, s.Label(), now.Format(time.RFC3339Nano))
	_, err := deliver(ctx, s, outgoing{id: id, now: now, message: m, event: wire.NewTestEvent(site, m.String(), now)})
	return err
}

func deliver(ctx context.Context, s Settings, out outgoing) (string, error) {
	if err := s.Validate(); err != nil {
		return "", permanent(err.Error())
	}
	return s.destinations()[0].send(ctx, out)
}
