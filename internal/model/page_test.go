package model_test

import (
	"testing"

	"afterword/internal/model"
)

func TestPagePath(t *testing.T) {
	for want, spellings := range map[string][]string{
		"/":        {"", "/", "https://example.com", "/index.html", "/#top", "/#/", "/#!/", "/#/?id=intro", "/#/.."},
		"/a b":     {"a b", "/a%20b/", "/a b.html?x=1#part", "/a b/index.html#part/two", "/a b#!", "/a b?next=/#"},
		"/#/guide": {"/#/guide", "#/guide/", "/#!/guide", "/?utm_source=x#/guide", "/#/guide?id=setup", "/#/guide#setup", "https://example.com#/guide"},

		"/docs/#/a/b c": {"/docs/#/a/b%20c", "/docs#/a/b c", "https://example.com/docs/index.html#!/a/b c/"},
	} {
		for _, spelling := range append(spellings, want) {
			if got := model.PagePath(spelling); got != want {
				t.Errorf("PagePath(%q) = %q, want %q", spelling, got, want)
			}
		}
	}
}
