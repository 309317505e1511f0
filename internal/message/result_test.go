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
	if got := OfVerdict(v).Explanation().In("en"); !strings.HasPrefix(got, "The edited pages had too little") {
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

func TestAReasonNamesWhatTheMetricCounts(t *testing.T) {
	for m, want := range map[model.Metric]string{
		model.BounceRate:                      "too few visits, мало визитов",
		model.Clicks:                          "too few clicks, мало кликов",
		model.ClickRate:                       "too few impressions, мало показов",
		{Name: "thumbs-up rate", Of: "votes"}: "too few votes, мало событий «votes»",
	} {
		r := OfVerdict(model.Verdict{Outcome: model.CannotTell, Reason: model.TooFewVisits, Metric: m})
		if got := r.Brief().In("en") + ", " + r.Detail().In("ru"); got != want || strings.Contains(r.Explanation().In("en"), "visits") {
			t.Errorf("%s: got %q and %q, want %q", m, got, r.Explanation().In("en"), want)
		}
	}
}

func TestAReasonFromANewerWorkerIsShownAsItsCode(t *testing.T) {
	if got := Reason("not_invented_yet", model.BounceRate).In("ru"); got != "not_invented_yet" {
		t.Errorf("got %q", got)
	}
}

func TestOnlyARateIsDoubtedForWhatItLost(t *testing.T) {
	fell := func(o model.Outcome, m model.Metric, effect float64) string {
		return Text(newstest.Win(newstest.Moved(o, effect, 0, 3), func(e *model.Edit) { e.Metric, e.VisitsChange = m, -40 }))
	}
	if got := fell(model.Worsened, model.Clicks, -40); !strings.Contains(got, "Commit to review") || strings.Contains(got, "mislead") {
		t.Errorf("a count: %s", got)
	}
	if got := fell(model.Improved, model.ClickRate, 5); !strings.Contains(got, "impressions also fell 40%") || strings.Contains(got, "Next to try") {
		t.Errorf("a rate: %s", got)
	}
}

func TestGuardsInAMessage(t *testing.T) {
	guard := func(standsOut bool) func(*model.Edit) {
		return func(e *model.Edit) {
			e.Others = []model.Verdict{{Metric: model.Visits, Outcome: model.Worsened, StandsOut: standsOut, Measurement: &model.Measurement{Effect: -30, Low: -40, High: -20}}}
		}
	}
	if got := Text(newstest.Win(guard(false))); got != Text(newstest.Win()) {
		t.Errorf("one that may be chance: %s", got)
	}
	if got := Text(newstest.Win(guard(true))); !strings.Contains(got, "visits moved too: 30% worse") || strings.Contains(got, "Next to try") {
		t.Errorf("one that stands out: %s", got)
	}
	if got := Text(newstest.Win(guard(true), func(e *model.Edit) { e.VisitsChange = -30 })); strings.Contains(got, "also fell") {
		t.Errorf("the loss is told twice: %s", got)
	}
	if got := Digest([]model.News{newstest.Win(guard(true))}).String(); !strings.Contains(got, "Another metric got worse") {
		t.Errorf("in a digest: %s", got)
	}
}

func TestADigestCountsNoPossibleWinAsBetter(t *testing.T) {
	got := Digest([]model.News{newstest.Win(func(e *model.Edit) { e.Confidence = 0.6 }), newstest.Win(newstest.Refused)}).String()
	if !strings.HasPrefix(got, "Weekly digest: 1 result. Better: 0. Worse: 0. Others: 1.") {
		t.Error(got)
	}
}

func TestNoResultIsCalledCertain(t *testing.T) {
	v := newstest.Win(func(e *model.Edit) { e.Confidence = 1 }).Edit.Verdict
	if got := OfVerdict(v).Confidence().In("en"); !strings.Contains(got, " 99% ") {
		t.Error(got)
	}
}
