package notify

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A PullRequest is one that was merged. GitLab calls it a merge request.
type PullRequest struct {
	Number      int
	Description string

	title  string
	merged time.Time
	landed []string // the commits that merging it made
}

// A Commit is what a pull request is looked up by.
type Commit struct {
	Hash        string
	Message     string
	PullRequest int // the number that the message gives, or 0
}

// PullRequestOf returns the pull request that landed a commit. Its Number is 0 if there is none.
//
// The forge's own record comes first, since "(#12)" in a message may mean an issue, or a pull request of the
// repository that this one was copied from. The number serves where the hash has changed, if the title bears it out.
func (c *ForgeClient) PullRequestOf(ctx context.Context, commit Commit) (PullRequest, error) {
	found, err := c.merged(ctx, fmt.Sprintf(c.api.ofCommit, commit.Hash))
	if err == nil && len(found) == 0 && commit.PullRequest != 0 {
		found, err = c.merged(ctx, fmt.Sprintf(c.api.byNumber, commit.PullRequest))
		found = slices.DeleteFunc(found, func(p PullRequest) bool { return p.title == "" || !strings.Contains(commit.Message, p.title) })
	}
	if err != nil || len(found) == 0 {
		return PullRequest{}, err
	}
	if i := slices.IndexFunc(found, func(p PullRequest) bool { return slices.Contains(p.landed, commit.Hash) }); i >= 0 {
		return found[i], nil
	}
	// Later ones only carried the commit on to other branches.
	return slices.MinFunc(found, func(a, b PullRequest) int { return a.merged.Compare(b.merged) }), nil
}

// merged returns those of the pull requests at a path that were merged. The path may give one, or a list.
func (c *ForgeClient) merged(ctx context.Context, path string) ([]PullRequest, error) {
	var body json.RawMessage
	status, err := c.get(ctx, path, &body)
	if status == http.StatusNotFound || status == http.StatusUnprocessableEntity { // GitHub's answer to an unknown commit
		return nil, c.checkReadable(ctx)
	}
	if err != nil {
		return nil, err
	}
	if bytes.HasPrefix(body, []byte("{")) {
		body = slices.Concat([]byte("["), body, []byte("]"))
	}
	found, err := c.api.pullRequests(body, c.Repo)
	if err != nil {
		return nil, c.notTheAPI()
	}
	return found, nil
}

// checkReadable tells "there is none" from "you may not see this repository", which have the same status.
func (c *ForgeClient) checkReadable(ctx context.Context) (err error) {
	if !c.readable {
		_, err = c.get(ctx, c.api.probes[0], new([]struct{}))
		c.readable = err == nil
	}
	return err
}

// reservedShare is the part of a rate limit that is left for comments, and for whatever else uses the token.
const reservedShare = 0.2

// Pause returns how long reading that can wait should wait, going by what the latest reply said of the rate limit.
func (c *ForgeClient) Pause() time.Duration {
	limit, left := rateLimit(c.last, "Limit"), rateLimit(c.last, "Remaining")
	if left >= reservedShare*limit {
		return 0
	}
	return untilReset(c.last, c.now)
}

// rateLimit reads a header as GitHub or GitLab names it. It is 0 if there is none.
func rateLimit(header http.Header, name string) float64 {
	n, _ := strconv.ParseFloat(cmp.Or(header.Get("X-RateLimit-"+name), header.Get("RateLimit-"+name)), 64)
	return n
}

// untilReset returns how long it is until a rate limit starts afresh, or a minute if that is not told.
func untilReset(header http.Header, now time.Time) time.Duration {
	return cmp.Or(min(wait(rateLimit(header, "Reset")-float64(now.Unix())), time.Hour), time.Minute)
}
