package message

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"afterword/internal/model"
	"afterword/internal/testing/newstest"
)

func measuredAs(o model.Outcome, m model.Metric, effect, low, high float64) Result {
	return OfVerdict(model.Verdict{Outcome: o, Metric: m, Measurement: &model.Measurement{Effect: effect, Low: low, High: high}})
}

func TestAResultSaysBetterOrWorseWhicheverWayItsMetricPoints(t *testing.T) {
	for _, c := range []struct {
		result Result
		en, ru string // the headline, the figures and the range
	}{
		{measuredAs(model.Improved, model.BounceRate, -7, -10.2, -3.8),
			"improved | 7 points better (95% range 4 to 10) | 4 to 10 points better",
			"стало лучше | на 7 пунктов лучше (95%-й интервал от 4 до 10) | на 4–10 пунктов лучше"},
		{measuredAs(model.Worsened, model.Clicks, -12, -19, -5),
			"worsened | 12% worse (95% range 5% to 19%) | 5 to 19% worse",
			"стало хуже | на 12% хуже (95%-й интервал от 5% до 19%) | на 5–19% хуже"},
		{measuredAs(model.NoChange, model.BounceRate, 1.1, -1.7, 3.8),
			"no clear change | anywhere from 4 points worse to 2 points better (95% range) | 4 points worse to 2 points better",
			"явных изменений нет | от «на 4 пункта хуже» до «на 2 пункта лучше» (95%-й интервал) | от «на 4 пункта хуже» до «на 2 пункта лучше»"},
		{OfVerdict(model.Verdict{Outcome: model.CannotTell, Reason: model.NoControl}), "cannot tell |  | ", "нельзя оценить |  | "},
	} {
		for language, want := range map[string]string{"en": c.en, "ru": c.ru} {
			r := c.result
			if got := r.Headline().In(language) + " | " + r.Figures().In(language) + " | " + r.Range().In(language); got != want {
				t.Errorf("got  %s\nwant %s", got, want)
			}
		}
	}
}

func TestOnlyASmallRangeIsTooSmallToSee(t *testing.T) {
	for high, small := range map[float64]bool{3.8: true, 5.5: false, 14: false} {
		got := measuredAs(model.NoChange, model.BounceRate, 1, -1, high).Explanation().In("en")
		if got == "" || strings.Contains(got, "too small to see") != small {
			t.Errorf("a range that reaches %v: %q", high, got)
		}
	}
}

func TestAStoredExplanationIsShownAsItIs(t *testing.T) {
	v := model.Verdict{Outcome: model.CannotTell, Reason: model.TooFewVisits, Explanation: "The pages had {n} visits (min_visits)."}
	if got := OfVerdict(v).Explanation().In("ru"); got != v.Explanation {
		t.Errorf("got %q", got)
	}
	v.Explanation = ""
	if got := OfVerdict(v).Explanation().In("en"); !strings.HasPrefix(got, "Too few visits began") {
		t.Errorf("with none stored, got %q", got)
	}
}

// Their phrases are looked up by code, which no other test would miss.
func TestEveryCodeHasWords(t *testing.T) {
	files, _ := filepath.Glob("../model/*.go")
	ids := map[string][]string{"Reason": {"reason.%s.name", "reason.%s.meaning"}, "Outcome": {"outcome.%s"}, "Attribution": {"show.by.%s"}}
	english, found := phrases(t, "*en.toml"), 0
	for _, file := range files {
		source, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, constant := range regexp.MustCompile(`(\w+) = "(\w+)"`).FindAllStringSubmatch(string(source), -1) {
			for _, id := range ids[constant[1]] {
				if found++; english[fmt.Sprintf(id, constant[2])] == nil {
					t.Errorf("there is no phrase "+id, constant[2])
				}
			}
		}
	}
	if found == 0 {
		t.Error("found no codes")
	}
}

func TestALittleRevertedIsSaidButKeepsTheAdvice(t *testing.T) {
	for _, c := range []struct {
		undone model.Undone
		said   string
		advice bool
	}{
		{model.Undone{Files: 1, Of: 48}, "reverted in 1 of its 48 files", true},
		{model.Undone{Files: 2, Of: 6}, "reverted in 2 of its 6 files", false},
		{model.Undone{Files: 6, Of: 6}, "has since been reverted, in whole", false},
	} {
		got := Text(newstest.Win(func(e *model.Edit) { e.Undone, e.Reverted = c.undone, c.undone.Reverted() }))
		if !strings.Contains(got, c.said) || strings.Contains(got, "Next to try") != c.advice {
			t.Errorf("%+v: %s", c.undone, got)
		}
	}
}
