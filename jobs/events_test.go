package jobs_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"afterword/internal/model"
	"afterword/internal/outbox"
	"afterword/internal/proposal"
	"afterword/internal/store"
	"afterword/internal/testing/gittest"
	"afterword/internal/testing/newstest"
	"afterword/internal/testing/sitetest"
	"afterword/internal/wire"
	"afterword/jobs"
)

// hook sets further keys of the site's destination, and of its webhook.
func (f *fixture) hook(entry, webhook string) {
	f.settings = []string{"report_url: https://example.com/report.html",
		fmt.Sprintf("notify: [{%s webhook: {%s url: %q, secret: %q}}]", entry, webhook, f.Hook.URL, sitetest.Secret)}
}

func (f *fixture) wantTypes(want ...string) []sitetest.Post {
	f.t.Helper()
	posts := f.Hook.Posts()
	got := wire.List(posts, func(p sitetest.Post) string { return strings.TrimSpace(p.Type + " " + p.Data.Skill) })
	if !slices.Equal(got, want) {
		f.t.Fatalf("got %q, want %q", got, want)
	}
	return posts
}

func (f *fixture) proposeWhatNeverLands(day int, skill string) {
	if _, _, err := proposal.Record(f.t.Context(), f.runner(day).Loader, model.Proposal{Site: "docs", Skill: skill, Commit: "abcdef"}); err != nil {
		f.t.Fatal(err)
	}
}

const allEvents = "events: [edit.landed, edit.refused, proposal.expired],"

func TestEventsComeOnceAndNeverFromHistory(t *testing.T) {
	eachDatabase(t, func(t *testing.T, f *fixture) {
		f.hook("", allEvents)
		f.proposeWhatNeverLands(1, "old")
		f.Edit(5, "Skill: old", 0, 20) // too early to have a baseline
		f.run(80)
		f.wantTypes()

		f.hook("", "")
		f.Edit(82, "Skill: unasked", 0, 21)
		f.Repo.Git("revert", "--no-edit", "HEAD")
		f.proposeWhatNeverLands(83, "lost")
		f.run(88)

		f.hook("", allEvents)
		f.Edit(90, "Skill: titles", -10, 1, 2, 3)
		f.run(91)
		f.run(92)
		landed := f.wantTypes("edit.landed titles")[0].Data
		if len(landed.Pages) != 3 || landed.ReportURL != "https://example.com/report.html#edit-"+landed.ID {
			t.Errorf("got %+v", landed)
		}
		f.Edit(93, "Skill: undone", 0, 22)
		f.run(94)
		f.Repo.At(sitetest.Noon(94)).Git("revert", "--no-edit", "HEAD")
		f.run(160)
		f.run(161)
		posts := f.Hook.Posts()
		got := wire.List(posts, func(p sitetest.Post) string { return p.Type + " " + p.Data.Skill })
		got = slices.DeleteFunc(got, func(s string) bool { return s == "edit.refused unasked" }) // if its window was still open, that is news too
		slices.Sort(got)
		if want := []string{"edit.landed titles", "edit.landed undone", "edit.measured titles", "edit.refused undone", "proposal.expired lost"}; !slices.Equal(got, want) {
			t.Errorf("got %q", got)
		}
	})
}

func TestAnEventIsDroppedIfItsDestinationBecomesAChat(t *testing.T) {
	eachDatabase(t, func(t *testing.T, f *fixture) {
		f.hook("name: team,", allEvents)
		f.win()
		f.pass(91, jobs.Options{})
		queued := len(f.followUps())
		f.settings = []string{fmt.Sprintf("notify: [{name: team, slack: {webhook: %q}}]", f.Hook.URL)}
		f.run(92)
		if f.wantTypes(); queued != 1 || len(f.followUps()) != 0 {
			t.Errorf("%d were queued, and %+v are left", queued, f.followUps())
		}
	})
}

func skillsIn(t *testing.T, digest sitetest.Post) string {
	var edits []wire.Edit
	if err := json.Unmarshal(digest.Data.Edits, &edits); err != nil {
		t.Fatal(err)
	}
	return strings.Join(wire.List(edits, func(e wire.Edit) string { return e.Skill }), " ")
}

// Days 151, 158 and so on are Mondays.
func TestADigestComesOnceAWeekIfAnythingWasMeasured(t *testing.T) {
	eachDatabase(t, func(t *testing.T, f *fixture) {
		f.hook("digest: weekly,", "")
		f.win()
		f.Edit(91, "Skill: intros", 12, 4, 5, 6)
		f.Edit(92, "Skill: undone", 0, 22)
		f.Repo.Git("revert", "--no-edit", "HEAD")
		f.Edit(140, "Skill: later", -12, 10, 11, 12)
		if result := f.run(153); result.Unsent != 0 {
			t.Errorf("%d wait for the digest, and count as unsent", result.Unsent)
		}
		f.run(155)
		f.wantTypes()

		f.Hook.Answer(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) })
		if _, err := f.try(158, jobs.Options{Deliver: true}); err == nil {
			t.Fatal("the failed digest did not fail the pass")
		}
		f.Hook.Answer(nil)
		f.run(204) // by now the later edit is measured, but it may not join a digest that may have arrived
		f.run(205)
		posts := f.wantTypes("digest.created", "digest.created")
		if posts[0].ID != posts[1].ID || posts[0].Data.Text != posts[1].Data.Text || skillsIn(t, posts[1]) != "titles intros" ||
			!strings.HasPrefix(posts[1].Data.Text, "Weekly digest: 2 results.") || strings.Count(posts[1].Data.Text, "report.html#edit-") != 2 {
			t.Errorf("got %+v", posts)
		}
		f.run(207)
		f.run(208)
		f.run(214)
		if posts = f.wantTypes("digest.created", "digest.created", "digest.created"); skillsIn(t, posts[2]) != "later" || posts[2].ID == posts[1].ID {
			t.Errorf("got %+v", posts[2])
		}
	})
}

func TestACorrectionDoesNotWaitForTheDigest(t *testing.T) {
	eachDatabase(t, func(_ *testing.T, f *fixture) {
		f.hook("digest: weekly,", "")
		f.win()
		f.run(151)
		f.Plant(90, 18, 1, 2, 3)
		f.Export(0, 151)
		f.pass(152, jobs.Options{Deliver: true, AcceptTraffic: true})
		f.wantTypes("digest.created", "edit.corrected titles")
	})
}

func TestAPossibleResultIsToldOnlyInADigest(t *testing.T) {
	eachDatabase(t, func(t *testing.T, f *fixture) {
		singly := sitetest.NewReceiver(t)
		f.settings = []string{fmt.Sprintf("notify: [{digest: weekly, webhook: {url: %q, secret: %q}}, {name: singly, webhook: {url: %q, secret: %[2]q}}]",
			f.Hook.URL, sitetest.Secret, singly.URL)}
		f.run(89)
		e := store.Edit{Completed: sitetest.Start + 107, Edit: *newstest.Win(func(e *model.Edit) { e.Site, e.Confidence = "docs", 0.6 }).Edit}
		box := outbox.Outbox{Site: f.site(), Now: sitetest.Noon(107), Zone: time.UTC}
		if err := box.QueueVerdict(t.Context(), f.db.Queries, e, model.Edit{}); err != nil {
			t.Fatal(err)
		}
		f.run(109)
		if text := f.wantTypes("digest.created")[0].Data.Text; !strings.Contains(text, "possibl") || len(singly.Posts()) > 0 {
			t.Errorf("the digest is %q, and the other destination got %+v", text, singly.Posts())
		}
	})
}

func TestTheSitesAddressIsDetectedUnlessItIsSet(t *testing.T) {
	eachDatabase(t, func(t *testing.T, f *fixture) {
		f.Repo.Commit("Configure", gittest.Files{"mkdocs.yml": "site_name: Docs\nsite_url: https://docs.example.com/\n"})
		for i, want := range []string{"https://docs.example.com", "https://example.com/docs", "https://docs.example.com"} {
			if f.settings = nil; i == 1 {
				f.settings = []string{"url: " + want}
			}
			f.run(89 + i)
			if stored, err := f.db.Site(t.Context(), "docs"); err != nil || stored.Links.Site != want {
				t.Errorf("pass %d: got %+v, %v", i, stored.Links, err)
			}
		}
	})
}
