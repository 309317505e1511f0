// Package setup helps a user to a working config: it writes one from what it
// detects, and tries each part of one. It reads a site just as a pass does.
package setup

import (
	"context"
	"slices"

	"afterword/internal/config"
	"afterword/internal/model"
	"afterword/internal/site"
)

// follow takes the first step of an update.
func follow(ctx context.Context, sites site.Loader, u *site.Update, settings config.Site) error {
	repo, err := sites.OpenRepository(ctx, settings)
	if err != nil {
		return err
	}
	defer repo.Close()
	return u.FollowHistory(ctx, repo)
}

// published returns the URLs of the pages that a site has now.
func published(s *site.Site) (urls []string) {
	for _, page := range s.Pages {
		if url := page.Events[len(page.Events)-1].URL; url != "" {
			urls = append(urls, url)
		}
	}
	return urls
}

// labelled counts the commits that name a skill.
func labelled(s *site.Site) (n int) {
	for _, c := range s.Commits {
		if slices.ContainsFunc(c.Changes, func(change model.Change) bool { return change.Claim.Skill != "" }) {
			n++
		}
	}
	return n
}
