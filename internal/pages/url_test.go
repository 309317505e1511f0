package pages

import (
	"encoding/json"
	"io/fs"
	"maps"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"afterword/internal/document"
	"afterword/internal/model"
	"afterword/internal/testing/gittest"
)

// files maps paths to their content.
type files map[string]string

func (f files) tree() fstest.MapFS { return gittest.Files(f).FS() }

// history returns one commit that creates the files.
func (f files) history() []model.Commit {
	commit := model.Commit{Hash: "first"}
	for _, name := range slices.Sorted(maps.Keys(f)) {
		doc := document.Parse(name, []byte(f[name])).Document()
		commit.Changes = append(commit.Changes, model.Change{Path: name, Blob: "blob", Document: doc})
	}
	return []model.Commit{commit}
}

// oneTree is a repository of one commit.
type oneTree struct{ fs.FS }

func (r oneTree) Tree(string) (fs.FS, error)                   { return r.FS, nil }
func (oneTree) ChangedFiles(_, _ string, _ func(string)) error { return nil }
func (oneTree) Branch() string                                 { return "origin/main" }
func (oneTree) Err() error                                     { return nil }

func detect(t testing.TB, tree fs.FS, s Settings) (History, error) {
	return History{}.Advance(t.Context(), oneTree{tree}, []model.Commit{{Hash: "first"}}, s)
}

func trace(t testing.TB, h History, commits []model.Commit) []model.Page {
	t.Helper()
	pages, err := h.Trace(t.Context(), commits)
	if err != nil {
		t.Fatal(err)
	}
	return pages
}

// urls detects the site, stores and loads its layout, and returns each page's URL by its file.
func (f files) urls(t *testing.T, s Settings) map[string]string {
	t.Helper()
	detected, err := detect(t, f.tree(), s)
	if err != nil {
		t.Fatal(err)
	}
	var l History
	if stored, err := json.Marshal(detected); err != nil || json.Unmarshal(stored, &l) != nil {
		t.Fatalf("the layout cannot be stored: %v", err)
	}
	urls := map[string]string{}
	for _, page := range trace(t, l, f.history()) {
		urls[page.Events[0].Change.Path] = page.Events[0].URL
	}
	return urls
}

func front(lines string) string { return "---\n" + lines + "\n---\n" }

// A row is a file, its content, and its URL or "".
type row [3]string

var urlCases = map[string][]row{
	"Docsify": {
		{"docs/index.html", "<script>window.$docsify = {homepage: 'start.md', loadSidebar: true}</script>"},
		{"docs/start.md", "", "/"},
		{"docs/README.md", ""},
		{"docs/_sidebar.md", ""},
		{"docs/guide/README.md", "", "/guide"},
		{"docs/guide/Set Up.md", "", "/guide/Set Up"},
	},
	"Docusaurus": {
		{"web/docusaurus.config.js", "module.exports = {presets: [['classic', {}]]}"},
		{"web/docs/02-guides/01 - Intro.md", "", "/docs/guides/Intro"},
		{"web/docs/2021-11-notes.md", "", "/docs/2021-11-notes"},
		{"web/docs/7.0-upgrade.mdx", "", "/docs/7.0-upgrade"},
		{"web/docs/03-kept.md", front("parse_number_prefixes: false"), "/docs/03-kept"},
		{"web/docs/a/README.md", front("id: ignored"), "/docs/a"},
		{"web/docs/Api/api.md", "", "/docs/Api"},
		{"web/docs/a/id.md", front("id: other"), "/docs/a/other"},
		{"web/docs/a/absolute.md", front("slug: /"), "/docs"},
		{"web/docs/a/relative.md", front("slug: ../up"), "/docs/up"},
		{"web/docs/draft.md", front("draft: true")},
		{"web/docs/_partial.mdx"}, {"web/docs/_shared/a.md"}, {"README.md"},
		{"web/blog/2026-03-02-1.0.md", "", "/blog/2026/03/02/1.0"},
		{"web/blog/2026/03/03-hello/index.md", "", "/blog/2026/03/03/hello"},
		{"web/blog/2026-03-04-a.md", front("slug: own"), "/blog/own"},
		{"web/src/pages/about.md", "", "/about"},
	},
	"Docusaurus with versions, locales and a second plugin": {
		{"docusaurus.config.ts", `const config: Config = {
			url: 'https://example.com', // routeBasePath: 'commented'
			i18n: {defaultLocale: 'en', locales: ['en', 'fr']},
			plugins: [['@docusaurus/plugin-content-docs', {id: 'api', path: 'reference', routeBasePath: 'api', include: ['b.*']}]],
			presets: [['classic', {blog: {routeBasePath: 'news'},
				docs: {editUrl: ({docPath}) => "it's " + docPath, routeBasePath: "/", versions: {'1.0': {path: 'old'}}}}]]}`},
		{"versions.json", `["3.0", "2.0", "1.0"]`},
		{"docs/a.md", "", "/next/a"},
		{"versioned_docs/version-3.0/a.md", "", "/a"},
		{"versioned_docs/version-2.0/a.md", "", "/2.0/a"},
		{"versioned_docs/version-1.0/a.md", "", "/old/a"},
		{"i18n/fr/docusaurus-plugin-content-docs/version-3.0/a.md", "", "/fr/a"},
		{"i18n/de/docusaurus-plugin-content-docs/version-3.0/a.md"},
		{"reference/b.md", "", "/api/b"}, {"reference/c.md"},
	},
	"MkDocs": {
		{"mkdocs.yml", "docs_dir: !ENV [DOCS, src]\nexclude_docs: |\n  *.tmp.md\n  /drafts/\n  !keep.tmp.md\n" +
			"plugins: [search, blog]\nmarkdown_extensions:\n  - emoji:\n      index: !!python/name:material.twemoji\n"},
		{"src/index.md", "", "/"}, {"src/README.md"},
		{"src/a/README.md", "", "/a"},
		{"src/b/readme.md", "", "/b/readme"},
		{"src/_x/01 My Page.markdown", front("slug: ignored"), "/_x/01 My Page"},
		{"src/c#.md", "", "/c#"},
		{"src/keep.tmp.md", "", "/keep.tmp"},
		{"src/blog/posts/p.md", front("date: 2026-03-02\ntitle: Hello, World"), "/blog/2026/03/02/hello-world"},
		{"src/a.tmp.md"}, {"src/drafts/a.md"}, {"src/templates/a.md"}, {"src/.hidden.md"},
	},
	"MkDocs with language suffixes": {
		{"mkdocs.yml", "plugins:\n- i18n:\n    languages:\n    - {locale: en, default: true}\n    - {locale: fr}"},
		{"docs/a.en.md", "", "/a"}, {"docs/index.fr.md", "", "/fr"}, {"docs/v1.2.md", "", "/v1.2"},
	},
	"MkDocs with language folders": {
		{"mkdocs.yml", "plugins:\n  i18n:\n    docs_structure: folder\n    languages:\n    - {locale: en, default: true}"},
		{"docs/en/a.md", "", "/a"}, {"docs/fr/a.md", "", "/fr/a"},
	},
	"Hugo": {
		{"hugo.toml", "[languages.en]\n[languages.de]\n[permalinks]\nblog = '/:year/:month/:slug/'"},
		{"content/Docs/My Page.md", "", "/docs/my-page"},
		{"content/docs/01_a.b.md", "", "/docs/01_a.b"},
		{"content/docs/README.md", "", "/docs/readme"},
		{"content/docs/_index.md", front("slug: ignored"), "/docs"},
		{"content/docs/a.de.md", "", "/de/docs/a"},
		{"content/docs/b.md", "+++\nslug = 'Other'\n+++\n", "/docs/other"},
		{"content/docs/c.md", `{"url": "/Kept/Case/"}`, "/Kept/Case"},
		{"content/docs/c.de.md", front("url: hier"), "/de/hier"},
		{"content/leaf/index.md", front("slug: bundle"), "/bundle"},
		{"content/leaf/more/resource.md"},
		{"content/blog/_index.md", "", "/blog"},
		{"content/blog/p.md", front("title: A Post!\ndate: 2026-03-02T10:00:00Z"), "/2026/03/a-post"},
		{"content/_common/_index.md", front("cascade: {build: {render: never}}")},
		{"content/_common/snippet.md"},
		{"content/terms/_index.md", front("build: {render: always}\ncascade: {build: {render: never}}"), "/terms"},
		{"content/terms/a.md"},
		{"content/a & b - c--d.md", "", "/a--b---c--d"},
		{"content/spaced.md", front("slug: S & b - c"), "/s-b-c"},
		{"content/draft.md", front("draft: true")},
	},
	"Hugo with a folder for each language": {
		{"config/_default/config.yaml", "baseURL: https://example.com\ndefaultContentLanguageInSubdir: true\ndisablePathToLower: true"},
		{"config/_default/languages.en.yaml", "contentDir: content/english"},
		{"config/_default/languages.fr.toml", "contentDir = 'content/french'"},
		{"config/_default/permalinks.yaml", "page: {guides: '/g/:sections[1:]/:contentbasename'}"},
		{"content/english/Page.md", "", "/en/Page"},
		{"content/french/Page.md", "", "/fr/Page"},
		{"content/english/guides/x/y.md", "", "/en/g/x/y"},
	},
	"Hugo with mounts": {
		{"site/hugo.yaml", "module:\n  mounts:\n  - {source: ../docs, target: content/manual}\n  - {source: ../README.md, target: content/_index.md}\n" +
			"permalinks:\n- {target: {path: '/manual/old/**'}, pattern: '/archive/:contentbasename'}"},
		{"docs/a.md", "", "/manual/a"}, {"docs/old/b.md", "", "/archive/b"}, {"README.md", "", "/"},
	},
	"VitePress": {
		{"docs/.vitepress/config.mts", `export default defineConfig({srcExclude: ['**/TODO.md'],
			rewrites: {'en/:rest*': ':rest*', 'packages/:pkg/src/:slug*': ':pkg/:slug*', 'x.md': 'y/z.md'}})`},
		{"docs/en/index.md", "", "/"},
		{"docs/en/Guide/a.md", front("slug: ignored"), "/Guide/a"},
		{"docs/zh/README.md", "", "/zh/README"},
		{"docs/packages/p/src/a.md", "", "/p/a"},
		{"docs/x.md", "", "/y/z"},
		{"docs/en/TODO.md"}, {"docs/[name].md"},
	},
	"Starlight": {
		{"astro.config.mjs", "import starlight from '@astrojs/starlight'"},
		{"src/content/docs/index.mdx", "", "/"},
		{"src/content/docs/v1.2/My Page.md", "", "/v12/my-page"},
		{"src/content/docs/a & b.md", "", "/a--b"},
		{"src/content/docs/_folder/01-é_b.mdoc", "", "/_folder/01-é_b"},
		{"src/content/docs/a/b.md", front("slug: Whole/path"), "/Whole/path"},
		{"src/content/docs/_partial.md"},
		{"src/content/docs/draft.md", front("draft: true")},
	},
	"Starlight with its sources elsewhere": {
		{"astro.config.ts", "export default defineConfig({integrations: [starlight({srcDir: 'no'})], srcDir: './site'})"},
		{"site/content/docs/a.md", "", "/a"},
	},
	"Mintlify": {
		{"docs.json", `{"navigation": {}}`}, {".mintignore", "# drafts\nwip/\n*.draft.mdx"},
		{"index.mdx", "", "/"}, {"es/a/b.mdx", "", "/es/a/b"},
		{"link.mdx", front("url: https://example.com")},
		{"snippets/a.mdx"}, {"README.md"}, {"CONTRIBUTING.md"}, {"wip/a.mdx"}, {"x/a.draft.mdx"}, {".claude/a.md"},
	},
	"Sphinx": {
		{"doc/conf.py", "# extensions = 'x'\nexclude_patterns = [\n  'old/*',  # it's gone\n]"},
		{"doc/index.rst", "", "/"}, {"doc/A/Page.rst", "", "/A/Page"}, {"doc/_a/README.rst", "", "/_a/README"},
		{"doc/notes.md"}, {"doc/old/a.rst"}, {"README.rst"},
	},
	"Sphinx with other suffixes": {
		{"conf.py", "extensions = ['myst_parser']\nsource_suffix = {'.txt': 'restructuredtext'}"},
		{"index.txt", "", "/"}, {"a.md", "", "/a"},
	},
	"Jekyll": {
		{"Gemfile", "gem 'jekyll'"},
		{"_config.yml", "timezone: America/Los_Angeles\nexclude: [private]\ncollections:\n  docs: {output: true, permalink: '/manual/:path/'}\n  faq: {output: true}\n  data: {}"},
		{"index.html", front(""), "/"},
		{"a/b.md", front(""), "/a/b"},
		{"a/c.md", front("permalink: /elsewhere/"), "/elsewhere"},
		{"_docs/x/y.md", front(""), "/manual/x/y"},
		{"_faq/why.md", front(""), "/faq/why"},
		{"_posts/2026-03-04-early.md", front("date: 2026-03-04 02:00:00 +0200"), "/2026/03/03/early"},
		{"_posts/2026-03-04-iso.md", front("date: 2026-03-04T02:00:00+02:00"), "/2026/03/03/iso"},
		{"_posts/2026-03-04-bare.md", front("date: 2026-03-04"), "/2026/03/04/bare"},
		{"_posts/2026-03-02-Hello.md", front("categories: [News]"), "/news/2026/03/02/Hello"},
		{"README.md"}, {"_data/a.md", front("")}, {"private/a.md", front("")}, {"hidden.md", front("published: false")},
	},
	"GitHub Pages": {
		{"docs/_config.yml", "theme: minima"}, {"docs/README.md", "", "/"}, {"docs/a.md", "", "/a"}, {"docs/static.html"},
	},
	"a docs folder": {
		{"docs/README.md", "", "/"}, {"docs/guide/a.md", "", "/guide/a"}, {"docs/b.rst", "", "/b"}, {"README.md"}, {"src/x/README.md"},
	},
	"a repository of documents": {
		{"README.md", "", "/"}, {"guide/01-a.md", "", "/guide/01-a"}, {"LICENSE.md"}, {".github/a.md"}, {"node_modules/a/b.md"},
	},
	"Docsbook": {{".docsbook/redirects.json"}, {"README.md", "", "/"}, {"docs/a.md", front("slug: ignored"), "/docs/a"}},
	"GitBook":  {{".gitbook.yaml", "root: ./book/"}, {"book/README.md", "", "/"}, {"book/SUMMARY.md"}, {"docs/a.md"}},
}

func TestURLs(t *testing.T) {
	for name, rows := range urlCases {
		t.Run(name, func(t *testing.T) {
			site, want := files{}, map[string]string{}
			for _, r := range rows {
				if site[r[0]] = r[1]; r[2] != "" {
					want[r[0]] = r[2]
				}
			}
			if diff := cmp.Diff(want, site.urls(t, Settings{})); diff != "" {
				t.Error(diff)
			}
		})
	}
}
