package jobs_test

import (
	"strings"
	"testing"

	"afterword/jobs"
)

func TestANewLanguageRewordsRefusalsAndPostsNothingAgain(t *testing.T) {
	eachDatabase(t, func(t *testing.T, f *fixture) {
		f.win()
		f.Edit(100, "Retitle\n\nSkill: first", 0, 5)
		f.Edit(100, "Trim\n\nSkill: second", 0, 5)
		for i, c := range []struct{ language, words string }{{"en", "cannot be told apart"}, {"ru", "отделить одно от другого нельзя"}} {
			f.settings = []string{"language: " + c.language}
			f.Export(0, 129)
			result := f.pass(130+i, jobs.Options{Deliver: true})
			if got := result.Edits[1].Explanation; !strings.Contains(got, c.words) {
				t.Errorf("in %s, got %q", c.language, got)
			}
			f.wantPosts(1)
		}
	})
}
