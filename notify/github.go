package notify

import (
	"cmp"
	"encoding/json"
	"net/http"
	"strings"
	"time"
)

var gitHubAPI = &forgeAPI{
	standardURL: "https://api.github.com",
	exampleURL:  "https://github.example.com/api/v3",
	repoPath:    gitHubRepoPath,
	permissions: `the permission "Pull requests: write"`,

	probes:   []string{"/pulls?per_page=1"},
	ofCommit: "/commits/%s/pulls",
	byNumber: "/pulls/%d",
	comments: "/issues/%d/comments",
	comment:  "/issues/comments/%[2]d",
	update:   http.MethodPatch,
	pageSize: "per_page=100",

	pullRequests: gitHubPullRequests,
	throttled:    gitHubThrottled,
	// The token of an app, or of Actions, has no user.
	mayBeSelf: func(author account) bool { return author.Type == "Bot" },
}

func gitHubRepoPath(repo string) string { return "/repos/" + repo }

type gitHubPullRequest struct {
	Number      int       `json:"number"`
	Title       string    `json:"title"`
	Body        string    `json:"body"`
	MergedAt    time.Time `json:"merged_at"`
	MergeCommit string    `json:"merge_commit_sha"`
	Base        struct {
		Repo struct {
			FullName string `json:"full_name"`
		} `json:"repo"`
	} `json:"base"`
}

// gitHubPullRequests leaves out other repositories' too, since forks share their commits.
func gitHubPullRequests(list []byte, repo string) (merged []PullRequest, err error) {
	var all []gitHubPullRequest
	err = json.Unmarshal(list, &all)
	for _, p := range all {
		if !p.MergedAt.IsZero() && strings.EqualFold(cmp.Or(p.Base.Repo.FullName, repo), repo) {
			merged = append(merged, PullRequest{p.Number, p.Body, p.Title, p.MergedAt, []string{p.MergeCommit}})
		}
	}
	return merged, err
}

// gitHubThrottled follows GitHub's order: Retry-After, then the limit's reset, and otherwise a minute.
func gitHubThrottled(r reply, now time.Time) time.Duration {
	switch {
	case r.status != http.StatusForbidden && r.status != http.StatusTooManyRequests:
		return 0
	case r.retryAfter > 0:
		return r.retryAfter
	case r.header.Get("X-RateLimit-Remaining") == "0":
		return untilReset(r.header, now)
	case r.status == http.StatusTooManyRequests || strings.Contains(strings.ToLower(decode[forgeError](r).Message), "rate limit"):
		return time.Minute
	}
	return 0
}
