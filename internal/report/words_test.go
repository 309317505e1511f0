package report

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/pelletier/go-toml/v2"

	"afterword/internal/message"
)

// placeholders returns those of each phrase of a language, and fails if its plural forms differ in them.
func placeholders(t *testing.T, language string) map[string][]string {
	t.Helper()
	text, err := locales.ReadFile("locales/" + language + ".toml")
	if err != nil {
		t.Fatal(err)
	}
	var tables map[string]map[string]any
	if err := toml.Unmarshal(text, &tables); err != nil {
		t.Fatal(err)
	}
	all, w := map[string][]string{}, languages{}.get(language)
	for name, table := range tables {
		for _, key := range slices.Sorted(maps.Keys(table)) {
			id := name + "." + key
			if phrase, ok := table[key].(string); ok {
				all[id] = slices.Sorted(slices.Values(regexp.MustCompile(`{\w+}`).FindAllString(phrase, -1)))
				continue
			}
			for _, n := range []int{1, 2, 5} { // a missing form panics
				if !strings.Contains(w.Count(id, n), w.whole(n)) {
					t.Errorf("%s: %s does not give %d", language, id, n)
				}
			}
			all[id] = []string{"{n}"}
		}
	}
	return all
}

func TestEveryLanguageHasEveryPhrase(t *testing.T) {
	for _, language := range message.Languages() {
		if diff := cmp.Diff(placeholders(t, "en"), placeholders(t, language)); diff != "" {
			t.Errorf("(-en +%s):\n%s", language, diff)
		}
	}
}

func TestARussianReportHasNoEnglish(t *testing.T) {
	s := sample(6)
	s.Name, s.Language = "справка", "ru"
	for i := range s.Scores {
		s.Scores[i].Skill, s.Scores[i].DisplayName, s.Scores[i].Description, s.Scores[i].Explanation = "навык", "", "", ""
	}
	for i := range s.Edits {
		e := &s.Edits[i].Edit
		e.Skill, e.Subject, e.Explanation, e.Commits = "навык", "Тема", "", []string{"1234567"}
	}
	page := write(t, s)
	wantAll(t, page, `<html lang="ru">`, "Помогли ли правки?")
	notProse := regexp.MustCompile("(?s)<style>.*?</style>|<script.*?</script>|<code>.*?</code>|<kbd>.*?</kbd>|<[^>]*>|afterword( [a-z]+)?")
	if english := regexp.MustCompile(`[A-Za-z]+`).FindAllString(notProse.ReplaceAllString(page, " "), -1); english != nil {
		t.Errorf("it has %q", english)
	}
}
