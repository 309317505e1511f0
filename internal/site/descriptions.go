package site

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"afterword/gitwatch"
	"afterword/internal/config"
	"afterword/internal/english"
	"afterword/internal/model"
	"afterword/internal/store"
	"afterword/notify"
)

const (
	// maxLookups is how many commits one update asks a forge about. Each takes a request,
	// or two, and the token of GitHub Actions may make 1,000 in an hour.
	maxLookups = 400
	// maxLookupTime and maxFailures keep a forge that is slow or down from holding up the rest of a pass.
	maxLookupTime = 3 * time.Minute
	maxFailures   = 3
	// forgeLag is how long after a merge a forge may still not know the commit's pull request.
	forgeLag = 10 * time.Minute
)

// forgeOf returns a fingerprint of where a site's pull requests are, or "" if that is not set.
func forgeOf(s config.Site) string {
	if forge := s.Forge(); forge != nil {
		return fingerprint(forge.URL())
	}
	return ""
}

// readDescriptions returns, by commit, the skill that its pull request's description names. The forge is
// asked about each commit once, newest first. Those that it leaves unanswered wait for a later pass.
func (u *Update) readDescriptions(ctx context.Context) (map[string]string, error) {
	lookups := &u.Progress.Lookups
	if forge := forgeOf(u.settings); forge != lookups.Forge {
		*lookups = store.Lookups{Forge: forge, Since: u.Today()}
	}
	if lookups.Forge == "" {
		return nil, nil
	}
	stored, err := u.db.Descriptions(ctx, u.Name, lookups.Forge)
	if err != nil {
		return nil, err
	}
	skills := make(map[string]string, len(stored))
	for _, d := range stored {
		skills[d.Hash] = d.Skill
	}
	if lookups.Next.After(u.Now) { // the forge asked to be left alone
		return skills, nil
	}
	var unasked []model.Commit
	for _, c := range slices.Backward(u.Commits) {
		if _, asked := skills[c.Hash]; !asked && gitwatch.NeedsDescription(c) {
			unasked = append(unasked, c)
		}
	}
	pause, failure := u.askForge(ctx, unasked[:min(len(unasked), maxLookups)])
	for _, d := range u.changes.Descriptions {
		skills[d.Hash] = d.Skill
	}
	u.noteUnanswered(len(unasked)-len(u.changes.Descriptions), pause, failure)
	return skills, ctx.Err()
}

// askForge adds the answers that it gets to the update. It returns how long to leave the forge alone, and the last failure.
func (u *Update) askForge(ctx context.Context, commits []model.Commit) (pause time.Duration, failure error) {
	limit := maxLookupTime
	if deadline, ok := ctx.Deadline(); ok {
		limit = min(limit, time.Until(deadline)/4)
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	client, failures := u.settings.Forge().Client(u.Now), 0
	for _, c := range commits {
		p, err := client.PullRequestOf(ctx, notify.Commit{Hash: c.Hash, Message: c.Message, PullRequest: gitwatch.PullRequest(c.Message)})
		pause = client.Pause()
		if f, failed := errors.AsType[*notify.Failure](err); failed {
			failure, failures, pause = f, failures+1, max(pause, f.RetryAfter)
		} else if p.Number != 0 || u.Now.Sub(c.Time) > forgeLag {
			u.changes.Descriptions = append(u.changes.Descriptions, store.Description{Hash: c.Hash, Skill: gitwatch.DescribedSkill(p.Description)})
		}
		if pause > 0 || failures == maxFailures || ctx.Err() != nil {
			break
		}
	}
	return pause, failure
}

func (u *Update) noteUnanswered(left int, pause time.Duration, failure error) {
	if u.Progress.Lookups.Next = (time.Time{}); left == 0 {
		return
	}
	u.Progress.Lookups.Next = u.Now.Add(pause)
	note := fmt.Sprintf("a later pass will look up the pull requests of %s, for Skill lines", english.Count(left, "commit"))
	if failure != nil {
		u.Warnings = append(u.Warnings, fmt.Sprintf("%s: %v; %s", u.settings.Forge().Repo, failure, note))
	} else {
		u.Notes = append(u.Notes, note)
	}
}

// newlyDescribed reports whether this update found an edit's skill in a pull request's description.
func (u *Update) newlyDescribed(e model.Edit) bool {
	return slices.ContainsFunc(u.changes.Descriptions, func(d store.Description) bool { return d.Skill != "" && slices.Contains(e.Commits, d.Hash) })
}
