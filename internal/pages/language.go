package pages

import (
	"path"
	"regexp"
)

// languageCode matches the languages that docs are commonly translated into.
const languageCode = `(?:ar|bg|bn|ca|cn|cs|da|de|el|en|es|fa|fi|fr|he|hi|hr|hu|id|it|ja|jp|ko|kr|` +
	`lt|lv|ms|nb|nl|no|pl|pt|ro|ru|sk|sl|sr|sv|ta|th|tr|ua|uk|ur|uz|vi|zh)(?:[-_](?:[a-z]{2}|hans|hant|latn|419))?`

var (
	languagePart   = regexp.MustCompile(`(?i)^(/[^/]+)??/` + languageCode + `(/.*)?$`) // a URL's first or second folder
	languageFolder = regexp.MustCompile(`(?i)/(` + languageCode + `)(?:/|$)`)
)

// languageOf returns the language that a prefix names. It is "" for none and for English, which translations start from.
func languageOf(prefix string) string {
	if m := languageFolder.FindStringSubmatch(prefix); m != nil && m[1][:2] != "en" {
		return m[1]
	}
	return ""
}

// original returns the URL that a page shares with its translations.
func original(p *place, url string) string {
	if p.language != "" {
		if rest, ok := within("/"+p.language, url); ok {
			return path.Join("/", rest)
		}
	}
	// A last part below a folder, as in /api/id, is a page's name unless the page is an index.
	if m := languagePart.FindStringSubmatch(url); m != nil && (m[2] != "" || m[1] == "" || p.index) {
		return path.Join("/", m[1], m[2])
	}
	return url
}
