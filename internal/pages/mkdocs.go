package pages

import (
	"path"
	"strings"
)

func mkdocs(s *siteConfig) {
	config := s.config(s.marker)
	config.items = append(config.items, s.config(config.get("INHERIT").text).items...)
	s.setRoot(config.get("docs_dir").text)
	s.Base, s.Origin = asPrefix(config.get("site_url").text), asOrigin(config.get("site_url").text)
	s.HTMLFiles = strings.EqualFold(config.get("use_directory_urls").text, "false")
	for _, key := range []string{"exclude_docs", "draft_docs"} {
		s.ignore(s.Root(), config.get(key).text)
	}
	for _, dir := range config.get("markdown_extensions").find("base_path").texts() {
		s.Snippets = append(s.Snippets, s.path(dir))
	}
	for plugin := range config.get("plugins").all() {
		switch strings.TrimPrefix(plugin.key+plugin.text, "material/") {
		case "i18n":
			s.mkdocsLanguages(plugin)
		case "blog":
			s.mkdocsBlog(plugin)
		}
	}
	if config.get("extra", "version", "provider").text == "mike" {
		s.Version = s.mikeVersion()
	}
}

// mkdocsLanguages reads the settings of mkdocs-static-i18n.
func (s *siteConfig) mkdocsLanguages(plugin value) {
	s.Suffixes = map[string]string{}
	main, inFolders := plugin.get("default_language").text, plugin.get("docs_structure").text == "folder"
	for _, language := range plugin.get("languages").items {
		code := textOr(language.get("locale"), language.key)
		s.Suffixes[code] = code
		if language.get("default").text != "true" && code != main {
			continue
		}
		s.Suffixes[code] = ""
		if inFolders {
			s.spend(lookupSteps * len(s.Root()))
			s.Mounts = append(s.Mounts, Mount{Dir: path.Join(s.Root(), code)})
		}
	}
}

// mkdocsBlog reads the settings of Material's blog.
func (s *siteConfig) mkdocsBlog(plugin value) {
	dir := textOr(plugin.get("blog_dir"), "blog")
	format := strings.NewReplacer("{date}", ":year/:month/:day", "{slug}", ":slug").
		Replace(textOr(plugin.get("post_url_format"), "{date}/{slug}"))
	s.Patterns = append(s.Patterns, Pattern{Glob: globIn(dir, "posts/**"), Permalink: path.Join(dir, format)})
}
