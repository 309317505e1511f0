package message

import (
	"io/fs"
	"maps"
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
	placeholder := regexp.MustCompile(`{\w+}`)
	slots := func(phrase string) []string {
		return slices.Sorted(slices.Values(placeholder.FindAllString(phrase, -1)))
	}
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
