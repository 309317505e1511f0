package pages

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

func docusaurus(s *siteConfig) {
	config := s.config(s.marker)
	s.Base, s.Origin = asPrefix(config.find("baseUrl").text), asOrigin(config.holder("baseUrl").get("url").text)
	s.KeepNumbers = config.find("numberPrefixParser").text == "false"
	locales, main := config.find("i18n").get("locales").texts(), textOr(config.find("defaultLocale"), "en")
	if len(locales) == 0 && s.exists("i18n") { // they are computed
		locales = s.list("i18n")
	}
	locales = slices.DeleteFunc(sortedSet(locales), func(locale string) bool { return locale == main || !s.exists(path.Join("i18n", locale)) })
	blog := config.find("presets").find("blog")
	plugins := docsPlugins(config)
	for _, options := range plugins {
		s.computed(options.get("path"), "set pages.root")
	}
	s.Mounts = nil
	for _, locale := range append([]string{""}, locales...) {
		for _, options := range plugins {
			s.docusaurusDocs(options, locale)
		}
		s.docusaurusBlog(blog, locale)
	}
	s.mount("src/pages", "", "")
}

// docsPlugins returns the options of each instance of the docs plugin, the preset's first.
func docsPlugins(config value) []value {
	preset := config.find("presets").find("docs")
	var plugins []value
	for v := range config.all() {
		if len(v.items) > 1 && strings.HasSuffix(v.items[0].text, "content-docs") {
			plugins = append(plugins, v.items[1])
		}
	}
	isDefault := func(options value) bool { return textOr(options.get("id"), "default") == "default" }
	if preset.text == "false" || !preset.exists() && slices.ContainsFunc(plugins, isDefault) {
		return plugins
	}
	return append([]value{preset}, plugins...)
}

// docusaurusDocs mounts each version of one plugin's docs, in the default language or a locale.
func (s *siteConfig) docusaurusDocs(options value, locale string) {
	s.spend(lookupSteps * (1 + len(options.items)))
	owner, translations := "", "docusaurus-plugin-content-docs"
	if id := textOr(options.get("id"), "default"); id != "default" {
		owner, translations = id+"_", translations+"-"+id
	}
	var versions []string
	if options.get("disableVersioning").text != "true" {
		versions = s.config(owner + "versions.json").texts()
	}
	latest := textOr(options.get("lastVersion"), append(versions, "current")[0])
	if options.get("includeCurrentVersion").text != "false" {
		versions = slices.Insert(versions, 0, "current")
	}
	lookups := lookupSteps * (len(options.items) + len(options.get("versions").items))
	for _, version := range versions {
		s.spend(lookups)
		folder, part := "version-"+version, version
		dir := path.Join(owner+"versioned_docs", folder)
		if version == "current" {
			folder, part, dir = version, "next", textOr(options.get("path"), "docs")
		}
		if set := options.get("versions", version, "path"); set.exists() || version == latest {
			part = set.text
		}
		if locale != "" {
			dir = path.Join("i18n", locale, translations, folder)
		}
		if !s.mount(dir, path.Join(route(options, "docs"), part), locale) {
			continue
		}
		if included := options.get("include").texts(); len(included) > 0 {
			s.Exclude = append(s.Exclude, globIn(s.path(dir), "**"))
			for _, glob := range s.globsIn(s.path(dir), included) {
				s.Exclude = append(s.Exclude, "!"+glob)
			}
		}
		s.Exclude = append(s.Exclude, s.globsIn(s.path(dir), options.get("exclude").texts())...)
	}
}

func (s *siteConfig) docusaurusBlog(options value, locale string) {
	s.spend(lookupSteps * len(options.items))
	dir := textOr(options.get("path"), "blog")
	if locale != "" {
		dir = path.Join("i18n", locale, "docusaurus-plugin-content-blog")
	}
	if options.text != "false" && s.mount(dir, route(options, "blog"), locale) {
		s.Mounts[len(s.Mounts)-1].Blog = true
	}
}

// route returns a plugin's routeBasePath, which may be set to nothing.
func route(options value, usual string) string {
	if set := options.get("routeBasePath"); set.exists() {
		return set.text
	}
	return usual
}

var postName = regexp.MustCompile(`^(.*)(\d{4})[-/](\d\d?)[-/](\d\d?)[-/]?(.*)$`)

// postSlug turns "2026-03-02-hello/index.md" into "2026/03/02/hello".
func postSlug(file string) string {
	return postName.ReplaceAllString(strings.TrimSuffix(stem(file), "/index"), "$2/$3/$4/$1$5")
}
