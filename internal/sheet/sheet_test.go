package sheet

import (
	"encoding/csv"
	"regexp"
	"slices"
	"strings"
	"testing"

	"afterword/internal/model"
	"afterword/internal/query"
)

func win(subject string) Sheet {
	return Edits([]query.Listed{{Day: 20454, Edit: model.Edit{ID: "3f9c2a1b07", Skill: "titles", Subject: subject, Verdict: model.Verdict{
		Pages: []string{"/a", "/b", "/c", "/d"}, Outcome: model.Improved, Measurement: &model.Measurement{Effect: -7.25, Low: -10, High: -4},
	}}}}, "en")
}

func TestUsersTextIsNoFormula(t *testing.T) {
	for subject, want := range map[string]string{
		`Say "hello", twice`: `Say "hello", twice`,
		"=1+1":               "'=1+1",
		"+1":                 "'+1",
		"- a bullet":         "'- a bullet",
		"@someone":           "'@someone",
		"\t=1+1":             "' =1+1",
		"＝1+1":               "'＝1+1",
		"one;=1+1; two":      "one;'=1+1; two",
		"one\r\n=1+1":        "one  =1+1",
	} {
		var out strings.Builder
		if err := win(subject).WriteCSV(&out); err != nil {
			t.Fatal(err)
		}
		rows, err := csv.NewReader(strings.NewReader(out.String())).ReadAll()
		if err != nil {
			t.Fatal(err)
		}
		cell := func(heading string) string { return rows[1][slices.Index(rows[0], heading)] }
		if cell("subject") != want || cell("effect") != "-7.25" {
			t.Errorf("%q: got %q and an effect of %s", subject, cell("subject"), cell("effect"))
		}
	}
}

// Whatever users' text is, no cell of either list starts a formula, and each table keeps its shape.
func FuzzUsersText(f *testing.F) {
	for _, seed := range []string{"=1+1", "a;\u00a0@b", "`|\\|\n", "\xff"} {
		f.Add(seed)
	}
	startsFormula, border := regexp.MustCompile(`(^|;)\s*[-=+@]`), regexp.MustCompile(`(^|[^\\])(\\\\)*\|`)
	f.Fuzz(func(t *testing.T, text string) {
		m := model.Metric{Name: text}
		edit := model.Edit{Site: text, Skill: text, Subject: text, Thread: text, Verdict: model.Verdict{Outcome: model.Waiting, Pages: []string{text}, Metric: m, Explanation: text}}
		score := model.Score{Site: text, Skill: text, DisplayName: text, Outcome: model.Waiting, Metric: m, Explanation: text}
		for _, s := range []Sheet{Edits([]query.Listed{{Edit: edit}}, "en"), Scores([]model.Score{score}, "en")} {
			if cells := s.data()[1]; slices.ContainsFunc(cells, startsFormula.MatchString) {
				t.Errorf("got %q", cells)
			}
			if cells := s.summary()[1]; slices.ContainsFunc(cells, border.MatchString) || strings.Contains(strings.Join(cells, ""), "\n") {
				t.Errorf("got %q", cells)
			}
		}
	})
}

func TestUsersTextIsNoMarkup(t *testing.T) {
	for subject, want := range map[string]string{
		"<b>[a](b)</b> @all #1": "`<b>[a](b)</b> @all #1`",
		"a | b":                 "`a \\| b`",
		`a \| b`:                "`a \\\\\\| b`",
		"`a` and ``b``":         "``` `a` and ``b`` ```",
		"a\n# b":                "`a # b`",
	} {
		var out strings.Builder
		if err := win(subject).WriteMarkdown(&out); err != nil {
			t.Fatal(err)
		}
		table := "| Edit | Landed | Skill | Change | Pages | Verdict | Metric | Effect (95% range) |\n|---|---|---|---|---|---|---|---|\n" +
			"| `3f9c2a1b07` | 2026-01-01 | `titles` | " + want + " | `/a`, `/b`, `/c` and 1 more | improved | `bounce rate` | 7 points better (4 to 10) |\n"
		if out.String() != table {
			t.Errorf("got\n%swant\n%s", out.String(), table)
		}
	}
}
