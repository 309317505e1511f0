package notify

import "net/http"

// Gitea's API follows GitHub's. It knows a pull request only by the last commit that merging it made.
var giteaAPI = &forgeAPI{
	exampleURL:  "https://gitea.example.com/api/v1",
	repoPath:    gitHubRepoPath,
	permissions: "the scopes read:repository and write:issue",

	probes:   []string{"/pulls?limit=1", "/issues/comments?limit=1"},
	ofCommit: "/commits/%s/pull",
	byNumber: "/pulls/%d",
	comments: "/issues/%d/comments",
	comment:  "/issues/comments/%[2]d",
	update:   http.MethodPatch,
	pageSize: "limit=50",

	pullRequests: gitHubPullRequests,
}
