package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"afterword/internal/model"
	"afterword/internal/store"
	"afterword/internal/traffic"
)

func siteWith(settings string) (Site, error) {
	c, err := parse([]byte("sites: [{name: docs, repo: ., traffic: t.csv, "+settings+"}]"), ".")
	if err != nil {
		return Site{}, err
	}
	return c.Sites[0], nil
}

func TestGoals(t *testing.T) {
	const sources = `search: clicks.csv, metrics: [{name: thumbs-up rate, good: higher, file: v.csv, count: ups, of: votes}], `
	votes := model.Metric{Name: "thumbs-up rate", HigherIsBetter: true, Of: "votes"}
	for goals, want := range map[string][2]model.Metric{ // of the skill titles, and of others
		`[]`:                                 {model.BounceRate, model.BounceRate},
		`[{skill: /Titles, metric: clicks}]`: {model.Clicks, model.BounceRate},
		`[{metric: Thumbs-up rate}, {skill: titles, metric: bounce rate}]`: {model.BounceRate, votes},
	} {
		site, err := siteWith(sources + "goals: " + goals)
		rules := store.Rules{Goals: site.GoalsBySkill()}
		if got := [2]model.Metric{rules.GoalOf("titles"), rules.GoalOf("other")}; err != nil || got != want {
			t.Errorf("%s: got %v, %v", goals, got, err)
		}
	}
}

func TestMistakesInMetrics(t *testing.T) {
	for settings, want := range map[string]string{
		`goals: [{skill: a, metric: clicks}]`:                                        `goals[0]: no metric is called "clicks": there are bounce_rate, visits`,
		`goals: [{skill: a, metric: visits}, {skill: A, metric: visits}]`:            "goals[1]: an edit has one goal",
		`search: {host: a.example}`:                                                  "search: name one source",
		`search: {search_console: {property: example.com, key: k}}`:                  "search.search_console.property must be",
		`metrics: [{name: Visits, good: higher, file: v.csv, count: n}]`:             "metrics[0]: name: another metric",
		`metrics: [{name: ups, good: more, file: v.csv, count: n}]`:                  "metrics[0]: good must be",
		`metrics: [{name: ups, good: higher, file: v.csv}]`:                          "metrics[0]: count is missing",
		`metrics: [{name: ups, good: higher, file: v.csv, count: n, date_order: x}]`: "metrics[ups].date_order",
	} {
		if _, err := siteWith(settings); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", settings, err, want)
		}
	}
}

func TestAFileNeedsBouncesIfTheyAreAnyEditsGoal(t *testing.T) {
	file := filepath.Join(t.TempDir(), "t.csv")
	if err := os.WriteFile(file, []byte("date,page,visits\n2026-03-01,/a,5\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	for goals, serves := range map[string]bool{
		`[{metric: visits}]`:                                       true,
		`[{skill: titles, metric: visits}]`:                        false,
		`[{metric: visits}, {skill: titles, metric: bounce_rate}]`: false,
	} {
		site, err := siteWith("goals: " + goals)
		if err != nil {
			t.Fatal(err)
		}
		site.Traffic.File = file
		if _, err := traffic.Read(t.Context(), site.Sources()[0].Settings, traffic.Request{}); (err == nil) != serves {
			t.Errorf("%s: got %v", goals, err)
		}
	}
}
