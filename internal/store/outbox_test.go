package store_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"afterword/internal/model"
	"afterword/internal/store"
	"afterword/internal/testing/sitetest"
)

// An outbox is a site's follow-ups to one destination.
type outbox struct {
	t  *testing.T
	db *store.DB
}

// eachOutbox starts each database with three follow-ups: about edit b, which is sent; its
// correction, which is pending and in a digest; and about the later edit a, which has failed.
func eachOutbox(t *testing.T, test func(o outbox)) {
	sitetest.EachDatabase(t, func(t *testing.T, address string) {
		o := outbox{t, open(t, address)}
		must(t, o.db.SaveSite(t.Context(), store.Site{Name: "docs"}, store.Progress{}))
		o.add("a", 9, model.FollowUp{State: model.Failed, Error: "a reply of \x00\xff"})
		o.add("b", 3, model.FollowUp{State: model.Sent, Sent: sitetest.Noon(20)})
		o.add("b", 3, model.FollowUp{State: model.Pending, Revision: 1, Digest: "week-4"})
		test(o)
	})
}

func (o outbox) add(edit string, landed int, f model.FollowUp) {
	f.Site, f.Subject, f.Destination = "docs", edit, "chat"
	_, err := o.db.Enqueue(o.t.Context(), f.Site, f.Destination, f.Revision, model.News{Edit: &model.Edit{ID: edit, Landed: sitetest.Noon(landed)}})
	must(o.t, err)
	must(o.t, o.db.SaveDelivery(o.t.Context(), f))
	must(o.t, o.db.SaveDigest(o.t.Context(), f))
}

func (o outbox) all() []model.FollowUp {
	all, err := o.db.FollowUps(o.t.Context(), "docs")
	must(o.t, err)
	return all
}

func (o outbox) want(want ...string) {
	o.t.Helper()
	var got []string
	for _, f := range o.all() {
		got = append(got, strings.TrimSpace(fmt.Sprintf("%s%d %s %s", f.Subject, f.Revision, f.State, f.Digest)))
	}
	if !slices.Equal(got, want) {
		o.t.Errorf("the follow-ups are %q, want %q", got, want)
	}
}

func TestFollowUpsGoInOrderOfLandingEachWithItsOwnID(t *testing.T) {
	eachOutbox(t, func(o outbox) {
		o.want("b0 sent", "b1 pending week-4", "a0 failed")
		if all := o.all(); all[0].ID == all[1].ID || all[0].ID == all[2].ID {
			o.t.Errorf("a receiver would drop one as a repeat: %s, %s, %s", all[0].ID, all[1].ID, all[2].ID)
		}
	})
}

func TestWhatWasSentStaysSent(t *testing.T) {
	eachOutbox(t, func(o outbox) {
		ctx := o.t.Context()
		must(o.t, o.db.SetWithdrawn(ctx, "docs", "b", true))
		o.want("b0 sent", "a0 failed")
		must(o.t, o.db.SetWithdrawn(ctx, "docs", "b", false))
		o.want("b0 sent", "b1 pending", "a0 failed") // its digest may have gone out without it

		_, err := o.db.Requeue(ctx, "docs", "")
		must(o.t, err)
		o.want("b0 sent", "b1 pending", "a0 pending")
		must(o.t, o.db.DropUnsent(ctx, "docs", "b"))
		o.want("b0 sent", "a0 pending")
	})
}

func TestASpanOfLandingsLeavesOutItsEnd(t *testing.T) {
	eachOutbox(t, func(o outbox) {
		for from, want := range map[int]int{2: 0, 3: 1, 4: 0} {
			sent, err := o.db.SentBetween(o.t.Context(), "docs", sitetest.Noon(from), sitetest.Noon(from+1))
			if err != nil || len(sent) != want {
				o.t.Errorf("from day %d: got %d, %v; want %d", from, len(sent), err, want)
			}
		}
	})
}

func TestADigestThatWentOutLateIsThatWeeksToo(t *testing.T) {
	eachOutbox(t, func(o outbox) {
		o.add("b", 3, model.FollowUp{State: model.Sent, Sent: sitetest.Noon(36), Revision: 1, Digest: "week-4"})
		for monday, want := range map[int]bool{35: true, 42: false} {
			got, err := o.db.HasDigest(o.t.Context(), "docs", "chat", fmt.Sprint("week-", monday/7), sitetest.Noon(monday))
			if err != nil || got != want {
				o.t.Errorf("the week from day %d has a digest: %v, %v", monday, got, err)
			}
		}
	})
}
