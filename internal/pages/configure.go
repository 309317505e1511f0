package pages

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

func starlight(s *siteConfig) {
	config := s.config(s.marker).holder("integrations")
	s.Base, s.Origin = asPrefix(config.get("base").text), asOrigin(config.get("site").text)
	if src := config.get("srcDir").text; src != "" {
		s.setRoot(path.Join(src, "content/docs"))
	}
}

func mintlify(s *siteConfig) {
	s.ignore(s.Dir, s.read(".mintignore"))
}

func gitbook(s *siteConfig) {
	if strings.HasPrefix(s.marker, ".gitbook.") { // the plain rules also serve Docsbook, and sites with no marker
		s.setRoot(s.config(s.marker).get("root").text)
	}
}

// docsify reads window.$docsify. Its pages are hash routes, which Fit finds as a prefix that ends in "/#".
func docsify(s *siteConfig) {
	if s.marker == "" {
		return
	}
	_, script, _ := strings.Cut(s.read(s.marker), "$docsify")
	script, _, _ = strings.Cut(script, "</script>")
	s.spend(parseSteps * len(script))
	config := parseScript([]byte(script), jsToken)
	if config.find("routerMode").text != "history" {
		s.Base = hashPrefix
	}
	if dir := config.find("basePath").text; dir != "" && s.exists(dir) { // otherwise it is a URL
		s.setRoot(dir)
	}
	if home := path.Clean(textOr(config.find("homepage"), "README.md")); home != "README.md" && s.exists(home) {
		s.Rewrites = []Rewrite{{From: "^" + regexp.QuoteMeta(home) + "$", To: "README.md"}}
		s.Exclude = []string{globIn(s.Root(), "README.md")}
	}
}

func vitepress(s *siteConfig) {
	var config value
	for _, name := range []string{".vitepress/config", ".vitepress/config/index", ".vitepress/config/shared"} {
		config.items = append(config.items, s.config(s.first(withExtensions(name, scriptExtensions))).items...)
	}
	s.computed(config.find("srcDir"), "set pages.root")
	s.computed(config.find("rewrites"), "set pages.root and pages.prefix")
	s.setRoot(config.find("srcDir").text)
	s.HTMLFiles = !config.find("cleanUrls").exists() || config.find("cleanUrls").text == "false"
	s.Exclude = s.globsIn(s.Root(), config.find("srcExclude").texts())
	for _, rule := range config.find("rewrites").items {
		if rule.key != "" && rule.text != "" {
			s.Rewrites = append(s.Rewrites, rewriteOf(rule.key, rule.text))
		}
	}
}

// parameter matches a path-to-regexp parameter, such as :rest* or :name(.*), once it has been quoted.
var parameter = regexp.MustCompile(`:(\w+)(\\[*+]|\\\(.*?\\\))?`)

func rewriteOf(from, to string) Rewrite {
	from = parameter.ReplaceAllStringFunc(regexp.QuoteMeta(from), func(p string) string {
		m := parameter.FindStringSubmatch(p)
		if m[2] == "" {
			return "(?P<" + m[1] + ">[^/]+)"
		}
		return "(?P<" + m[1] + ">.*)"
	})
	to = parameter.ReplaceAllString(strings.NewReplacer("*", "", "+", "").Replace(to), "$${$1}")
	return Rewrite{From: "^" + from + "$", To: to}
}

var (
	sphinxMarkdown = regexp.MustCompile(`myst[_-]|recommonmark|m2r|mdinclude`)
	sphinxIndexes  = slices.Concat(withExtensions("index", ".rst .md .txt"), withExtensions("contents", ".rst .md .txt"))
)

func sphinx(s *siteConfig) {
	config := s.config(s.marker)
	top := textOr(config.get("root_doc"), config.get("master_doc").text)
	if s.marker != "" && top == "" && s.first(sphinxIndexes) == "" {
		s.Mounts = nil // some other program's conf.py
		return
	}
	suffixes := config.get("source_suffix")
	s.Extensions = suffixes.texts()
	for _, item := range suffixes.items {
		s.Extensions = append(s.Extensions, item.key)
	}
	s.Extensions = slices.DeleteFunc(s.Extensions, func(ext string) bool { return !strings.HasPrefix(ext, ".") })
	if sphinxMarkdown.MatchString(s.read(s.marker)) || s.exists("index.md") {
		s.Extensions = append(s.Extensions, ".md")
	}
	s.Exclude = s.globsIn(s.Dir, config.get("exclude_patterns").texts())
	s.HTMLFiles = !s.buildsFolders()
}
