package notify

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"afterword/internal/model"
	"afterword/internal/testing/forgetest"
	"afterword/internal/testing/newstest"
)

// winning is the pull request that landed newstest.Win.
var winning = forgetest.PullRequest{Title: "Rewrite titles as tasks", Commits: newstest.Win().Edit.Commits}

func commentOn(t *testing.T, s *forgetest.Server, n model.News) error {
	_, err := Send(t.Context(), read(t, s.Settings()), model.FollowUp{News: n}, sent)
	return err
}

// wantComments sends some news, and checks which pull requests then have our comments.
func wantComments(t *testing.T, s *forgetest.Server, n model.News, numbers ...int) []forgetest.Comment {
	t.Helper()
	if err := commentOn(t, s, n); err != nil && (len(numbers) > 0 || !errors.Is(err, ErrNoPullRequest)) {
		t.Fatal(err)
	}
	comments := s.Comments()
	if !slices.EqualFunc(comments, numbers, func(c forgetest.Comment, n int) bool { return c.Number == n }) {
		t.Fatalf("got %+v, want comments on %v", comments, numbers)
	}
	return comments
}

func TestEachEditHasOneCommentThatACorrectionUpdates(t *testing.T) {
	forgetest.Each(t, func(t *testing.T, s *forgetest.Server) {
		s.Add(winning)
		for range 130 {
			s.Say(forgetest.Comment{Number: 1, Author: 1, Body: "Looks good"})
		}
		first := wantComments(t, s, newstest.Win(), 1)[0].Body
		wantComments(t, s, newstest.Win(), 1)
		other := wantComments(t, s, newstest.Win(func(e *model.Edit) { e.ID, e.Skill = "00aa11bb22", "intros" }), 1, 1)[1].Body
		got := wantComments(t, s, newstest.Correcting(newstest.Win(newstest.Refused), newstest.Win()), 1, 1)
		if !strings.Contains(first, "**7 points better**") || !strings.Contains(got[0].Body, "disregard") || got[1].Body != other || !strings.Contains(other, "**intros**") {
			t.Errorf("first %q, then %+v", first, got)
		}
	})
}

func TestALostReplyMakesNoSecondComment(t *testing.T) {
	forgetest.Each(t, func(t *testing.T, s *forgetest.Server) {
		s.Add(winning)
		s.Intercept(func(w http.ResponseWriter, r *http.Request, server http.Handler) {
			if r.Method == http.MethodPost {
				server.ServeHTTP(httptest.NewRecorder(), r)
				panic(http.ErrAbortHandler)
			}
			server.ServeHTTP(w, r)
		})
		wantRetry(t, commentOn(t, s, newstest.Win()), "no reply")
		wantComments(t, s, newstest.Win(), 1)
	})
}

func TestSomeoneElsesCopyOfTheMarkerIsLeftAlone(t *testing.T) {
	forgetest.Each(t, func(t *testing.T, s *forgetest.Server) {
		s.Add(winning)
		s.Say(forgetest.Comment{Number: 1, Author: 1, Body: "<!-- afterword 3f9c2a1b00 -->\n\nPasted"})
		wantComments(t, s, newstest.Win(), 1)
	})
}

func TestWhichPullRequestGetsTheComment(t *testing.T) {
	type pulls = []forgetest.PullRequest
	elsewhere := forgetest.PullRequest{Title: "Something else", Commits: []string{"0ther"}}
	rehashed := forgetest.PullRequest{Title: winning.Title, Commits: []string{"0ld"}}
	carrying := forgetest.PullRequest{Title: "Release", Commits: []string{winning.Commits[0], "later"}}
	numbered := newstest.Win(func(e *model.Edit) { e.PullRequest = 1 })
	for name, c := range map[string]struct {
		pulls pulls
		news  model.News
		want  []int
	}{
		"a direct commit":             {pulls{elsewhere}, newstest.Win(), nil},
		"one that is still open":      {pulls{{Commits: winning.Commits, Open: true}}, newstest.Win(), nil},
		"a pooled verdict":            {pulls{winning}, newstest.Pooled(model.Improved, -4, 3), nil},
		"a number that means nothing": {nil, numbered, nil},
		"another repository's number": {pulls{elsewhere}, numbered, nil},
		"the forge knows better":      {pulls{elsewhere, winning}, numbered, []int{2}},
		"a rewritten commit":          {pulls{rehashed}, numbered, []int{1}},
		"the one that made it":        {pulls{carrying, winning}, newstest.Win(), []int{2}},
		"the first that carried it":   {pulls{carrying, carrying}, newstest.Win(), []int{1}},
		"an edit in two parts":        {pulls{winning, elsewhere}, newstest.Win(func(e *model.Edit) { e.Commits = append(e.Commits, "0ther") }), []int{1, 2}},
	} {
		t.Run(name, func(t *testing.T) {
			forgetest.Each(t, func(t *testing.T, s *forgetest.Server) {
				for _, p := range c.pulls {
					s.Add(p)
				}
				wantComments(t, s, c.news, c.want...)
			})
		})
	}
}

func TestWrongSettingsAreNotTakenForNoPullRequest(t *testing.T) {
	forgetest.Each(t, func(t *testing.T, s *forgetest.Server) {
		if err := read(t, s.Settings()).Forge().Check(t.Context(), sent); err != nil {
			t.Error(err)
		}
		for right, hint := range map[string]string{forgetest.Repo: "check repo", forgetest.Token: "the token needs"} {
			to := read(t, strings.Replace(s.Settings(), right, right+"x", 1))
			_, sending := Send(t.Context(), to, model.FollowUp{News: newstest.Win()}, sent)
			for _, err := range []error{sending, to.Forge().Check(t.Context(), sent)} {
				if f := failure(t, err); !f.Permanent || !strings.Contains(f.Reason, hint) || strings.Contains(f.Reason, forgetest.Token) {
					t.Errorf("got %+v, want %q", f, hint)
				}
			}
		}
		if i := slices.IndexFunc(s.Requests(), func(r string) bool { return !strings.HasPrefix(r, "GET ") }); i >= 0 {
			t.Errorf("request %d wrote something", i)
		}
	})
}

func TestGitHubThrottlesWithA403(t *testing.T) {
	reset := fmt.Sprint(sent.Add(25 * time.Minute).Unix())
	for _, c := range []struct {
		message, remaining, retryAfter string
		want                           time.Duration
	}{
		{"API rate limit exceeded for installation ID 1.", "0", "", 25 * time.Minute},
		{"You have exceeded a secondary rate limit.", "900", "90", 90 * time.Second},
		{"You have exceeded a secondary rate limit.", "900", "", time.Minute},
		{"Resource not accessible by integration", "900", "", 0},
	} {
		s := forgetest.GitHub(t)
		s.Intercept(func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
			w.Header().Set("X-Ratelimit-Remaining", c.remaining)
			w.Header().Set("X-Ratelimit-Reset", reset)
			w.Header().Set("Retry-After", c.retryAfter)
			w.WriteHeader(http.StatusForbidden)
			fmt.Fprintf(w, `{"message": %q}`, c.message)
		})
		if f := failure(t, commentOn(t, s, newstest.Win())); f.RetryAfter != c.want || f.Permanent != (c.want == 0) || !strings.Contains(f.Reason, c.message) {
			t.Errorf("%+v: got %+v", c, *f)
		}
	}
}

func TestAWebPageIsNotTheAPI(t *testing.T) {
	s := forgetest.GitLab(t)
	s.Intercept(func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
		_, _ = io.WriteString(w, "<html>Sign in</html>")
	})
	if f := failure(t, commentOn(t, s, newstest.Win())); !strings.Contains(f.Reason, "check api_url") {
		t.Errorf("got %v", f)
	}
}

func TestUsersTextMentionsAndReferencesNothing(t *testing.T) {
	code, active := regexp.MustCompile("`[^`\n]*`"), regexp.MustCompile(`[@#!<~$&]|GH-1|(?m:^\s*/)`)
	for _, text := range []string{"@octocat", "fixes #1", "!1", "GH-1", "see GH-1 now", "` @all `", "x\n/close", "--> <img>", "acme/docs#1"} {
		s := forgetest.GitHub(t)
		s.Add(winning)
		news := newstest.Win(func(e *model.Edit) {
			e.Skill, e.Subject, e.Metric.Name, e.Pages, e.NextPages, e.PullRequest = text, text, text, []string{text}, []string{text}, 1
		})
		_, shown, _ := strings.Cut(wantComments(t, s, news, 1)[0].Body, "-->")
		if found := active.FindString(code.ReplaceAllString(shown, "code")); found != "" {
			t.Errorf("%q is outside code in:\n%s", found, shown)
		}
	}
}

func TestTheRepositoryIsByDefaultTheSites(t *testing.T) {
	for _, c := range []struct{ settings, gitURL, want string }{
		{`github: {token: KEY}`, "https://github.com/acme/docs.git", "acme/docs"},
		{`github: {token: KEY}`, "ssh://git@github.com/acme/docs.git", "acme/docs"},
		{`github: {token: KEY}`, "https://git.example/acme/docs.git", ""},
		{`github: {token: KEY}`, "/srv/acme/docs", ""},
		{`github: {token: KEY, repo: a/b}`, "https://github.com/acme/docs", "a/b"},
		{`gitlab: {token: KEY}`, "https://gitlab.com/acme/web/docs", "acme/web/docs"},
		{`gitea: {token: KEY, api_url: "https://example.com:3000/git/api/v1/"}`, "https://example.com:3000/git/acme/docs.git", "acme/docs"},
	} {
		f := read(t, c.settings).Forge()
		if f.DefaultTo(c.gitURL); f.Repo != c.want {
			t.Errorf("%+v: got %q", c, f.Repo)
		}
	}
}

func TestACorrectionOfAnUnconfirmedCommentOnlyUpdatesIt(t *testing.T) {
	forgetest.Each(t, func(t *testing.T, s *forgetest.Server) {
		s.Add(winning)
		wantComments(t, s, newstest.Correcting(newstest.Win(newstest.Refused), newstest.Win()))
	})
}

func TestAForksPullRequestIsNotOurs(t *testing.T) {
	const list = `[{"number": 1, "merged_at": "2026-03-02T10:00:00Z", "base": {"repo": {"full_name": "fork/docs"}}},
		{"number": 2, "merged_at": "2026-03-02T11:00:00Z", "base": {"repo": {"full_name": "Acme/Docs"}}}]`
	if got, err := gitHubPullRequests([]byte(list), "acme/docs"); err != nil || len(got) != 1 || got[0].Number != 2 {
		t.Errorf("got %+v, %v", got, err)
	}
}
