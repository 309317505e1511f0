package pages

import (
	"fmt"
	"io/fs"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestWhichSiteIsDetected(t *testing.T) {
	two := files{"a/mkdocs.yml": "", "a/docs/x.md": "", "b/conf.py": "", "b/index.rst": "", "b/x.rst": ""}
	for name, c := range map[string]struct {
		files    files
		settings Settings
		want     string
	}{
		"the one with most pages":   {two, Settings{}, "Sphinx pages in b/"},
		"the one at the root given": {two, Settings{Root: "./a/docs/"}, "MkDocs pages in a/docs/"},
		"or with its config there":  {two, Settings{Root: `\a`}, "MkDocs pages in a/docs/"},
		"the generator given":       {two, Settings{Generator: "MkDocs"}, "MkDocs pages in a/docs/"},
		"a generator with no marker": {
			files{"content/a.md": ""}, Settings{Generator: "hugo"}, "Hugo pages in content/"},
		"and a root of its own": {
			files{"text/a.md": ""}, Settings{Generator: "docusaurus", Root: "text"}, "Docusaurus pages in text/"},
		"not an example": {
			files{"examples/x/mkdocs.yml": "", "examples/x/docs/a.md": "", "docs/a.md": ""}, Settings{}, "Markdown and reStructuredText pages in docs/"},
		"unless it is named": {
			files{"examples/x/mkdocs.yml": "", "examples/x/docs/a.md": ""}, Settings{Root: "examples/x/docs"}, "MkDocs pages in examples/x/docs/"},
		"not another program's config": {
			files{"config.yaml": "a: b", "content/a.md": "", "conf.py": "", "docs.json": "{}", "astro.config.mjs": "", "src/content/docs/a.md": ""},
			Settings{}, "Markdown and reStructuredText pages in content/"},
		"not a home page around the docs": {
			files{"_config.yml": "", "README.md": "", "docs/.vitepress/config.ts": "", "docs/a.md": "", "docs/b.md": ""},
			Settings{}, "VitePress pages in docs/"},
		"not a small docs folder among many pages": {
			files{"docs/a.md": "", "a.md": "", "b/a.md": "", "c/a.md": "", "d/a.md": ""},
			Settings{}, "Markdown and reStructuredText pages from the top of the repository"},
		"nothing at all": {files{}, Settings{}, "Markdown and reStructuredText pages from the top of the repository"},
	} {
		if l, err := detect(t, c.files.tree(), c.settings); err != nil || l.String() != c.want {
			t.Errorf("%s: got %q (%v), want %q", name, l, err, c.want)
		}
	}
}

func TestSettingsOverride(t *testing.T) {
	site := files{"mkdocs.yml": "", "docs/a.md": "", "docs/old/b.md": "", "docs/old/kept.md": "", "docs/x/c.md": "", "other/README.md": ""}
	for _, c := range []struct {
		settings Settings
		want     map[string]string
	}{
		{Settings{Root: "other"}, map[string]string{"other/README.md": "/"}},
		{Settings{Root: "docs/x"}, map[string]string{"docs/x/c.md": "/c"}},
		{Settings{Exclude: []string{"old/", "c.md"}}, map[string]string{"docs/a.md": "/a"}},
		{Settings{Exclude: []string{"docs/old/**", "x/*.md"}}, map[string]string{"docs/a.md": "/a"}},
		{Settings{Exclude: []string{"*.md", "!kept.md"}}, map[string]string{"docs/old/kept.md": "/old/kept"}},
		{Settings{Root: ".", Generator: "plain", Exclude: []string{"/docs"}}, map[string]string{"other/README.md": "/other"}},
	} {
		if diff := cmp.Diff(c.want, site.urls(t, c.settings)); diff != "" {
			t.Errorf("%+v: %s", c.settings, diff)
		}
	}
}

func TestWrongSettingsNameTheKeyAndTheCure(t *testing.T) {
	for want, s := range map[string]Settings{
		`pages.root: the branch has no folder "doc"; name one from the top of the repository, ` +
			`or leave root out to use what is detected (MkDocs pages in docs/)`: {Root: "doc"},
		`pages.root: the branch has no folder "mkdocs.yml"`: {Root: "mkdocs.yml"},
		`pages.root: "../docs" is outside the repository`:   {Root: "../docs"},
		`pages.generator: "hexo" is not one of docusaurus,`: {Generator: "hexo"},
		`pages.exclude: "[a" is not a pattern`:              {Exclude: []string{"[a"}},
	} {
		if _, err := detect(t, files{"mkdocs.yml": "", "docs/a.md": ""}.tree(), s); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestAnUnreadableConfigurationIsNamed(t *testing.T) {
	for _, content := range []string{"nav: [", strings.Repeat("#", maxConfig+1)} {
		l, err := detect(t, files{"mkdocs.yml": content, "docs/a.md": ""}.tree(), Settings{})
		if err != nil || l.Root() != "docs" || len(l.Warnings) != 1 || !strings.HasPrefix(l.Warnings[0], "mkdocs.yml cannot be read") {
			t.Errorf("got %v with warnings %q (%v)", l, l.Warnings, err)
		}
	}
}

func TestALongTOMLFileIsNotDecoded(t *testing.T) {
	l, err := detect(t, files{"hugo.toml": strings.Repeat("#", maxTOML+1), "content/a.md": ""}.tree(), Settings{})
	if err != nil || l.Root() != "content" || len(l.Warnings) != 1 || !strings.Contains(l.Warnings[0], "over 256 kB") {
		t.Errorf("got %v with warnings %q (%v)", l, l.Warnings, err)
	}
}

func TestAGlobWithTooManySpellingsIsRefused(t *testing.T) {
	glob := strings.Repeat("{a,a}", 40) + "b"
	site := files{"mkdocs.yml": "exclude_docs: '" + glob + "'\ndraft_docs: '{b,c}.md'", "docs/a.md": ""}.tree()
	l, err := detect(t, site, Settings{})
	if err != nil || len(l.Exclude) != 1 || len(l.Warnings) != 1 || !strings.Contains(l.Warnings[0], "over 1000 spellings") {
		t.Errorf("got globs %q with warnings %q (%v)", l.Exclude, l.Warnings, err)
	}
	if _, err := detect(t, site, Settings{Exclude: []string{glob}}); err == nil || !strings.Contains(err.Error(), "over 1000 spellings") {
		t.Errorf("as a setting, got %v", err)
	}
}

func TestAComputedSettingIsNamed(t *testing.T) {
	l, err := detect(t, files{".vitepress/config.ts": "export default {rewrites: (id) => id.slice(3), srcDir: '.'}"}.tree(), Settings{})
	if err != nil || len(l.Warnings) != 1 || !strings.HasPrefix(l.Warnings[0], ".vitepress computes rewrites") {
		t.Errorf("got warnings %q (%v)", l.Warnings, err)
	}
}

// endless is a tree in which every folder holds ten more.
type endless struct {
	fs.FS
	opened *int
}

func (e endless) ReadDir(string) ([]fs.DirEntry, error) {
	*e.opened++
	return fs.ReadDir(e.FS, ".")
}

func TestTheSearchIsBounded(t *testing.T) {
	ten, opened := files{}, 0
	for i := range 10 {
		ten[fmt.Sprint(i, "/a")] = ""
	}
	if _, err := detect(t, endless{ten.tree(), &opened}, Settings{}); err != nil || opened > 6*maxFolders {
		t.Errorf("opened %d folders (%v)", opened, err)
	}
}

func TestScriptsGiveOnlyTheirLiterals(t *testing.T) {
	v := parseScript([]byte("/* a: 'x' */ const c: T = f({a: 'http://one', 'b': `two`, re: /[)\"]/,\n"+
		"})); sum = 'x' + y; pick = is ? 'x' : 'y'; outer = {list: is ? [] : [], e: 'four'}; made = `${x}`; other = {d: [\"three\", no, true]}"), jsToken)
	for key, want := range map[string]string{"a": "http://one", "b": "two", "sum": "", "pick": "", "made": "", "x": "", "d": "three true"} {
		if got := strings.Join(v.find(key).texts(), " "); got != want {
			t.Errorf("%s is %q, want %q", key, got, want)
		}
	}
	if got := v.holder("list").get("e").text; got != "four" {
		t.Errorf("a condition upset the nesting: e is %q", got)
	}
}

// FuzzConfiguration puts any text in place of each file of each site in urlCases.
func FuzzConfiguration(f *testing.F) {
	for name, rows := range urlCases {
		f.Add(name, uint8(0), rows[0][1])
		f.Add(name, uint8(1), rows[1][1])
	}
	f.Fuzz(func(t *testing.T, name string, which uint8, content string) {
		site := files{}
		for i, r := range urlCases[name] {
			if site[r[0]] = r[1]; i == int(which)%len(urlCases[name]) {
				site[r[0]] = content
			}
		}
		taken := map[string]bool{}
		for file, url := range site.urls(t, Settings{}) {
			if !strings.HasPrefix(url, "/") || taken[url] {
				t.Errorf("%s has the URL %q, which is malformed or taken", file, url)
			}
			taken[url] = true
		}
	})
}
