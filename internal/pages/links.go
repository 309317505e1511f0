package pages

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"afterword/internal/model"
)

// Served returns the spelling at which a file's page can be fetched. Its PagePath has lost any ".html".
func (l Layout) Served(pagePath, file string) string {
	if !l.HTMLFiles {
		return pagePath
	}
	name := stem(path.Base(file))
	if _, translated := l.Suffixes[strings.TrimPrefix(path.Ext(name), ".")]; translated {
		name = stem(name)
	}
	if slices.Contains(generatorNamed(l.Generator).indexes, name) {
		return strings.TrimSuffix(pagePath, "/") + "/"
	}
	return pagePath + ".html"
}

// ServedPaths returns [Layout.Served] for each published page, by its PagePath under a prefix.
func (l Layout) ServedPaths(pages []model.Page, prefix string) map[string]string {
	served := make(map[string]string, len(pages))
	for _, page := range pages {
		var file, url string
		for _, e := range page.Events {
			if url = e.URL; !e.Indirect {
				file = e.Change.Path
			}
		}
		if url != "" {
			url = model.WithPrefix(prefix, url)
			served[url] = l.Served(url, file)
		}
	}
	return served
}

// dirhtml matches a line that picks that builder of Sphinx. Read the Docs' template has one in a comment.
var dirhtml = regexp.MustCompile(`(?m)^[^#\n]*\bdirhtml\b`)

// buildsFolders reports whether a Sphinx site is built with dirhtml. That is chosen on the
// command line and not in conf.py, so it is sought in the files of whatever publishes the site.
func (s *siteConfig) buildsFolders() bool {
	files := s.readTheDocsFiles()
	if len(files) == 0 {
		files = append(s.workflows(), ".gitlab-ci.yml", "netlify.toml")
	}
	return slices.ContainsFunc(files, func(file string) bool {
		text := s.readPath(file)
		return strings.Contains(text, "dirhtml") && dirhtml.MatchString(text) // most are spared the pattern
	})
}

// origin matches the scheme and host of an address with no password.
var origin = regexp.MustCompile(`^(https?://[A-Za-z0-9.-]{1,100}(?::\d{1,5})?)(?:/|$)`)

// asOrigin returns an address's scheme and host, or "" if it has none, or only a generator's placeholder for them.
func asOrigin(address string) string {
	match := origin.FindStringSubmatch(address)
	if match == nil || slices.ContainsFunc([]string{"://localhost", "://127.", "://example.org", "://your-docusaurus-site."}, func(placeholder string) bool {
		return strings.Contains(match[1], placeholder)
	}) {
		return ""
	}
	return match[1]
}
