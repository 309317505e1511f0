package document

import (
	"fmt"
	"strings"
	"testing"

	"afterword/internal/model"
)

// prose returns n different words, numbered from the given one.
func prose(from, n int) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, "word%d ", from+i)
	}
	return b.String()
}

func TestCompare(t *testing.T) {
	body := prose(0, 200)
	for _, c := range []struct {
		name, path, before, after string
		want                      model.Diff
	}{
		{"new heading", "a.md", "# Install\n" + body, "# Quick start\n" + body, model.Diff{Words: 2, Title: true, Material: true}},
		{"new title", "a.md", "---\ntitle: Python 2\n---\n", "---\ntitle: Python 3\n---\n", model.Diff{Words: 1, Title: true, Material: true}},
		{"new title, twice over", "a.md", "---\ntitle: Install\n---\n# Install\n" + body, "---\ntitle: Setup\n---\n# Setup\n" + body,
			model.Diff{Words: 1, Title: true, Material: true}},
		{"new title, old heading", "a.md", "---\ntitle: Install\n---\n# Install\n" + body, "---\ntitle: Setup\n---\n# Install\n" + body,
			model.Diff{Words: 1, Title: true, Material: true}},
		{"first title, old heading", "a.md", "# Install\n" + body, "---\ntitle: Setup\n---\n# Install\n" + body, model.Diff{Words: 1, Title: true, Material: true}},
		{"title brought in line with the heading", "a.md", "---\ntitle: Setup\n---\n## Install\n" + body, "---\ntitle: Install\n---\n## Install\n" + body,
			model.Diff{Words: 1, Title: true, Material: true}},
		{"new heading below a notice", "a.md", "Beta\n\n# Install\n" + body, "Beta\n\n# Setup\n" + body, model.Diff{Words: 1, Title: true, Material: true}},
		{"new title, old heading, new text", "a.md", "# Install\n" + body, "---\ntitle: Setup\n---\n# Install\n" + body + "more",
			model.Diff{Words: 2, Body: 1, Title: true, Material: true}},
		{"new rst title", "a.rst", "Install\n=======\n" + body, "=====\nSetup\n=====\n" + body, model.Diff{Words: 1, Title: true, Material: true}},
		{"new html title", "a.html", "<title>Install</title>" + body, "<title>Setup</title>" + body, model.Diff{Words: 1, Title: true, Material: true}},
		{"new description", "a.md", "---\n---\n" + body, "---\ndescription: All of it\n---\n" + body, model.Diff{Words: 3, Description: true, Material: true}},
		{"typo in the title", "a.md", "# Installatoin\n" + body, "# Installation\n" + body, model.Diff{Words: 1, Title: true}},
		{"a digit is no typo", "a.md", "# Port 18080\n" + body, "# Port 18081\n" + body, model.Diff{Words: 1, Title: true, Material: true}},
		{"title case", "a.md", "# Getting Started\n" + body, "# Getting started\n" + body, model.Diff{}},
		{"title moved to front matter", "a.md", "# Install\n" + body, "---\ntitle: Install\n---\n" + body, model.Diff{}},
		{"4% added", "a.md", body, body + prose(900, 8), model.Diff{Words: 8, Body: 8}},
		{"6% added", "a.md", body, body + prose(900, 13), model.Diff{Words: 13, Body: 13, Material: true}},
		{"6% replaced", "a.md", body, prose(0, 50) + prose(900, 12) + prose(62, 138), model.Diff{Words: 12, Body: 12, Material: true}},
		{"section moved up", "a.md", body, prose(160, 40) + prose(0, 160), model.Diff{Words: 40, Body: 40, Material: true}},
		{"typos all over a short page", "a.md", "Hte serevr will reecive a mesage to setup", "The server will receive a message to set up", model.Diff{Words: 5}},
		{"a word of a short page", "a.md", "Run the first command, and then wait for a minute", "Run the second command, and then wait for a minute", model.Diff{Words: 1, Body: 1}},
		{"most of a tiny page", "a.md", "Old text", "Fresh words", model.Diff{Words: 2, Body: 2, Material: true}},
		{"re-wrapped, with CRLF", "a.md", body, strings.ReplaceAll(body, " ", "\r\n"), model.Diff{}},
		{"restyled", "a.md", "* __one__\n* two\n\n|a|b|\n|-|-|", "1. **one**\n2. two\n\n| a | b |\n|---|---|", model.Diff{}},
		{"link target", "a.md", "See [this](/a/b).", "See [this][ref].\n\n[ref]: https://example.com/c/d", model.Diff{}},
		{"licence comment", "a.md", "Text", "<!--\nCopyright 2026 " + body + "\n-->\nText", model.Diff{}},
		{"rst licence", "a.rst", "Text", ".. Copyright 2026\n   " + body + "\n\n   SPDX: MIT\n\nText", model.Diff{}},
		{"bare licence", "a.md", "Text", "Copyright (c) 2026 Example\n\nLicensed under the MIT licence.\n\nText", model.Diff{}},
		{"Chinese", "a.md", "安装这个工具然后运行", "安装这个工具以前请先阅读", model.Diff{Words: 6, Body: 6, Material: true}},
		{"image", "a.png", "\x00one", "\x00two", model.Diff{Words: 1, Body: 1, Material: true}},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := Compare(Parse(c.path, []byte(c.before)), Parse(c.path, []byte(c.after))); got != c.want {
				t.Errorf("got %+v, want %+v", got, c.want)
			}
		})
	}
}

func TestAliasesCannotSwellARoute(t *testing.T) {
	content := "---\na: &a " + strings.Repeat("x", 30_000) + "\ncategories: [" + strings.Repeat("*a,", 900) + "]\n---\n"
	if size := len(Parse("a.md", []byte(content)).Document().Route.Categories); size == 0 || size > len(content)*3 {
		t.Errorf("the categories take %d bytes", size)
	}
}

func TestCreatingAndDeletingAreMaterial(t *testing.T) {
	missing, empty := Parse("a.md", nil), Parse("a.md", []byte{})
	if !Compare(missing, empty).Material || !Compare(empty, missing).Material {
		t.Error("a file that comes or goes is not material")
	}
}
