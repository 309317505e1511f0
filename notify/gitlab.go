package notify

import (
	"encoding/json"
	"net/http"
	"net/url"
	"time"
)

var gitLabAPI = &forgeAPI{
	standardURL: "https://gitlab.com/api/v4",
	exampleURL:  "https://gitlab.example.com/api/v4",
	repoPath:    func(repo string) string { return "/projects/" + url.PathEscape(repo) },
	permissions: "the scope api, which a CI job's token lacks",

	probes:   []string{"/merge_requests?per_page=1"},
	ofCommit: "/repository/commits/%s/merge_requests",
	byNumber: "/merge_requests/%d",
	comments: "/merge_requests/%d/notes",
	comment:  "/merge_requests/%d/notes/%d",
	update:   http.MethodPut,
	pageSize: "per_page=100",

	pullRequests: gitLabMergeRequests,
}

type gitLabMergeRequest struct {
	IID          int       `json:"iid"`
	Title        string    `json:"title"`
	Description  string    `json:"description"`
	State        string    `json:"state"`
	MergedAt     time.Time `json:"merged_at"`
	MergeCommit  string    `json:"merge_commit_sha"`
	SquashCommit string    `json:"squash_commit_sha"`
}

func gitLabMergeRequests(list []byte, _ string) (merged []PullRequest, err error) {
	var all []gitLabMergeRequest
	err = json.Unmarshal(list, &all)
	for _, m := range all {
		if m.State == "merged" {
			merged = append(merged, PullRequest{m.IID, m.Description, m.Title, m.MergedAt, []string{m.MergeCommit, m.SquashCommit}})
		}
	}
	return merged, err
}
