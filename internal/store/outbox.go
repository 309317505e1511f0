package store

import (
	"context"
	"strconv"
	"time"

	"afterword/internal/model"
)

const selectFollowUps = `
	SELECT site, subject, destination, revision, digest, state, attempts, next_attempt, sent, error, news
	FROM follow_ups WHERE site = $1 AND state <> 'withdrawn'`

func (q Queries) followUps(ctx context.Context, condition string, args ...any) ([]model.FollowUp, error) {
	found, err := list(ctx, q, func(f *model.FollowUp) []any {
		return []any{&f.Site, &f.Subject, &f.Destination, &f.Revision, &f.Digest, &f.State, &f.Attempts,
			asSeconds{&f.NextAttempt}, asSeconds{&f.Sent}, &f.Error, scan[newsRecord](&f.News)}
	}, selectFollowUps+condition+` ORDER BY place, subject, destination, revision`, args...)
	for i, f := range found {
		found[i].ID = "msg_" + model.NewID(f.Site, f.Destination) + model.NewID(f.Site, f.Subject)
		if f.Revision > 0 {
			found[i].ID += "_" + strconv.Itoa(f.Revision)
		}
	}
	return found, err
}

// FollowUps returns all of a site's follow-ups, in the order of the queue.
func (q Queries) FollowUps(ctx context.Context, site string) ([]model.FollowUp, error) {
	return q.followUps(ctx, ``, site)
}

// FollowUpsAbout returns the follow-ups about one edit or skill.
func (q Queries) FollowUpsAbout(ctx context.Context, site, subject string) ([]model.FollowUp, error) {
	return q.followUps(ctx, ` AND subject = $2`, site, subject)
}

// Pending returns a site's follow-ups that have yet to be sent, in order.
func (q Queries) Pending(ctx context.Context, site string) ([]model.FollowUp, error) {
	return q.followUps(ctx, ` AND state = 'pending'`, site)
}

// SentBetween returns the sent follow-ups about edits that landed from one time up to another.
func (q Queries) SentBetween(ctx context.Context, site string, from, to time.Time) ([]model.FollowUp, error) {
	return q.followUps(ctx, ` AND state = 'sent' AND place >= $2 AND place < $3`, site, from.Unix(), to.Unix())
}

// Revise stores new news for a follow-up that has not been sent.
func (q Queries) Revise(ctx context.Context, f model.FollowUp) error {
	_, err := q.exec(ctx, `UPDATE follow_ups SET news = $5 WHERE site = $1 AND subject = $2 AND destination = $3 AND revision = $4`,
		f.Site, f.Subject, f.Destination, f.Revision, asJSON{newNewsRecord(f.News)})
	return err
}

// Enqueue queues news for a destination, unless it has that revision of the subject already.
func (q Queries) Enqueue(ctx context.Context, site, destination string, revision int, news model.News) (added bool, err error) {
	place := news.At
	if news.Edit != nil {
		place = news.Edit.Landed
	}
	n, err := q.exec(ctx, `
		INSERT INTO follow_ups (site, subject, destination, revision, place, news) VALUES ($1, $2, $3, $4, $5, $6)
		ON CONFLICT DO NOTHING`, site, news.Subject(), destination, revision, place.Unix(), asJSON{newNewsRecord(news)})
	return n > 0, err
}

// DropUnsent removes the unsent follow-ups about a subject.
func (q Queries) DropUnsent(ctx context.Context, site, subject string) error {
	_, err := q.exec(ctx, `DELETE FROM follow_ups WHERE site = $1 AND subject = $2 AND state <> 'sent'`, site, subject)
	return err
}

// DropFollowUp removes one follow-up.
func (q Queries) DropFollowUp(ctx context.Context, f model.FollowUp) error {
	_, err := q.exec(ctx, `DELETE FROM follow_ups WHERE site = $1 AND subject = $2 AND destination = $3 AND revision = $4`,
		f.Site, f.Subject, f.Destination, f.Revision)
	return err
}

// SetWithdrawn hides the unsent follow-ups about a subject, or makes those hidden pending again.
func (q Queries) SetWithdrawn(ctx context.Context, site, subject string, withdrawn bool) error {
	statement := `UPDATE follow_ups SET state = 'pending' WHERE site = $1 AND subject = $2 AND state = 'withdrawn'`
	if withdrawn {
		statement = `UPDATE follow_ups SET state = 'withdrawn', digest = '' WHERE site = $1 AND subject = $2 AND state <> 'sent'`
	}
	_, err := q.exec(ctx, statement, site, subject)
	return err
}

// SaveDelivery stores how far a follow-up has got.
func (q Queries) SaveDelivery(ctx context.Context, f model.FollowUp) error {
	_, err := q.exec(ctx, `
		UPDATE follow_ups SET state = $4, attempts = $5, next_attempt = $6, sent = $7, error = $8
		WHERE site = $1 AND subject = $2 AND destination = $3 AND revision = $9`,
		f.Site, f.Subject, f.Destination, string(f.State), f.Attempts,
		asSeconds{&f.NextAttempt}, asSeconds{&f.Sent}, model.Storable(f.Error), f.Revision)
	return err
}

// SaveDigest stores which digest a follow-up is part of.
func (q Queries) SaveDigest(ctx context.Context, f model.FollowUp) error {
	_, err := q.exec(ctx, `UPDATE follow_ups SET digest = $5 WHERE site = $1 AND subject = $2 AND destination = $3 AND revision = $4`,
		f.Site, f.Subject, f.Destination, f.Revision, f.Digest)
	return err
}

// HasDigest reports whether a destination has a digest that is on its way, was sent since a time, or whose name starts with prefix.
func (q Queries) HasDigest(ctx context.Context, site, destination, prefix string, since time.Time) (bool, error) {
	return one(ctx, q, plain[bool], `
		SELECT EXISTS (SELECT 1 FROM follow_ups WHERE site = $1 AND destination = $2 AND digest <> ''
		AND (state = 'pending' OR digest LIKE $3 OR sent >= $4))`, site, destination, prefix+"%", since.Unix())
}

// Requeue makes failed follow-ups pending again, and ends the back-off of those pending.
// It takes those whose subject starts with prefix, and returns how many.
func (q Queries) Requeue(ctx context.Context, site, prefix string) (int, error) {
	return q.exec(ctx, `
		UPDATE follow_ups SET state = 'pending', attempts = 0, next_attempt = 0
		WHERE site = $1 AND state IN ('pending', 'failed') AND SUBSTR(subject, 1, LENGTH($2)) = $2`, site, prefix)
}

// CountFollowUps returns how many follow-ups, of all sites, are in a state.
func (q Queries) CountFollowUps(ctx context.Context, state model.FollowUpState) (int, error) {
	return one(ctx, q, plain[int], `SELECT COUNT(*) FROM follow_ups WHERE state = $1`, string(state))
}
