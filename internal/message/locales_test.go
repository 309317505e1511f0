package message

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/nicksnyder/go-i18n/v2/i18n"
	"github.com/pelletier/go-toml/v2"
)

// A missing phrase panics, and a missing placeholder drops a figure.
func TestEveryLanguageHasEveryPhrase(t *testing.T) {
	english := phrases(t, "*en.toml")
	for _, language := range Languages() {
		translated := phrases(t, "*"+language+".toml")
		if diff := cmp.Diff(slices.Sorted(maps.Keys(english)), slices.Sorted(maps.Keys(translated))); diff != "" {
			t.Fatalf("%s (-en +%[1]s):\n%s", language, diff)
		}
		for id, forms := range translated {
			if language == "ru" && len(english[id]) > 1 && len(forms) != 4 {
				t.Errorf("ru: %s lacks a plural form", id)
			}
			for _, phrase := range forms {
				if !slices.Equal(slots(phrase), slots(english[id][0])) {
					t.Errorf("%s: %s has the wrong placeholders: %q", language, id, phrase)
				}
			}
		}
	}
}

// They go to chat unescaped.
func TestChatPhrasesHoldNoMarkup(t *testing.T) {
	for _, language := range Languages() {
		for id, forms := range phrases(t, language+".toml") {
			if strings.ContainsAny(strings.Join(forms, ""), "*_`[]<>&@") {
				t.Errorf("%s: %s has markup: %q", language, id, forms)
			}
		}
	}
}

// phrases returns the plural forms of each phrase in the files that match a pattern.
func phrases(t *testing.T, pattern string) map[string][]string {
	t.Helper()
	paths, err := fs.Glob(locales, "locales/"+pattern)
	if err != nil || len(paths) == 0 {
		t.Fatalf("no file matches %s: %v", pattern, err)
	}
	all := map[string][]string{}
	for _, path := range paths {
		data, err := locales.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		file, err := i18n.ParseMessageFileBytes(data, path, map[string]i18n.UnmarshalFunc{"toml": toml.Unmarshal})
		if err != nil {
			t.Fatal(err)
		}
		for _, m := range file.Messages {
			if all[m.ID] != nil {
				t.Errorf("%s replaces another file's %s", path, m.ID)
			}
			all[m.ID] = slices.DeleteFunc([]string{m.One, m.Few, m.Many, m.Other}, func(form string) bool { return form == "" })
		}
	}
	return all
}

// Every call such as Say("id", Args{...}), in any package, must name a phrase and fill just its placeholders.
func TestCallsMatchTheirPhrases(t *testing.T) {
	english, calls := phrases(t, "*en.toml"), 0
	paths, _ := filepath.Glob("../*/*.go")
	for _, path := range slices.DeleteFunc(paths, func(p string) bool { return strings.HasSuffix(p, "_test.go") }) {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
		if err != nil {
			t.Fatal(err)
		}
		for node := range ast.Preorder(file) {
			id, given, ok := phraseCall(node)
			if !ok {
				continue
			}
			if calls++; english[id] == nil {
				t.Errorf("%s: there is no phrase %s", path, id)
			} else if want := slots(english[id][0]); !slices.Equal(given, want) {
				t.Errorf("%s: %s is given %v, and has %v", path, id, given, want)
			}
		}
	}
	if calls < 50 {
		t.Errorf("found only %d calls", calls)
	}
}

// phraseCall reads a call that ends in a dotted id and its arguments, both written out.
func phraseCall(node ast.Node) (id string, given []string, ok bool) {
	call, ok := node.(*ast.CallExpr)
	if !ok || len(call.Args) < 2 || !regexp.MustCompile(`^(refuse|Say|message\.Say|(s|w|s\.words)\.say|s\.tell)$`).MatchString(types.ExprString(call.Fun)) {
		return "", nil, false
	}
	name, ok := call.Args[len(call.Args)-2].(*ast.BasicLit)
	if !ok {
		return "", nil, false
	}
	figures := call.Args[len(call.Args)-1]
	literal, ok := figures.(*ast.CompositeLit)
	if ok {
		for _, pair := range literal.Elts {
			given = append(given, "{"+strings.Trim(types.ExprString(pair.(*ast.KeyValueExpr).Key), `"`)+"}")
		}
	}
	return strings.Trim(name.Value, `"`), slices.Sorted(slices.Values(given)), ok || types.ExprString(figures) == "nil"
}

var placeholder = regexp.MustCompile(`{\w+}`)

func slots(phrase string) []string {
	return slices.Sorted(slices.Values(placeholder.FindAllString(phrase, -1)))
}
