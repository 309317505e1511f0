package report

import (
	"cmp"
	"strconv"
	"strings"

	"afterword/internal/model"
)

// A link is text with an address, if one is known.
type link struct{ Text, URL string }

// A commit is a short hash and its subject.
type commit struct {
	Hash    string `json:"-"`
	Subject string `json:"subject"`
	URL     string `json:"url,omitempty"`
}

func (s *section) commit(hash, subject string) commit {
	c := commit{Hash: model.ShortHash(hash), Subject: model.OneLine(cmp.Or(subject, s.Subjects[hash]))}
	if s.CommitURL != "" {
		c.URL = s.CommitURL + hash
	}
	return c
}

// pullRequestURL tells the kind of forge from where it keeps its commits.
func pullRequestURL(commitURL string, number int) string {
	n := strconv.Itoa(number)
	if repo, ok := strings.CutSuffix(commitURL, "/-/commit/"); ok { // GitLab
		return repo + "/-/merge_requests/" + n
	}
	if repo, ok := strings.CutSuffix(commitURL, "/commits/"); ok { // Bitbucket
		return repo + "/pull-requests/" + n
	}
	if repo, ok := strings.CutSuffix(commitURL, "/commit/"); ok {
		switch host, _, _ := strings.Cut(strings.TrimPrefix(repo, "https://"), "/"); host {
		case "github.com":
			return repo + "/pull/" + n
		case "codeberg.org", "gitea.com":
			return repo + "/pulls/" + n
		}
		return repo + "/issues/" + n // a GitHub or a Gitea of one's own: both redirect this to the pull request
	}
	return ""
}

// A pageLink is a page's path, with the addresses of its history in the report and of the page itself. Either may be empty.
type pageLink struct{ Path, History, Live string }

func (s *section) pageLink(path string) pageLink {
	if p := s.pages[path]; p != nil {
		return pageLink{path, s.Filter("page", p.Path), p.URL}
	}
	return pageLink{Path: path, Live: s.liveURL(path)}
}

// liveURL returns where the page that had a path is now published, or "" if it is not or that is unknown.
func (s *section) liveURL(path string) string {
	i, known := s.holders[path]
	if !known {
		return s.Links.Page(path)
	}
	if h := s.histories[i]; h.Published {
		return s.Links.Page(s.Layout.Served(h.URLs[len(h.URLs)-1], h.File))
	}
	return ""
}
