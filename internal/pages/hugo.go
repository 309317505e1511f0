package pages

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

var hugoConfigs = slices.Concat(withExtensions("hugo", ".toml .yaml .yml .json"), withExtensions("config", ".toml .yaml .yml .json"))

func hugo(s *siteConfig) {
	config := s.hugoConfig()
	// Many programs have a config.yaml, or a config folder.
	if s.marker != "" && stem(s.marker) != "hugo" && !config.get("baseURL").exists() && !s.exists("archetypes") {
		s.Mounts = nil
		return
	}
	s.Base, s.Origin = asPrefix(config.get("baseURL").text), asOrigin(config.get("baseURL").text)
	s.KeepCase = config.get("disablePathToLower").text == "true"
	s.hugoPermalinks(config.get("permalinks"))

	main := strings.ToLower(textOr(config.get("defaultContentLanguage"), "en"))
	s.Suffixes = map[string]string{main: ""}
	mainInFolder := config.get("defaultContentLanguageInSubdir").text == "true"
	for _, language := range config.get("languages").items {
		code := strings.ToLower(language.key)
		if code != main || mainInFolder {
			s.Suffixes[code], s.Suffixes[language.key] = code, code
		}
	}
	s.hugoMounts(config, main)
}

// hugoConfig joins the configuration file with those of config/_default, which are named for their keys.
func (s *siteConfig) hugoConfig() value {
	config := s.config(s.first(hugoConfigs))
	languages := value{key: "languages"}
	for _, name := range s.list("config/_default") {
		file := path.Join("config/_default", name)
		switch key, language, _ := strings.Cut(stem(name), "."); {
		case key == "languages" && language != "":
			languages.items = append(languages.items, s.config(file).named(language))
		case stem(name) == "hugo" || stem(name) == "config":
			config.items = append(config.items, s.config(file).items...)
		case key == "languages" || key == "permalinks" || key == "module":
			config.items = append(config.items, s.config(file).named(key))
		}
	}
	config.items = append(config.items, languages)
	return config
}

func (s *siteConfig) hugoMounts(config value, main string) {
	s.Mounts = nil
	for _, m := range config.get("module", "mounts").items {
		if url, ok := within("content", path.Clean(m.get("target").text)); ok {
			language := cmp.Or(m.get("lang").text, strings.Join(m.get("sites", "matrix", "languages").texts(), ""), main)
			s.mount(m.get("source").text, url, s.Suffixes[language])
		}
	}
	if len(s.Mounts) > 0 {
		return
	}
	s.mount(textOr(config.get("languages", main, "contentDir"), textOr(config.get("contentDir"), "content")), "", s.Suffixes[main])
	for _, language := range config.get("languages").items {
		s.spend(len(s.Mounts))
		dir := language.get("contentDir").text
		if full := s.path(dir); dir != "" && !slices.ContainsFunc(s.Mounts, func(m Mount) bool { return m.Dir == full }) {
			s.mount(dir, "", s.Suffixes[language.key])
		}
	}
}

// hugoPermalinks reads the three forms: by section, by kind and section, and a list of matchers.
func (s *siteConfig) hugoPermalinks(permalinks value) {
	add := func(glob, permalink string, sections bool) {
		s.Patterns = append(s.Patterns, Pattern{Glob: strings.TrimPrefix(glob, "/"), Permalink: permalink, Sections: sections})
	}
	bySection := func(v value, sections bool) {
		if v.key == "/" {
			add("*", v.text, sections)
		} else {
			add(v.key+"/**", v.text, sections)
		}
	}
	for _, item := range permalinks.items {
		switch kind := textOr(item.get("target", "kind"), "page section"); {
		case item.key == "":
			for _, k := range []string{"page", "section"} {
				if strings.Contains(kind, k) {
					add(strings.ReplaceAll(textOr(item.get("target", "path"), "**"), ",/", ","), item.get("pattern").text, k == "section")
				}
			}
		case item.text != "":
			bySection(item, false)
		case item.key == "page" || item.key == "section":
			for _, section := range item.items {
				bySection(section, item.key == "section")
			}
		}
	}
}
