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
