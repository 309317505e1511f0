package model_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"afterword/internal/model"
)

func zone(t *testing.T, name string) *time.Location {
	t.Helper()
	z, err := time.LoadLocation(name)
	if err != nil {
		t.Fatal(err)
	}
	return z
}

func TestDayStartsOnItsOwnDateInEveryZone(t *testing.T) {
	// Santiago and Havana skip midnight when their clocks go forward.
	for _, name := range []string{"UTC", "America/Santiago", "America/Havana", "Pacific/Kiritimati", "Asia/Kolkata"} {
		z := zone(t, name)
		for day := model.Day(20454); day < 20454+365; day++ {
			start := day.Start(z)
			if model.DayOf(start, z) != day || model.DayOf(start.Add(-time.Second), z) != day-1 {
				t.Errorf("%s in %s starts at %s", day, name, start)
			}
		}
	}
}

func TestMomentIsReadInTheSitesZone(t *testing.T) {
	for text, want := range map[string]string{
		"2026-03-02":                "2026-03-01T15:00:00Z",
		"2026-03-02 10:15":          "2026-03-02T01:15:00Z",
		"2026-03-02T10:15:00Z":      "2026-03-02T10:15:00Z",
		"2026-03-02T10:15:00-05:00": "2026-03-02T15:15:00Z",
	} {
		m, err := model.ParseMoment(text)
		if got := m.In(zone(t, "Asia/Tokyo")).UTC().Format(time.RFC3339); err != nil || got != want {
			t.Errorf("%s = %s, %v; want %s", text, got, err, want)
		}
	}
	if _, err := model.ParseMoment("03/04/2026"); err == nil {
		t.Error("an ambiguous date was accepted")
	}
}

func TestSecretIsMasked(t *testing.T) {
	holder := struct{ Token model.Secret }{"hunter2"}
	encoded, err := json.Marshal(holder)
	if shown := fmt.Sprintf("%v %+v %#v %q %s", holder, holder, holder, holder.Token, encoded); err != nil || strings.Contains(shown, "hunter2") {
		t.Errorf("%s, %v", shown, err)
	}
}

func TestOneLineDisarmsControls(t *testing.T) {
	if got, want := model.OneLine("a\x1b[2Jb\r\nc\u202ed\u009be"), "a [2Jb  c d e"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestOnlyAConfidentWinIsInformative(t *testing.T) {
	for confidence, want := range map[float64]bool{0.79: false, 0.8: true, 0: true} { // method 1 gave none
		v := model.Verdict{Outcome: model.Improved, Measurement: &model.Measurement{Low: -9, High: -1, Confidence: confidence}}
		if v.Informative() != want || v.Possible() == want {
			t.Errorf("a confidence of %g: got %v", confidence, !want)
		}
	}
}

func TestOnlyANarrowNoChangeIsInformative(t *testing.T) {
	for _, c := range []struct {
		outcome   model.Outcome
		low, high float64
		want      bool
	}{{model.Improved, -9, -1, true}, {model.NoChange, -5, 5, true}, {model.NoChange, -5.1, 1, false}, {model.NoChange, -1, 5.1, false}, {model.CannotTell, 0, 0, false}} {
		v := model.Verdict{Outcome: c.outcome, Measurement: &model.Measurement{Low: c.low, High: c.high}}
		if v.Informative() != c.want {
			t.Errorf("%+v: got %v", c, !c.want)
		}
	}
}
