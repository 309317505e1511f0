package notify

import (
	"testing"

	"afterword/internal/model"
)

func TestCommitURL(t *testing.T) {
	for _, c := range []struct {
		api          *forgeAPI
		apiURL       model.Secret
		gitURL, want string
	}{
		{gitHubAPI, "", "/docs", "https://github.com/o/r/commit/"},
		{gitHubAPI, "https://git.example/api/v3", "/docs", "https://git.example/o/r/commit/"},
		{gitLabAPI, "https://me:secret@git.example/api/v4", "/docs", "https://git.example/o/r/-/commit/"},
		{giteaAPI, "https://example.com/gitea/api/v1", "https://example.com/gitea/o/r.git", "https://example.com/gitea/o/r/commit/"},
		{giteaAPI, "https://proxy.example/secret/api/v1", "https://example.com/o/r.git", ""},
	} {
		forge := Forge{Repository: &Repository{Repo: "o/r", APIURL: c.apiURL}, api: c.api}
		if got := forge.CommitURL(c.gitURL); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}
