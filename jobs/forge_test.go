package jobs_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"
	"time"

	"afterword/internal/sim"
	"afterword/internal/site"
	"afterword/internal/testing/forgetest"
	"afterword/internal/testing/sitetest"
	"afterword/jobs"
)

// useForge adds a forge to the site's webhook.
func (f *fixture) useForge(forge *forgetest.Server) *forgetest.Server {
	f.settings = append(f.settings, fmt.Sprintf("notify: [{webhook: {url: %q, secret: %q}}, %s]", f.Hook.URL, sitetest.Secret, forge.Settings()))
	return forge
}

func TestAForgeGetsEachEditThatHasAPullRequestAndNothingElse(t *testing.T) {
	eachDatabase(t, func(t *testing.T, f *fixture) {
		forge := f.useForge(forgetest.GitHub(t))
		f.run(89)
		for i := range 7 {
			if commit := f.Edit(90+i, "Skill: titles", -10, i); i > 0 {
				forge.Add(forgetest.PullRequest{Commits: []string{commit}})
			}
		}
		result := f.run(130)
		f.wantPosts(7)
		if result.Sent != 7+6 || result.Unsent != 0 || len(f.followUps()) != 7+6 {
			t.Errorf("sent %d and left %d, of %+v", result.Sent, result.Unsent, f.followUps())
		}
		comments := forge.Comments()
		for i, c := range comments {
			if c.Number != i+1 || !strings.Contains(c.Body, fmt.Sprintf("Measured on `/page-%d`", i+1)) {
				t.Errorf("got %+v", c)
			}
		}
		forge.Requests()
		if f.run(131); len(comments) != 6 || len(forge.Requests()) > 0 {
			t.Errorf("got %d comments, or the next pass called again", len(comments))
		}
	})
}

func TestAResultThatIsTakenBackLeavesNoUnconfirmedCommentStanding(t *testing.T) {
	eachDatabase(t, func(t *testing.T, f *fixture) {
		forge := f.useForge(forgetest.GitHub(t))
		forge.Add(forgetest.PullRequest{Commits: []string{f.win()}})
		forge.Add(forgetest.PullRequest{Commits: []string{f.Edit(91, "Skill: links", -10, 4, 5)}})
		forge.Intercept(func(w http.ResponseWriter, r *http.Request, server http.Handler) {
			if r.Method == http.MethodPost { // the first is stored, and the second is never tried
				w.WriteHeader(http.StatusBadGateway)
				w = httptest.NewRecorder()
			}
			server.ServeHTTP(w, r)
		})
		f.Export(0, 109)
		if _, err := f.try(110, jobs.Options{Deliver: true}); err == nil || len(forge.Comments()) != 1 {
			t.Fatalf("got %v, and %+v", err, forge.Comments())
		}

		forge.Intercept(nil)
		f.Traffic.Alter([]int{1, 2, 3, 4, 5}, sitetest.Start+91, f.Traffic.End(), func(c sim.Cell) sim.Cell { return sim.Cell{Visits: c.Visits} })
		f.Export(0, 110)
		result := f.pass(111, jobs.Options{Deliver: true, AcceptTraffic: true})
		f.want(result, "titles tracking_changed", "links tracking_changed")
		if got := forge.Comments(); len(got) != 1 || !strings.Contains(got[0].Body, "disregard") || result.Unsent != 0 {
			t.Errorf("got %+v, with %d unsent", got, result.Unsent)
		}
	})
}

// squash lands a win whose Skill line is only in its pull request's description.
func (f *fixture) squash(forge *forgetest.Server, day int, pages ...int) {
	forge.Add(forgetest.PullRequest{Description: "Shorter titles.\r\n\r\nSkill: titles", Commits: []string{f.Edit(day, "Retitle", -10, pages...)}})
}

func (f *fixture) wantRequests(forge *forgetest.Server, n int) {
	f.t.Helper()
	if got := forge.Requests(); len(got) != n {
		f.t.Fatalf("got %d requests, want %d: %q", len(got), n, got)
	}
}

func TestADescriptionIsAskedForOnce(t *testing.T) {
	eachDatabase(t, func(t *testing.T, f *fixture) {
		forge := f.useForge(forgetest.GitLab(t))
		f.run(89)
		f.wantRequests(forge, 1)
		f.squash(forge, 90, 1, 2, 3)
		f.Edit(91, "By hand", 0, 20)
		f.Edit(92, "Skill: links", 0, 21)

		asked, err := f.runner(93).Current(t.Context(), f.site(), site.Options{})
		if err != nil || len(asked.Edits) != 2 || asked.Edits[0].Skill != "titles" {
			t.Fatalf("before a pass, a question got %+v (%v)", asked.Edits, err)
		}
		f.wantRequests(forge, 2)
		if e := f.run(93).Edits[0]; e.ID != asked.Edits[0].ID {
			t.Errorf("the pass got %+v", e)
		}
		f.wantRequests(forge, 2)
		f.Edit(94, "By hand", 0, 22)
		f.run(95)
		f.run(96)
		f.wantRequests(forge, 1)
	})
}

func TestAForgeThatIsDownOnlyDelaysAClaim(t *testing.T) {
	eachDatabase(t, func(t *testing.T, f *fixture) {
		forge := f.useForge(forgetest.GitHub(t))
		f.run(89)
		f.squash(forge, 90, 1, 2, 3)
		forge.Intercept(func(w http.ResponseWriter, _ *http.Request, _ http.Handler) { w.WriteHeader(http.StatusBadGateway) })
		f.want(f.run(91))
		f.want(f.run(115))
		f.wantLog("HTTP 502")

		forge.Intercept(nil)
		f.want(f.pass(116, jobs.Options{Deliver: true}), "titles improved") // with no new commit or traffic
		if f.wantPosts(1); len(forge.Comments()) != 1 {
			t.Errorf("got %+v", forge.Comments())
		}
	})
}

func TestOldHistoryIsLookedUpWithinTheRateLimitAndNotPosted(t *testing.T) {
	eachDatabase(t, func(t *testing.T, f *fixture) {
		forge := forgetest.GitHub(t)
		f.run(89)
		f.squash(forge, 90, 1, 2, 3)
		f.squash(forge, 91, 4, 5)
		f.want(f.run(92))

		f.useForge(forge)
		forge.Intercept(func(w http.ResponseWriter, r *http.Request, server http.Handler) {
			w.Header().Set("X-Ratelimit-Limit", "1000")
			w.Header().Set("X-Ratelimit-Remaining", "150")
			w.Header().Set("X-Ratelimit-Reset", strconv.FormatInt(sitetest.Noon(120).Add(-11*time.Hour).Unix(), 10))
			server.ServeHTTP(w, r)
		})
		if edits := f.run(120).Edits; len(edits) != 1 || len(edits[0].Pages) != 2 {
			t.Errorf("got %+v, want the newest alone", edits)
		}
		f.run(120)
		f.wantRequests(forge, 1)
		f.want(f.run(121), "titles improved", "titles improved")
		f.wantRequests(forge, 1)
		f.wantPosts(0)
	})
}
