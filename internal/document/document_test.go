package document

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"afterword/internal/model"
)

func TestShownWords(t *testing.T) {
	for _, c := range []struct{ name, path, content, want string }{
		{"emphasis and entities", "a.md", "**Bold**&nbsp;and _É_ ✅️", "bold and é"},
		{"links and images", "a.md", "[text](/a/b \"tip\") ![alt](c.png) [ref][id]\n\n[id]: /d/e", "text alt ref"},
		{"anchors", "a.md", "## One {#two}\n{: .three }", "one"},
		{"comments", "a.mdx", "a <!-- b\nc --> d {/* e\nf */} g {% comment %}h{% endcomment %}", "a d g"},
		{"code shows markup", "a.md", "`<b>` x\n```html title=y\n<!-- c -->\n~~~\n```\n<i>", "b x c"},
		{"components", "a.mdx", "<Card title=\"Shown\"\n  href='/not' onClick={() => no}>body</Card>", "shown body"},
		{"comparisons", "a.md", "a < b, c<d <em>e</em>", "a b c d e"},
		{"stray openers", "a.md", "a <b\n\nc > d <script src='x' /> e <!-- f", "a b c d e f"},
		{"rst raw HTML", "a.rst", ".. raw:: html\n\n   <a href='x'>one</a>\n\ntwo", "one two"},
		{"modules", "a.mdx", "import {\n A,\n} from 'x';\nexport const b = {\n c: 1 }\n\nimport duties apply", "import duties apply"},
		{"scripts", "a.html", "<script>a</script><style>b</style><svg><text>c</text></svg><p>d</p>", "d"},
		{"shortcodes", "a.md", `{{< note title="Mind" >}}text{{< /note >}}{% if x %}`, "mind text"},
		{"admonitions", "a.md", ":::tip Mind\none\n:::\n!!! note \"Too\"\n> [!NOTE]\n> two", "mind one too two"},
		{"rst roles and links", "a.rst", ":ref:`one <label>`, `two <https://x.y>`_ and ``<three>``", "one two and three"},
		{"rst directives", "a.rst", ".. _label:\n\n.. note:: one\n\n.. code-block:: sh\n   :linenos:\n   :caption: two\n\n   three", "one two three"},
		{"rst comments", "a.rst", "one\n\n..\n   hidden\n\n   too\n\ntwo\n\n.. [1] three", "one two 1 three"},
		{"other files", "a.py", "print(1) # <b>", "print 1 b"},
	} {
		if got := strings.TrimSpace(Parse(c.path, []byte(c.content)).body); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestTitleAndDescription(t *testing.T) {
	for _, c := range []struct{ path, content, title, description string }{
		{"a.md", "---\ntitle: Front\ndescription: Said\n---\n# Heading", "front ", "said "},
		{"a.md", "```sh\n# comment\n```\n## Second level\n# First\n# Later", "first ", ""},
		{"a.md", "Underlined\n===\n", "underlined ", ""},
		{"a.md", "<h1 align=center>Tagged</h1>", "tagged ", ""},
		{"a.md", "---\ntitle: Use it: now\ndescription: 'open\n---\n", "use it now ", "open "},
		{"a.rst", ".. meta::\n   :description lang=en: Said\n\n#####\nFirst\n#####\n\nLater\n-----", "first ", "said "},
	} {
		if got := Parse(c.path, []byte(c.content)); got.title != c.title || got.description != c.description {
			t.Errorf("%q: got %q and %q, want %q and %q", c.content, got.title, got.description, c.title, c.description)
		}
	}
}

func TestIncludes(t *testing.T) {
	for content, want := range map[string]string{
		"import A from './_a.mdx'":                          "./_a.mdx",
		"import { A, B } from \"/snippets/a.mdx\";":         "/snippets/a.mdx",
		"import A from '~/components/A.astro'":              "",
		"import a from '!!raw-loader!./a.js'":               "./a.js",
		"import a from './a.js?raw'":                        "./a.js",
		`<Snippet file="a.mdx" />`:                          "a.mdx",
		"<!--@include: ./a.md#part{3,}-->":                  "./a.md",
		"<<< @/code/a.js{2} [title]":                        "@/code/a.js",
		`{% include a.html x="y" %}`:                        "a.html",
		"{%- include_relative a.md -%}":                     "a.md",
		`{% include "../.gitbook/includes/a.md" %}`:         "../.gitbook/includes/a.md",
		`{% include-markdown "a.md" %}`:                     "a.md",
		`{% partial file="a.mdoc" /%}`:                      "a.mdoc",
		`{{% include "/_common/a.md" %}}`:                   "/_common/a.md",
		`{{< readfile file="a.md" >}}`:                      "a.md",
		"{!> ../a.py !}":                                    "../a.py",
		"{* ../a.py hl[1] *}":                               "../a.py",
		"```py\n--8<-- \"a.py:3:5\"\n```":                   "a.py",
		"--8<--\na.md\nb.md\n--8<--\nc.md":                  "a.md b.md",
		"```{include} ../a.md\n```":                         "../a.md",
		":::{literalinclude} a.py\n:::":                     "a.py",
		"```mdx\nimport A from './shown-not-used.mdx'\n```": "",
		"`{% include shown.html %}`":                        "",
	} {
		if got := strings.Join(Parse("a.md", []byte(content)).doc.Includes, " "); got != want {
			t.Errorf("%q: got %q, want %q", content, got, want)
		}
	}
	got := Parse("a.rst", []byte(".. include:: b.rst\n  .. literalinclude:: /a.py\n.. include:: b.rst\n")).doc.Includes
	if want := []string{"/a.py", "b.rst"}; !cmp.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestFrontMatterAsItIsReallySaved(t *testing.T) {
	want := model.Route{FrontMatter: true, Slug: "404", Date: "2026-03-02", Draft: true}
	sameDay := cmp.Transformer("day", func(s string) string { return s[:min(len(s), len(want.Date))] })
	for name, content := range map[string]string{
		"YAML":               "---\nslug: 404\ndate: 2026-03-02 10:00:00\ndraft: true\n---\ntext",
		"Windows":            "\uFEFF--- \r\nslug: '404'\r\ndate: 2026-03-02\r\ndraft: True\r\n---\r\ntext",
		"after a blank line": "\n---\nslug: 404\ndate: {created: 2026-03-02}\ndraft: true\n---\ntext",
		"TOML":               "+++\nslug = '404'\ndate = 2026-03-02\ndraft = true\n+++\ntext",
		"JSON":               `{"slug": "404", "date": "2026-03-02T10:00:00Z", "draft": true}` + "\ntext",
		"broken YAML":        "---\nnote: a: b\nslug: \"404\"\ndate: 2026-03-02\ndraft: true\n---\ntext",
		"a repeated key":     "---\nslug: old\nslug: 404\ndate: 2026-03-02\ndraft: true\n---\ntext",
		"too long to decode": "---\nslug: 404\ndate: 2026-03-02\ndraft: true\n" + strings.Repeat("# filler\n", 9000) + "---\ntext",
	} {
		if got := Parse("a.md", []byte(content)); !cmp.Equal(got.doc.Route, want, sameDay) || got.body != "text " {
			t.Errorf("%s: got %+v and %q", name, got.doc.Route, got.body)
		}
	}
	if got := Parse("a.md", []byte("---\nno end")); got.doc.Route.FrontMatter || got.body != "no end " {
		t.Errorf("a rule was taken for front matter: %+v", got)
	}
}

func FuzzParse(f *testing.F) {
	f.Add("---\ntitle: A\n---\n# A\n<a title='b'>c</a> `d` [e](f)\n```\ng\n```\n", "A\n===\n\n.. include:: b\n   :c: d\n\n:e:`f <g>`")
	f.Add("+++\nslug = 'a'\n+++\n{{< b >}}{% include c %}<!-- d -->", "{\"a\": 1}\nimport a from 'b'\n--8<--\nc\n")
	f.Fuzz(func(t *testing.T, first, second string) {
		for _, path := range []string{"a.md", "a.rst", "a.html", "a.py"} {
			a, b := Parse(path, []byte(first)), Parse(path, []byte(second))
			if d := Compare(a, Parse(path, []byte(first))); d != (model.Diff{}) {
				t.Errorf("%s differs from itself: %+v", path, d)
			}
			if d := Compare(a, b); d.Words < 0 || d.Words > a.doc.Words+b.doc.Words {
				t.Errorf("%s: %d words changed of %d and %d", path, d.Words, a.doc.Words, b.doc.Words)
			}
			var loaded model.Document
			stored, _ := json.Marshal(a.doc)
			if json.Unmarshal(stored, &loaded) != nil || !cmp.Equal(loaded, a.doc) {
				t.Errorf("%s does not survive storage: %+v", path, a.doc)
			}
		}
	})
}

// page is about 10 kB of ordinary documentation.
var page = "---\ntitle: Install\ndescription: How to install the tool\n---\nimport A from './_a.mdx'\n\n" + strings.Repeat(
	"## Before you start\n\nThe installer needs a `token`, which you can [create in the dashboard](/settings/tokens). "+
		"Keep it somewhere safe, since it is shown only once.\n\n<Note title=\"Mind\">Tokens expire.</Note>\n\n```sh\ntool login\n```\n\n", 44)

func BenchmarkParse(b *testing.B) {
	content := []byte(page)
	b.SetBytes(int64(len(content)))
	for b.Loop() {
		Parse("a.mdx", content)
	}
}

func BenchmarkCompare(b *testing.B) {
	before := Parse("a.mdx", []byte(page))
	after := Parse("a.mdx", []byte(strings.Replace(page, "safe", "secure", 1)+"A new ending."))
	for b.Loop() {
		Compare(before, after)
	}
}

func TestFrontMatterAndIncludesAreBounded(t *testing.T) {
	front, _, err := Split([]byte("---\ntitle: A\nnotes: " + strings.Repeat("x", maxFrontMatter) + "\n---\n"))
	if err == nil || front.String("title") != "A" {
		t.Errorf("long front matter gave the title %q and the error %v", front.String("title"), err)
	}
	list := "--8<--\n" + strings.ReplaceAll(prose(0, maxIncludes+1), " ", ".md\n")
	if n := len(Parse("a.md", []byte(list)).Document().Includes); n != maxIncludes {
		t.Errorf("%d includes, want %d", n, maxIncludes)
	}
}
