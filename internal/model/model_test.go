package model_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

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

func TestStorableTextSuitsPostgres(t *testing.T) {
	if got, want := model.Storable("a\x00b\xffc"), "a\uFFFDb\uFFFDc"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestDaysIncludeBothEnds(t *testing.T) {
	for day, want := range map[model.Day]bool{2: false, 3: true, 5: true, 6: false} {
		if got := (model.Days{Since: 3, Until: 5}).Contains(day); got != want {
			t.Errorf("day %d: got %v", day, got)
		}
	}
}

func TestAGainIsPositiveAndItsRangeInOrder(t *testing.T) {
	for m, want := range map[model.Metric]string{model.BounceRate: "9 7 12", model.Clicks: "-9 -12 -7"} {
		if got := fmt.Sprint(m.Gain(-9, -12, -7)); got != want {
			t.Errorf("%s: got %s, want %s", m, got, want)
		}
	}
}

func TestAMetricIsFoundAsPeopleTypeIt(t *testing.T) {
	if m, err := model.FindMetric(model.KnownMetrics(), " Click rate"); m != model.ClickRate || err != nil {
		t.Errorf("got %v, %v", m, err)
	}
}

func TestClicksBeforeADay(t *testing.T) {
	search := model.Traffic{Days: []model.TrafficDay{
		{Day: 1, Counts: []model.Count{{Visits: 9}}},
		{Day: 2, Counts: []model.Count{{Visits: 9}, {Page: 1, Visits: 9, Bounces: 4}}},
		{Day: 3, Counts: []model.Count{{Visits: 9, Bounces: 5}}},
	}}
	want := []model.TrafficDay{{Day: 2, Counts: []model.Count{{Page: 1, Visits: 4}}}}
	if diff := cmp.Diff(want, search.Before(3).Of(model.Clicks).Days); diff != "" {
		t.Error(diff)
	}
}
