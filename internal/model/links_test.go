package model_test

import (
	"testing"

	"afterword/internal/model"
)

func TestAPagesLink(t *testing.T) {
	for _, c := range []struct{ site, page, want string }{
		{"", "/a", ""},
		{"https://example.com", "/a b/<é>", "https://example.com/a%20b/%3C%C3%A9%3E"},
		{"https://example.com/docs/", "/docs/a", "https://example.com/docs/a"},
		{"https://example.com/docs", "/docsify", "https://example.com/docs/docsify"},
		{"https://example.com", "/docs/#/guide", "https://example.com/docs/#/guide"},
	} {
		if got := (model.Links{Site: c.site}).Page(c.page); got != c.want {
			t.Errorf("%s on %s: got %s", c.page, c.site, got)
		}
	}
}
