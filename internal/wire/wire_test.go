package wire_test

import (
	"encoding/json"
	"math"
	"reflect"
	"strings"
	"testing"
	"time"

	"afterword/internal/model"
	"afterword/internal/testing/golden"
	"afterword/internal/testing/newstest"
	"afterword/internal/wire"
)

func encode(t *testing.T, value any) string {
	t.Helper()
	text, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// filled returns a value whose every text is its field's name, and every number different,
// so that its public form shows where each field went.
func filled[T any]() (value T) {
	fill(reflect.ValueOf(&value).Elem(), "")
	return value
}

func fill(v reflect.Value, name string) {
	var number int64 // depends only on the name, so that a new field changes no other
	for _, letter := range name {
		number = (31*number + int64(letter)) % 9973
	}
	switch v.Kind() {
	case reflect.String:
		v.SetString(name)
	case reflect.Bool:
		v.SetBool(true)
	case reflect.Int, reflect.Int32, reflect.Int64:
		v.SetInt(number)
	case reflect.Float64:
		v.SetFloat(float64(number))
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(v.Elem(), name)
	case reflect.Slice:
		if v.Type() != reflect.TypeFor[[]model.Verdict]() { // which would never end
			v.Set(reflect.MakeSlice(v.Type(), 1, 1))
			fill(v.Index(0), name)
		}
	case reflect.Struct:
		if v.Type() == reflect.TypeFor[time.Time]() {
			v.Set(reflect.ValueOf(time.Unix(number, 0).UTC()))
			return
		}
		for field, value := range v.Fields() {
			if field.IsExported() {
				fill(value, strings.TrimPrefix(name+"."+field.Name, "."))
			}
		}
	}
}

// Users' programs read these. A line may be added to the golden file, but none may change or go.
func TestThePublicJSON(t *testing.T) {
	text, err := json.MarshalIndent(map[string]any{
		"edit":      wire.NewEdit(filled[model.Edit]()),
		"evidence":  wire.NewEvidence(filled[model.Evidence]()),
		"follow-up": wire.NewFollowUp(filled[model.FollowUp]()),
		"plan":      wire.NewPlan(filled[model.Plan]()),
		"preview":   wire.NewPreview(filled[model.Preview]()),
		"proposal":  wire.NewProposal(filled[model.Proposal]()),
		"score":     wire.NewScore(filled[model.Score]()),
	}, "", " ")
	if err != nil {
		t.Fatal(err)
	}
	golden.Check(t, "public", string(text)+"\n")
}

func TestAVerdictsFigures(t *testing.T) {
	if got := encode(t, wire.NewEdit(*newstest.Win(newstest.Refused).Edit)); strings.Contains(got, `"effect"`) {
		t.Errorf("a refusal has an effect: %s", got)
	}
	wide := newstest.Win(newstest.Moved(model.NoChange, 0, 0, 9)).Edit.Verdict
	wide.Others = []model.Verdict{{Metric: model.Clicks}}
	got := encode(t, wire.NewVerdict(wide))
	for _, want := range []string{`"effect":0,`, `"inconclusive":true`, `"metric":"bounce_rate","unit":"points"`, `"metric":"clicks","unit":"percent"`} {
		if !strings.Contains(got, want) {
			t.Errorf("no %s in %s", want, got)
		}
	}
}

func TestAWideScoreIsInconclusive(t *testing.T) {
	for margin, want := range map[float64]bool{2: false, 9: true} {
		s := newstest.Pooled(model.NoChange, 0, margin).Score
		s.Others = &model.Yardstick{Outcome: s.Outcome, PooledEffect: s.PooledEffect}
		if got := wire.NewScore(*s); got.Inconclusive != want || got.Others.Inconclusive != want {
			t.Errorf("got %s", encode(t, got))
		}
	}
}

func TestAnEmptyListIsNeverNull(t *testing.T) {
	for _, value := range []any{wire.List(nil, wire.NewEdit), wire.NewPlan(model.Plan{}), wire.NewPreview(model.Preview{}), wire.NewDigestEvent("docs", nil, "")} {
		if got := encode(t, value); strings.Contains(got, "null") {
			t.Error(got)
		}
	}
}

// JavaScript would round it as a number.
func TestASeedIsText(t *testing.T) {
	if got := encode(t, wire.NewPlan(model.Plan{HoldOut: &model.HoldOut{Seed: math.MaxUint64}})); !strings.Contains(got, `"seed":"18446744073709551615"`) {
		t.Error(got)
	}
}

func TestEventTypes(t *testing.T) {
	retracted, landed := newstest.Pooled(model.Improved, -4, 2), newstest.Win()
	retracted.Retracted, landed.Event = true, "edit.landed"
	for want, news := range map[string]model.News{
		"edit.measured":    newstest.Win(),
		"edit.corrected":   newstest.Correcting(newstest.Win(newstest.Refused), newstest.Win()),
		"edit.landed":      landed,
		"skill.measured":   newstest.Pooled(model.Improved, -4, 2),
		"skill.retracted":  retracted,
		"proposal.expired": {Event: "proposal.expired", Proposal: &model.Proposal{}},
	} {
		event := wire.NewEvent(news, "")
		if event.Type != want || strings.Contains(encode(t, event), `"corrects"`) != (want == "edit.corrected") {
			t.Errorf("got %s, want the type %s", encode(t, event), want)
		}
	}
}

func TestAMetricComesBackFromItsPublicForm(t *testing.T) {
	own := []model.Metric{{Name: "thumbs-up rate", HigherIsBetter: true, Of: "votes"}, {Name: "errors", Count: true, Of: "errors"}}
	for _, m := range append(model.KnownMetrics(), own...) {
		if got := wire.NewMetric(m).Model(); got != m {
			t.Errorf("got %+v, want %+v", got, m)
		}
	}
}
