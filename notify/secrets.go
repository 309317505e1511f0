package notify

import (
	"regexp"
	"slices"
	"strings"

	"afterword/internal/model"
)

const (
	// minMatch is the length of a piece of a secret that gives away the word that holds it.
	minMatch = 6
	// maxQuote is how many characters of a service's own words an error repeats.
	maxQuote = 200
)

// secrets are the pieces of a request's URL and token that must not be repeated.
type secrets []string

// public are the parts of the services' URLs that are the same for everyone.
var public = []string{"api", "services", "hooks", "webhooks", "chat.postmessage", "sendmessage", "wait", "true"}

// secretsIn cuts values at the characters that encoding would change.
func secretsIn(values ...string) secrets {
	pieces := strings.FieldsFunc(strings.ToLower(strings.Join(values, "/")), func(r rune) bool {
		return strings.ContainsRune("/?&=:@+% ", r)
	})
	return slices.DeleteFunc(pieces, func(p string) bool { return len(p) < 3 || slices.Contains(public, p) })
}

var word = regexp.MustCompile(`\S+`)

// quote makes someone else's text fit to store and log. It masks each word that holds
// even part of a secret, since a server may echo one encoded or cut short.
func (s secrets) quote(said string) string {
	said = word.ReplaceAllStringFunc(model.OneLine(said), func(w string) string {
		if s.appearIn(strings.ToLower(w)) {
			return model.Secret(w).String()
		}
		return w
	})
	if runes := []rune(said); len(runes) > maxQuote {
		said = string(runes[:maxQuote]) + "…"
	}
	return strings.TrimSpace(said)
}

func (s secrets) appearIn(word string) bool {
	for _, piece := range s {
		n := min(len(piece), minMatch)
		for i := range len(piece) - n + 1 {
			if strings.Contains(word, piece[i:i+n]) {
				return true
			}
		}
	}
	return false
}
