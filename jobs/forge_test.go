package jobs_test

import (
	"fmt"
	"strings"
	"testing"

	"afterword/internal/testing/forgetest"
	"afterword/internal/testing/sitetest"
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
