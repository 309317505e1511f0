package report

import (
	"regexp"
	"testing"
)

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
