package pages

import "testing"

func TestTheOriginComesFromTheGeneratorsConfiguration(t *testing.T) {
	const docs = "https://docs.example.com"
	for _, c := range []struct{ file, text, page, want string }{
		{"mkdocs.yml", "site_url: " + docs + "/guide/", "docs/a.md", docs},
		{"hugo.toml", `baseURL = "` + docs + `/"`, "content/a.md", docs},
		{"_config.yml", "url: " + docs + "\nbaseurl: /guide", "a.md", docs},
		{"docusaurus.config.js", `const logo = {url: "https://other.example"}; export default {url: "` + docs + `", baseUrl: "/"}`, "docs/a.md", docs},
		{"astro.config.mjs", `export default defineConfig({site: "` + docs + `", integrations: [starlight({})]})`, "src/content/docs/a.md", docs},
		{"hugo.toml", `baseURL = "https://example.org/"`, "content/a.md", ""},
		{"mkdocs.yml", "site_url: https://user:password@docs.example.com/", "docs/a.md", ""},
	} {
		if h, err := detect(t, files{c.file: c.text, c.page: ""}.tree(), Settings{}); err != nil || h.Origin != c.want {
			t.Errorf("%s with %s: got %q, %v", c.file, c.text, h.Origin, err)
		}
	}
}

func TestAPageIsLinkedAsItsSiteIsBuilt(t *testing.T) {
	sphinx := func(file, text string) files { return files{"docs/conf.py": "", "docs/index.rst": "", file: text} }
	mkdocs := func(text string) files { return files{"mkdocs.yml": text, "docs/a.md": ""} }
	const flat = "use_directory_urls: false\n"
	for _, c := range []struct {
		site       files
		file, want string
	}{
		{sphinx("README.md", "dirhtml"), "docs/a.rst", "/a.html"},
		{sphinx("README.md", ""), "docs/a/index.rst", "/a/"},
		{sphinx(".readthedocs.yaml", "sphinx:\n  builder: dirhtml"), "docs/a.rst", "/a"},
		{sphinx("docs/.readthedocs.yml", "sphinx: {builder: 'dirhtml'}"), "docs/a.rst", "/a"},
		{sphinx(".readthedocs.yaml", "sphinx:\n  # builder: dirhtml"), "docs/a.rst", "/a.html"},
		{sphinx(".github/workflows/docs.yml", "- run: sphinx-build -b dirhtml docs out"), "docs/a.rst", "/a"},
		{sphinx(".gitlab-ci.yml", "script: make dirhtml"), "docs/a.rst", "/a"},
		{mkdocs(""), "docs/a.md", "/a"},
		{mkdocs(flat), "docs/a.md", "/a.html"},
		{mkdocs(flat), "docs/a/README.md", "/a/"},
		{mkdocs(flat + "plugins: [{i18n: {languages: [{locale: de}]}}]"), "docs/a/index.de.md", "/a/"},
		{files{".vitepress/config.ts": "export default {}"}, "a.md", "/a.html"},
		{files{".vitepress/config.ts": "export default {cleanUrls: true}"}, "a.md", "/a"},
	} {
		h, err := detect(t, c.site.tree(), Settings{})
		if got := h.Served("/a", c.file); err != nil || got != c.want {
			t.Errorf("%s in %v: got %q, %v; want %q", c.file, c.site, got, err, c.want)
		}
	}
}
