package pages

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

var jekyllStyles = map[string]string{
	"date":   "/:categories/:year/:month/:day/:title",
	"pretty": "/:categories/:year/:month/:day/:title",
	"none":   "/:categories/:title",
}

func jekyll(s *siteConfig) {
	config := s.config(s.marker)
	source := config.get("source").text
	s.setRoot(source)
	s.Base, s.Origin = asPrefix(config.get("baseurl").text), asOrigin(config.get("url").text)
	s.Zone = config.get("timezone").text
	s.Exclude = s.globsIn(s.Root(), config.get("exclude").texts())
	// GitHub Pages, which needs no Gemfile, also renders Markdown that has no front matter.
	gems := s.read("Gemfile")
	s.NeedsFrontMatter = gems != "" && !strings.Contains(gems, "github-pages") && !strings.Contains(gems, "optional-front-matter")

	for _, d := range slices.Backward(config.get("defaults").items) {
		if permalink := d.get("values", "permalink").text; permalink != "" {
			scope := cmp.Or(strings.TrimPrefix(d.get("scope", "path").text, "_"), strings.TrimPrefix(d.get("scope", "type").text, "pages"))
			s.Patterns = append(s.Patterns, Pattern{Glob: path.Join(scope, "**"), Permalink: permalink})
		}
	}
	collections := path.Join(source, config.get("collections_dir").text)
	collection := func(name, permalink string) {
		if s.mount(path.Join(collections, "_"+name), name, "") && permalink != "" {
			s.Patterns = append(s.Patterns, Pattern{Glob: globIn(name, "**"), Permalink: cmp.Or(jekyllStyles[permalink], permalink)})
		}
	}
	collection("posts", cmp.Or(config.get("collections", "posts", "permalink").text, config.get("permalink").text, "date"))
	for _, c := range config.get("collections").items {
		if c.key != "posts" && c.get("output").text == "true" {
			collection(c.key, c.get("permalink").text)
		}
	}
	for _, name := range config.get("include").texts() { // such as _pages
		if strings.HasPrefix(name, "_") && path.Ext(name) == "" && s.isFolder(path.Join(source, name)) {
			s.mount(path.Join(source, name), name, "")
		}
	}
}
