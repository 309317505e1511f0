// Package outbox decides what is news, and for whom, and gets it there.
//
// A follow-up is queued in the transaction that stores its verdict, and is sent afterwards,
// so none is lost. A destination hears of each subject once, and again only
// if what it was told no longer holds.
package outbox

import (
	"context"
	"slices"
	"time"

	"afterword/internal/config"
	"afterword/internal/model"
	"afterword/internal/store"
	"afterword/notify"
)

// An Outbox is one site's follow-ups, as one pass sees them.
type Outbox struct {
	Site        config.Site
	Now         time.Time
	Zone        *time.Location
	CommitURL   string
	Links       model.Links
	HistoryEnds model.Day // see store.Progress

	Queued int // how many follow-ups it has added
}

func (o *Outbox) today() model.Day { return model.DayOf(o.Now, o.Zone) }

// News returns the news of an edit's verdict.
func (o *Outbox) News(e model.Edit) model.News {
	return model.News{At: o.Now, Language: o.Site.Language, Edit: &e, CommitURL: o.CommitURL, Links: o.Links}
}

// QueueVerdict queues the follow-ups of an edit's new verdict, in place of any that the one before left unsent.
func (o *Outbox) QueueVerdict(ctx context.Context, q store.Queries, e store.Edit, before model.Edit) error {
	earlier, err := q.FollowUpsAbout(ctx, e.Site, e.ID)
	if err != nil {
		return err
	}
	if len(earlier) > 0 {
		if err := q.DropUnsent(ctx, e.Site, e.ID); err != nil {
			return err
		}
	}
	if err := o.queueCorrections(ctx, q, e.Edit, earlier); err != nil {
		return err
	}
	if err := o.queueVerdictEvents(ctx, q, e, before); err != nil {
		return err
	}
	var owed []string
	if !o.isHistory(e) {
		owed = slices.DeleteFunc(o.destinations(), func(destination string) bool { return o.isFor(destination, before) })
	}
	for _, f := range earlier { // even if it is no news now, some were still waiting to hear
		if f.State != model.Sent {
			owed = append(owed, f.Destination)
		}
	}
	return o.announce(ctx, q, e.Edit, owed)
}

// QueueHistory queues the measurements of some edits, however old.
func (o *Outbox) QueueHistory(ctx context.Context, q store.Queries, edits []store.Edit) error {
	for _, e := range edits {
		if err := o.announce(ctx, q, e.Edit, o.destinations()); err != nil {
			return err
		}
	}
	return nil
}

// Revise brings unsent follow-ups into line with edits that changed without a new verdict,
// as by a revert. Those of a withdrawn edit are set aside until it comes back.
func Revise(ctx context.Context, q store.Queries, edits []store.Edit) error {
	for _, e := range edits {
		if e.Method == 0 { // never judged, so nothing is queued
			continue
		}
		if err := q.SetWithdrawn(ctx, e.Site, e.ID, e.Withdrawn); err != nil {
			return err
		}
		if err := reviseUnsent(ctx, q, e.ID, e.Edit); err != nil {
			return err
		}
	}
	return nil
}

// reviseUnsent puts an edit as it now is into the unsent follow-ups about a subject.
func reviseUnsent(ctx context.Context, q store.Queries, subject string, e model.Edit) error {
	followUps, err := q.FollowUpsAbout(ctx, e.Site, subject)
	if err != nil {
		return err
	}
	for _, f := range followUps {
		if f.News.Edit = &e; f.State != model.Sent {
			if err := q.Revise(ctx, f); err != nil {
				return err
			}
		}
	}
	return nil
}

// worthPosting reports whether an edit's verdict is worth a message of its own.
func (o *Outbox) worthPosting(e model.Edit) bool { return e.Informative() && o.isWanted(e) }

// isFor reports whether a destination hears of an edit's verdict. One that is only possible is told only in a digest.
func (o *Outbox) isFor(destination string, e model.Edit) bool {
	to, _ := o.find(destination)
	return o.worthPosting(e) || to.Digest != "" && e.Possible() && o.isWanted(e)
}

func (o *Outbox) isWanted(e model.Edit) bool {
	return slices.Contains(o.Site.NotifyOn, e.Outcome) && o.isFollowed(e)
}

func (o *Outbox) isFollowed(e model.Edit) bool { return e.Skill != "" || o.Site.AllCommits }

// find returns a destination's settings, unless it has been renamed or removed.
func (o *Outbox) find(destination string) (notify.Settings, bool) {
	for _, to := range o.Site.Notify {
		if to.Label() == destination {
			return to, true
		}
	}
	return notify.Settings{}, false
}

// isHistory reports whether a window was complete before the site's first pass, or before whatever made the edit measurable.
func (o *Outbox) isHistory(e store.Edit) bool {
	return e.Completed <= max(o.HistoryEnds, e.HistoryEnds)
}

func (o *Outbox) destinations() []string {
	labels := make([]string, len(o.Site.Notify))
	for i, d := range o.Site.Notify {
		labels[i] = d.Label()
	}
	return labels
}

// announce queues an edit's measurement for those of the destinations that it is for, and that have not heard of it.
func (o *Outbox) announce(ctx context.Context, q store.Queries, e model.Edit, destinations []string) error {
	destinations = slices.DeleteFunc(destinations, func(destination string) bool { return !o.isFor(destination, e) })
	if len(destinations) == 0 {
		return nil
	}
	told, err := o.toldAlready(ctx, q, e)
	if err != nil {
		return err
	}
	for _, destination := range destinations {
		if !slices.Contains(told, destination) {
			if err := o.enqueue(ctx, q, destination, 0, o.News(e)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (o *Outbox) enqueue(ctx context.Context, q store.Queries, destination string, revision int, news model.News) error {
	added, err := q.Enqueue(ctx, o.Site.Name, destination, revision, news)
	if added {
		o.Queued++
	}
	return err
}

// toldAlready returns the destinations that have heard of this result, even if its changes then belonged
// to another edit. A page can be measured only once for a landing day, so those two name a result.
func (o *Outbox) toldAlready(ctx context.Context, q store.Queries, e model.Edit) (destinations []string, err error) {
	pages := e.CountedPages()
	slices.Sort(pages)
	shared := func(page string) bool { _, found := slices.BinarySearch(pages, page); return found }
	sent, err := o.sentOfLandingDay(ctx, q, e)
	for _, f := range sent {
		if slices.ContainsFunc(f.News.Edit.CountedPages(), shared) {
			destinations = append(destinations, f.Destination)
		}
	}
	return destinations, err
}

// sentOfLandingDay returns the results and corrections that were sent about all edits of an edit's landing day.
func (o *Outbox) sentOfLandingDay(ctx context.Context, q store.Queries, e model.Edit) ([]model.FollowUp, error) {
	day := model.DayOf(e.Landed, o.Zone)
	sent, err := q.SentBetween(ctx, o.Site.Name, day.Start(o.Zone), (day + 1).Start(o.Zone))
	return slices.DeleteFunc(sent, func(f model.FollowUp) bool { return f.News.Edit == nil || f.News.Event != "" }), err
}
