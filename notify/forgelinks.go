package notify

import "strings"

// CommitURL returns the address that a commit's hash completes, for a site that git fetches from gitURL.
// A path in api_url may be a proxy's secret, so there is a link to one only if gitURL shows it anyway.
func (f *Forge) CommitURL(gitURL string) string {
	switch {
	case f.server().Path != "" && !strings.HasPrefix(gitURL, f.URL()):
		return ""
	case f.api == gitLabAPI:
		return f.URL() + "/-/commit/"
	}
	return f.URL() + "/commit/"
}
