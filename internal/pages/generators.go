package pages

import (
	"slices"
	"strings"
)

// A generator is one site builder's rules. Its folders start from that of its marker.
type generator struct {
	name, title string
	markers     []string // names of the file that identifies it
	mention     string   // what that file must say, where its name is common
	root        string

	extensions []string
	skip       []string            // files that are not pages, as in .gitignore
	indexes    []string            // names of a folder's own page, the one that wins first
	segment    func(string) string // turns a file's or folder's name into its part of the URL
	slug       slugRule
	traits     trait
	snippets   []string // where includes are sought, besides the file's folder and the root

	configure func(*siteConfig) // reads what the configuration changes
}

// A slugRule says what the slug in front matter stands for.
type slugRule int

const (
	slugIgnored  slugRule = iota
	slugIsName            // the last part of the URL
	slugIsPath            // all of it
	slugResolved          // a path from the file's folder or, with a leading slash, from the mount
)

// A trait is a rule that only some generators have.
type trait int

const (
	drafts      trait = 1 << iota // "draft: true" unpublishes
	hides                         // so does Route.Hidden
	urlKey                        // "url" is the URL
	urlLeaves                     // "url" makes the page a link to somewhere else
	permalink                     // "permalink" is the URL
	ids                           // "id" replaces the file's name
	numbered                      // number prefixes only order the sidebar
	folderIndex                   // a/a.md is an index, and indexes are so in any letter case
	bundles                       // index.md owns its folder's other files; _index.md can hide them
	datedNames                    // posts are named 2006-01-02-title
)

func (g *generator) has(t trait) bool { return g.traits&t != 0 }

const plain = "plain"

// boilerplate is what repositories hold for their contributors, not their readers.
var boilerplate = []string{
	".*", "node_modules", "/LICENSE*", "/CONTRIBUTING.*", "/CHANGELOG.*", "/CODE_OF_CONDUCT.*", "AGENTS.md", "CLAUDE.md", "SKILL.md",
}

// generators lists the rules. Where two have markers in one folder, the earlier one is taken.
var generators = []*generator{
	{
		name: "docusaurus", title: "Docusaurus", markers: withExtensions("docusaurus.config", scriptExtensions), root: "docs",
		extensions: []string{".md", ".mdx"}, skip: []string{"_*", ".*"}, indexes: []string{"index", "readme"},
		slug: slugResolved, traits: drafts | ids | numbered | folderIndex, configure: docusaurus,
	},
	{
		name: "starlight", title: "Starlight", markers: withExtensions("astro.config", scriptExtensions), mention: "starlight", root: "src/content/docs",
		extensions: []string{".md", ".mdx", ".mdoc", ".markdown"}, skip: []string{"_*.*", ".*"}, indexes: []string{"index"},
		segment: githubSlug, slug: slugIsPath, traits: drafts, snippets: []string{"src"}, configure: starlight,
	},
	{
		name: "vitepress", title: "VitePress", markers: []string{".vitepress"}, root: ".",
		extensions: []string{".md"}, skip: []string{".*", "node_modules", "dist", `*\[*\]*`}, indexes: []string{"index"},
		configure: vitepress,
	},
	{
		name: "mintlify", title: "Mintlify", markers: []string{"docs.json", "mint.json"}, mention: `"navigation"`, root: ".",
		extensions: []string{".mdx", ".md"}, skip: slices.Concat(boilerplate, []string{"/snippets", "README.md", "/skill.md"}),
		indexes: []string{"index"}, traits: urlLeaves, snippets: []string{"snippets"}, configure: mintlify,
	},
	{
		name: "mkdocs", title: "MkDocs", markers: []string{"mkdocs.yaml", "mkdocs.yml"}, root: "docs",
		extensions: []string{".md", ".markdown", ".mdown", ".mkdn", ".mkd"}, skip: []string{".*", "/templates"},
		indexes: []string{"index", "README"}, configure: mkdocs,
	},
	{
		name: "hugo", title: "Hugo", markers: append(slices.Clip(hugoConfigs), "config"), root: "content",
		extensions: []string{".md", ".markdown", ".mdown", ".html", ".rst"}, skip: []string{".*"}, indexes: []string{"_index", "index"},
		segment: hugoPath, slug: slugIsName, traits: drafts | hides | urlKey | bundles,
		snippets: []string{"assets", "includes"}, configure: hugo,
	},
	{
		name: "sphinx", title: "Sphinx", markers: []string{"conf.py"}, root: ".",
		extensions: []string{".rst"}, skip: []string{".*", "_build", "_templates", "_static"}, indexes: []string{"index"},
		configure: sphinx,
	},
	{
		name: "docsify", title: "Docsify", markers: []string{"index.html"}, mention: "$docsify", root: ".",
		extensions: []string{".md"}, skip: slices.Concat(boilerplate, []string{"_*.md"}), indexes: []string{"README"},
		configure: docsify,
	},
	{
		name: "jekyll", title: "Jekyll", markers: []string{"_config.yml", "_config.yaml", "_config.toml"}, root: ".",
		extensions: []string{".md", ".markdown", ".mkdn", ".mkd", ".html"}, skip: []string{"_*", ".*", "node_modules", "/vendor"},
		indexes: []string{"index"}, traits: hides | permalink | datedNames, snippets: []string{"_includes"}, configure: jekyll,
	},
	{
		name: plain, title: "Markdown and reStructuredText", markers: []string{".docsbook", ".gitbook.yaml", ".gitbook.yml"}, root: ".",
		extensions: []string{".md", ".mdx", ".markdown", ".rst"}, skip: slices.Concat(boilerplate, []string{"/SUMMARY.md"}),
		indexes: []string{"index", "README", "readme", "_index"}, traits: drafts, configure: gitbook,
	},
}

// isMarker holds every generator's markers.
var isMarker = func() map[string]bool {
	marked := map[string]bool{}
	for _, g := range generators {
		for _, marker := range g.markers {
			marked[marker] = true
		}
	}
	return marked
}()

const scriptExtensions = ".ts .mts .cts .js .mjs .cjs"

// withExtensions returns a name with each of some extensions.
func withExtensions(name, extensions string) (names []string) {
	for ext := range strings.FieldsSeq(extensions) {
		names = append(names, name+ext)
	}
	return names
}

// generatorNamed returns the plain rules for a name that it does not know.
func generatorNamed(name string) *generator {
	for _, g := range generators {
		if g.name == name {
			return g
		}
	}
	return generators[len(generators)-1]
}
